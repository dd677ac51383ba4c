import type { ByteReader } from '../bytes/byte-reader.js';
import type { ByteWriter } from '../bytes/byte-writer.js';
import { invalidValue } from '../errors.js';
import { type ComparableWritable, defineComparable } from './writable.js';

/** No bytes at all. It reads as `null`. */
export const NullWritable: ComparableWritable<null, null | undefined> = defineComparable<null, null | undefined>({
  className: 'org.apache.hadoop.io.NullWritable',
  shape: 'null',
  read: () => null,
  write(_output, value) {
    if (value !== null && value !== undefined) throw invalidValue('null', value);
  },
  fromText(text) {
    if (text !== '' && text !== '(null)') throw invalidValue('nothing, or (null)', text);
    return null;
  },
  serialized: {
    printText: (_input, output) => output.writeUtf8('(null)'),
    printJson: (_input, output) => output.writeUtf8('null'),
    hash: () => 0,
    compare: () => 0,
    sortKey() {},
  },
});

const printBoolean = (input: ByteReader, output: ByteWriter) => output.writeUtf8(String(input.readBoolean()));

/** One byte, `true` unless it is zero. */
export const BooleanWritable: ComparableWritable<boolean> = defineComparable<boolean>({
  className: 'org.apache.hadoop.io.BooleanWritable',
  shape: 'boolean',
  read: (input) => input.readBoolean(),
  write: (output, value) => output.writeBoolean(value),
  fromText(text) {
    const word = text.trim().toLowerCase();
    if (word !== 'true' && word !== 'false') throw invalidValue('true or false', text);
    return word === 'true';
  },
  serialized: {
    printText: printBoolean,
    printJson: printBoolean,
    hash: (input) => (input.readBoolean() ? 0 : 1),
    compare: (a, b) => Number(a.readBoolean()) - Number(b.readBoolean()),
    sortKey: (input, output) => output.writeBoolean(input.readBoolean()),
  },
});
