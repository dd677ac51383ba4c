import { ByteReader } from '../bytes/byte-reader.js';
import { ByteWriter } from '../bytes/byte-writer.js';

const MAX_KEPT_BYTES = 64 * 1024;

// A new buffer with its view costs a microsecond. There are several, because one use may lead to another.
const spare: ByteWriter[] = [];

/** Runs `work` with an empty buffer, which it must not keep. */
export function withScratch<T>(work: (output: ByteWriter) => T): T {
  const output = spare.pop() ?? new ByteWriter();
  const result = work(output);
  output.length = 0;
  if (output.bytes.length <= MAX_KEPT_BYTES) spare.push(output);
  return result;
}

/** A cursor over what has been written. It must be a new one each time, because a cursor remembers decoded text. */
export function readerOf({ bytes, length, view }: ByteWriter): ByteReader {
  return new ByteReader(bytes, 0, length, view);
}
