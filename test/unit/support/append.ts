import { SequenceFileWriter, type WriterOptions } from 'hadoop-seqfile';
import { type Row, TYPES } from './files.js';

export type RowOptions = Partial<WriterOptions<number, string>>;

export function rowWriter(path: string, options: RowOptions = {}) {
  return SequenceFileWriter.create(path, { ...TYPES, ...options });
}

/** Appends to a file, or makes it. */
export async function appendRows(path: string, records: Row[], options: RowOptions = {}): Promise<void> {
  const writer = await rowWriter(path, { append: true, ...options });
  await writer.appendAll(records);
  await writer.close();
}
