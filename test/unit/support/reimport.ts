import { importRecords, printRecords, SequenceFileReader, SequenceFileWriter, type Source } from 'hadoop-seqfile';
import { collect } from './files.js';

type Format = 'jsonl' | 'raw';

export async function printed(source: Source, format: Format): Promise<Buffer> {
  const chunks = await collect(printRecords(await SequenceFileReader.open(source), { format }));
  return Buffer.concat(chunks.map(({ bytes }) => bytes));
}

/** The file that comes of printing another and importing the lines. */
export async function reimport(source: Source, format: Format): Promise<Buffer> {
  const reader = await SequenceFileReader.open(source);
  await reader.close();
  const chunks: Uint8Array[] = [];
  const target = new WritableStream<Uint8Array>({ write: (chunk) => void chunks.push(Buffer.from(chunk)) });
  const writer = await SequenceFileWriter.create(target, { key: reader.keyType, value: reader.valueType });
  await importRecords(await printed(source, format), writer, { format });
  await writer.close();
  return Buffer.concat(chunks);
}
