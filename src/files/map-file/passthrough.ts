import { plain } from '../../bytes/arrays.js';
import { ByteReader } from '../../bytes/byte-reader.js';
import { type ByteWriter, checkBytes } from '../../bytes/byte-writer.js';
import { messageOf, SequenceFileError } from '../../errors.js';
import type { AnyWritable } from '../../writables/writable.js';

/** Stands in for a type. It also takes a cursor over a serialized value, and notes the size of what it writes. */
export class Passthrough implements AnyWritable {
  readonly className: string;
  lastSize = 0;

  constructor(private readonly type: AnyWritable) {
    this.className = type.className;
  }

  read(input: ByteReader): unknown {
    return this.type.read(input);
  }

  write(output: ByteWriter, value: unknown): void {
    const start = output.length;
    if (value instanceof ByteReader) output.copy(value, value.position, value.end);
    else this.type.write(output, value);
    this.lastSize = output.length - start;
  }
}

/** A cursor over bytes that are exactly one value of `type`. */
export function checked(type: AnyWritable, bytes: Uint8Array): ByteReader {
  const input = new ByteReader(plain(checkBytes(bytes)));
  try {
    if (type.serialized?.skip) type.serialized.skip(input);
    else type.read(input);
    input.expectEnd();
  } catch (error) {
    throw new SequenceFileError('INVALID_VALUE', `the bytes are not one ${type.className}: ${messageOf(error)}`);
  }
  input.position = 0;
  return input;
}
