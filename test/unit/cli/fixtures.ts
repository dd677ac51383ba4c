import { encodeSequenceFile, type LayoutOptions, LongWritable, Text } from 'hadoop-seqfile';

/** A file whose keys count from 0. */
export async function fileOf(values: string[], options: LayoutOptions = {}): Promise<Buffer> {
  const records = values.map((value, key) => ({ key, value }));
  return Buffer.from(await encodeSequenceFile(records, { key: LongWritable, value: Text, ...options }));
}

/** The same file with a name in its header changed to another of the same length. */
export function renamed(file: Buffer, from: string, to: string): Buffer {
  return Buffer.from(file.toString('latin1').replace(from, to), 'latin1');
}
