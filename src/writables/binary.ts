import { compareRanges, hashRange, NO_BYTES } from '../bytes/arrays.js';
import type { ByteReader } from '../bytes/byte-reader.js';
import { type ByteWriter, checkBytes } from '../bytes/byte-writer.js';
import { parseHex, toHex } from '../bytes/text.js';
import { invalidValue } from '../errors.js';
import { printJsonBytes } from './json.js';
import {
  type ComparableWritable,
  defineComparable,
  defineWritable,
  type SerializedOperations,
  type Writable,
} from './writable.js';

const HEX_DIGITS = Uint8Array.from('0123456789abcdef', (digit) => digit.charCodeAt(0));
const MD5_LENGTH = 16;

/** The operations of a type that is a length and that many bytes, and that is ordered and hashed by those bytes. */
export function payloadOperations(readLength: (input: ByteReader) => number): Required<SerializedOperations> {
  const payload = (input: ByteReader) => input.skip(readLength(input));
  return {
    skip: payload,
    hash: (input) => hashRange(input.bytes, payload(input), input.position),
    compare: (a, b) => compareRanges(a.bytes, payload(a), a.position, b.bytes, payload(b), b.position),
    sortKey: (input, output) => output.copy(input, payload(input), input.position),
    printJson: (input, output) => printJsonBytes(input.readBytes(readLength(input)), output),
    printText: (input, output) => printSpacedHex(input.readBytes(readLength(input)), output),
  };
}

function printSpacedHex(source: Uint8Array, output: ByteWriter): void {
  if (source.length === 0) return;
  const start = output.advance(3 * source.length);
  const { bytes } = output;
  for (let i = 0, at = start; i < source.length; i++, at += 3) {
    bytes[at] = HEX_DIGITS[source[i] >> 4];
    bytes[at + 1] = HEX_DIGITS[source[i] & 15];
    bytes[at + 2] = 0x20;
  }
  output.length--;
}

/** Bytes after a 32-bit length. What is read is a view that is never overwritten. */
export const BytesWritable: ComparableWritable<Uint8Array> = defineComparable<Uint8Array>({
  className: 'org.apache.hadoop.io.BytesWritable',
  read: (input) => input.readBytes(input.readInt()),
  write(output, value) {
    output.writeInt(checkBytes(value).length);
    output.writeBytes(value);
  },
  fromText: parseHex,
  shape: 'bytes',
  serialized: payloadOperations((input) => input.readInt()),
});

/** Sixteen bytes. */
export const MD5Hash: ComparableWritable<Uint8Array> = defineComparable<Uint8Array>({
  className: 'org.apache.hadoop.io.MD5Hash',
  read: (input) => input.readBytes(MD5_LENGTH),
  write(output, value) {
    if (checkBytes(value).length !== MD5_LENGTH) throw invalidValue('16 bytes', value.length);
    output.writeBytes(value);
  },
  fromText: parseHex,
  shape: 'bytes',
  serialized: {
    ...payloadOperations(() => MD5_LENGTH),
    hash: (input) => input.view.getInt32(input.skip(MD5_LENGTH)),
    printText: (input, output) => output.writeUtf8(toHex(input.readBytes(MD5_LENGTH))),
  },
});

/** Stands for a class whose layout is unknown: a value is its serialized bytes. */
export function rawWritable(className: string): Writable<Uint8Array> {
  const { skip, printText, printJson } = payloadOperations((input) => input.remaining);
  return defineWritable<Uint8Array>({
    className,
    read: (input) => (input.remaining === 0 ? NO_BYTES : input.readBytes(input.remaining)),
    write: (output, value) => output.writeBytes(value),
    fromText: parseHex,
    shape: 'bytes',
    serialized: { skip, printText, printJson },
  });
}
