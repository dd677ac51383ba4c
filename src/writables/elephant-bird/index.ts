import type { ByteReader } from '../../bytes/byte-reader.js';
import { type ByteWriter, writeSized } from '../../bytes/byte-writer.js';
import { BytesWritable, payloadOperations } from '../binary.js';
import { defineWritable, type Writable } from '../writable.js';
import { type ProtobufValue, readProtobuf, writeProtobuf } from './protobuf.js';
import { readThriftStruct, type ThriftValue, writeThriftStruct } from './thrift.js';

export type { ProtobufValue, ThriftValue };

const { compare, hash, sortKey } = payloadOperations((input) => input.readInt());
const NULL_HASH = 31;

/** A 32-bit length, which is 0 for null, and a message whose class is not stored. */
function wrapper<Field>(
  name: string,
  readFields: (input: ByteReader) => Field[],
  writeFields: (output: ByteWriter, fields: unknown) => void,
): Writable<Field[] | null> {
  return defineWritable<Field[] | null>({
    className: `com.twitter.elephantbird.mapreduce.io.${name}`,
    shape: 'variant',
    read(input) {
      const message = input.inner(BytesWritable.read(input));
      if (message.remaining === 0) return null;
      const fields = readFields(message);
      message.expectEnd();
      return fields;
    },
    write: (output, fields) => writeSized(output, () => fields === null || writeFields(output, fields)),
    sample: (random) => [{ id: 1, type: 'string', value: random().toString(36).slice(2) } as Field],
    serialized: {
      compare,
      sortKey,
      hash(input) {
        const start = input.position;
        const code = hash(input);
        return input.position - start === 4 ? NULL_HASH : code;
      },
    },
  });
}

/** elephant-bird's protobuf message, as its numbered fields. */
export const ProtobufWritable = wrapper('ProtobufWritable', readProtobuf, writeProtobuf);

/** elephant-bird's Thrift struct, as its numbered fields. */
export const ThriftWritable = wrapper('ThriftWritable', readThriftStruct, writeThriftStruct);
