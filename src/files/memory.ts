import { concat } from '../bytes/arrays.js';
import type { Source } from '../storage/types.js';
import { SequenceFileReader } from './reader.js';
import type { KeyValue, ReaderOptions } from './reader-options.js';
import { SequenceFileWriter } from './writer.js';
import type { WriterOptions } from './writer-options.js';

/** A whole file in memory, for fixtures. */
export async function encodeSequenceFile<K, V>(
  records: Iterable<KeyValue<NoInfer<K>, NoInfer<V>>> | AsyncIterable<KeyValue<NoInfer<K>, NoInfer<V>>>,
  options: WriterOptions<K, V>,
): Promise<Uint8Array<ArrayBuffer>> {
  const chunks: Uint8Array[] = [];
  const writer = await SequenceFileWriter.create(
    { write: (bytes: Uint8Array) => void chunks.push(bytes), commit() {}, abort() {} },
    options,
  );
  await writer.appendAll(records);
  await writer.close();
  return concat(chunks);
}

/** Every record of a file, in an array. */
export async function decodeSequenceFile<K = unknown, V = unknown>(
  source: Source,
  options?: ReaderOptions<K, V>,
): Promise<KeyValue<K, V>[]> {
  const records: KeyValue<K, V>[] = [];
  const reader = await SequenceFileReader.open(source, options);
  await reader.forEach((key, value) => void records.push({ key, value }));
  return records;
}
