import type { ByteReader } from '../../bytes/byte-reader.js';
import type { LongInput } from '../../bytes/byte-writer.js';
import { readVarint, writeVarint } from '../../bytes/protobuf.js';
import { invalidValue, SequenceFileError } from '../../errors.js';
import { MAX_INT } from '../../limits.js';
import { IntWritable, LongWritable } from '../integers.js';
import { checkList } from '../shape.js';
import { type ComparableWritable, defineWritable, deserialize, serialize } from '../writable.js';

const [DENSE, SEQUENTIAL, NAMED, LAX_PRECISION] = [1, 2, 4, 8];

function readUnsigned(input: ByteReader, max: number): number {
  const value = readVarint(input);
  if (value > max) throw new SequenceFileError('BAD_RECORD', `it holds ${value} where at most ${max} can be`);
  return Number(value);
}

function checkRange(what: string, value: number, min: number, max: number): number {
  if (Number.isInteger(value) && value >= min && value <= max) return value;
  throw invalidValue(`${what} from ${min} to ${max}`, value);
}

/** Mahout's 32-bit integer, a zigzag varint. It is not Hadoop's VIntWritable. */
export const VarIntWritable: ComparableWritable<number> = {
  ...IntWritable,
  className: 'org.apache.mahout.math.VarIntWritable',
  serialized: undefined,
  read(input) {
    const zigzag = readUnsigned(input, 2 ** 32 - 1);
    return (zigzag >>> 1) ^ -(zigzag & 1);
  },
  write(output, value) {
    checkRange('an integer', value, ~MAX_INT, MAX_INT);
    writeVarint(output, ((value << 1) ^ (value >> 31)) >>> 0);
  },
};

/** Mahout's 64-bit integer, a zigzag varint, read as a `bigint`. */
export const VarLongWritable: ComparableWritable<bigint, LongInput> = {
  ...LongWritable,
  className: 'org.apache.mahout.math.VarLongWritable',
  serialized: undefined,
  read(input) {
    const zigzag = BigInt(readVarint(input));
    return (zigzag >> 1n) ^ -(zigzag & 1n);
  },
  write(output, input) {
    const value = deserialize(LongWritable, serialize(LongWritable, input));
    writeVarint(output, (value << 1n) ^ (value >> 63n));
  },
  hash: (value) => Number(BigInt.asIntN(32, value ^ (value >> 32n))),
};

/** A Mahout vector. */
export interface MahoutVector {
  name: string | null;
  size: number;
  /** Where each of `values` belongs, or null for a dense vector. */
  indices: number[] | null;
  values: number[];
  /** Whether the indices ascend, which makes it a SequentialAccessSparseVector. */
  sequential: boolean;
  /** Whether the values are stored as floats. */
  laxPrecision: boolean;
}

/** Mahout's dense, sparse and named vectors. Writing needs only `values`, and `size` with `indices`. */
export const VectorWritable = defineWritable<MahoutVector, Partial<MahoutVector>>({
  className: 'org.apache.mahout.math.VectorWritable',
  shape: {
    struct: {
      name: { nullable: 'string' },
      size: 'int32',
      indices: { nullable: { list: 'int32' } },
      values: { list: 'double' },
      sequential: 'boolean',
      laxPrecision: 'boolean',
    },
  },
  read(input) {
    const flags = readUnsigned(input, 15);
    const sequential = (flags & SEQUENTIAL) !== 0;
    const laxPrecision = (flags & LAX_PRECISION) !== 0;
    const size = readUnsigned(input, MAX_INT);
    const indices: number[] | null = flags & DENSE ? null : [];
    const values: number[] = [];
    for (let left = indices ? readUnsigned(input, size) : size, base = 0; left > 0; left--) {
      if (indices) {
        const index = base + readUnsigned(input, size - 1 - base);
        indices.push(index);
        if (sequential) base = index;
      }
      values.push(laxPrecision ? input.readFloat() : input.readDouble());
    }
    return { name: flags & NAMED ? input.readUTF() : null, size, indices, values, sequential, laxPrecision };
  },
  write(output, vector) {
    const values = checkList(vector?.values) as number[];
    const { name = null, indices, size = indices ? Number.NaN : values.length } = vector;
    const { sequential = !indices, laxPrecision } = vector;
    checkRange('a size', size, values.length, indices ? MAX_INT : values.length);
    output.put(
      (indices ? 0 : DENSE) |
        (sequential ? SEQUENTIAL : 0) |
        (name === null ? 0 : NAMED) |
        (laxPrecision ? LAX_PRECISION : 0),
    );
    writeVarint(output, size);
    if (indices) writeVarint(output, checkRange('a count of indices', indices.length, values.length, values.length));
    for (let i = 0, base = 0; i < values.length; i++) {
      if (indices) {
        writeVarint(output, checkRange('an index', indices[i], base, size - 1) - base);
        if (sequential) base = indices[i];
      }
      if (laxPrecision) output.writeFloat(values[i]);
      else output.writeDouble(values[i]);
    }
    if (name !== null) output.writeUTF(name);
  },
  sample: (random) => ({ values: Array.from({ length: 8 }, random) }),
});
