import type { ByteReader } from '../bytes/byte-reader.js';
import type { ByteWriter, LongInput } from '../bytes/byte-writer.js';
import { SequenceFileError } from '../errors.js';
import { printJsonLong } from './json.js';
import { compareNumbers, type Integer, parseInteger } from './numbers.js';
import type { Shape } from './shape.js';
import { type ComparableWritable, defineComparable, type SerializedOperations, type Writable } from './writable.js';

function integerOperations(read: (input: ByteReader) => Integer): Required<Omit<SerializedOperations, 'sortKey'>> {
  const printText = (input: ByteReader, output: ByteWriter) => output.writeDecimal(read(input));
  return {
    skip: read,
    printText,
    printJson: printText,
    compare: (a, b) => compareNumbers(read(a), read(b)),
    hash(input) {
      const value = read(input);
      return typeof value === 'number' ? value | 0 : Number(BigInt.asIntN(32, value));
    },
  };
}

function int32(
  name: string,
  shape: Shape,
  read: Writable<number>['read'],
  write: Writable<number>['write'],
): ComparableWritable<number> {
  return defineComparable({
    className: `org.apache.hadoop.io.${name}`,
    shape,
    read,
    write,
    toText: String,
    // `write` refuses what is out of range.
    fromText: (text) => parseInteger(text) as number,
    serialized: {
      ...integerOperations(read),
      sortKey: (input, output) => output.writeInt(read(input) ^ 0x80000000),
    },
  });
}

function int64(
  name: string,
  read: (input: ByteReader) => bigint,
  readCompact: (input: ByteReader) => Integer,
  write: (output: ByteWriter, value: LongInput) => void,
) {
  const variant = <T extends LongInput>(readAs: (input: ByteReader) => T) =>
    defineComparable<T, LongInput>({
      className: `org.apache.hadoop.io.${name}`,
      shape: 'int64',
      read: readAs,
      write,
      toText: String,
      fromText: parseInteger,
      serialized: {
        ...integerOperations(readCompact),
        printJson: (input, output, options) => printJsonLong(readCompact(input), output, options),
        sortKey(input, output) {
          output.writeLong(readCompact(input));
          output.bytes[output.length - 8] ^= 0x80;
        },
      },
    });
  return {
    asBigint: variant(read),
    variant,
    readCompact,
    asNumber: variant((input) => {
      const value = readCompact(input);
      if (typeof value === 'number') return value;
      throw new SequenceFileError('INVALID_VALUE', `${value} does not fit a number exactly; read it with ${name}`);
    }),
  };
}

/** One signed byte. */
export const ByteWritable = int32(
  'ByteWritable',
  'int8',
  (input) => input.readByte(),
  (output, value) => output.writeByte(value),
);

/** A 16-bit integer. */
export const ShortWritable = int32(
  'ShortWritable',
  'int16',
  (input) => input.readShort(),
  (output, value) => output.writeShort(value),
);

/** A 32-bit integer. */
export const IntWritable = int32(
  'IntWritable',
  'int32',
  (input) => input.readInt(),
  (output, value) => output.writeInt(value),
);

/** A 32-bit integer in one to five bytes. */
export const VIntWritable = int32(
  'VIntWritable',
  'int32',
  (input) => input.readVInt(),
  (output, value) => output.writeVInt(value),
);

export const fixed = int64(
  'LongWritable',
  (input) => input.readLong(),
  (input) => input.readLongCompact(),
  (output, value) => output.writeLong(value),
);

export const variable = int64(
  'VLongWritable',
  (input) => input.readVLong(),
  (input) => input.readVLongCompact(),
  (output, value) => output.writeVLong(value),
);

/** A 64-bit integer, read as a `bigint`. Writing also takes a safe integer or a `Long`. */
export const LongWritable: ComparableWritable<bigint, LongInput> = fixed.asBigint;
/** LongWritable read as a `number`. A value that would lose digits is an error. */
export const LongAsNumber: ComparableWritable<number, LongInput> = fixed.asNumber;
/** A 64-bit integer in one to nine bytes, read as a `bigint`. */
export const VLongWritable: ComparableWritable<bigint, LongInput> = variable.asBigint;
/** VLongWritable read as a `number`. A value that would lose digits is an error. */
export const VLongAsNumber: ComparableWritable<number, LongInput> = variable.asNumber;
