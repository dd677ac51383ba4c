import { isUtf8 } from '#utf8';
import { ByteReader } from '../../bytes/byte-reader.js';
import { ByteWriter } from '../../bytes/byte-writer.js';
import { protobufFields, writeProtobufField, writeVarint } from '../../bytes/protobuf.js';
import { lossyText, parseBase64 } from '../../bytes/text.js';
import { invalidValue } from '../../errors.js';
import { LongWritable } from '../integers.js';
import { checkList } from '../shape.js';

/**
 * A protobuf field, with enough of its type to be written back. `varint`, `fixed32` and `fixed64` are signed integers,
 * and `bytes` is whatever is not a `string` in UTF-8, such as a nested message.
 */
export interface ProtobufValue {
  id: number;
  type: 'varint' | 'fixed32' | 'fixed64' | 'string' | 'bytes';
  value: unknown;
}

export function readProtobuf(input: ByteReader): ProtobufValue[] {
  return Array.from(protobufFields(input), ({ field: id, wireType, value }): ProtobufValue => {
    if (wireType === 0) return { id, type: 'varint', value: BigInt.asIntN(64, BigInt(value)) };
    if (wireType === 2)
      return isUtf8(value) ? { id, type: 'string', value: lossyText(value) } : { id, type: 'bytes', value };
    const { view } = new ByteReader(value);
    return wireType === 1
      ? { id, type: 'fixed64', value: view.getBigInt64(0, true) }
      : { id, type: 'fixed32', value: view.getInt32(0, true) };
  });
}

/** A long or bytes may also be in their JSON form. */
export function writeProtobuf(output: ByteWriter, fields: unknown): void {
  for (const field of checkList(fields)) {
    const { id, type, value } = (field ?? {}) as ProtobufValue;
    if (!(Number.isInteger(id) && id > 0 && id < 2 ** 29)) throw invalidValue('the number of a protobuf field', id);
    const body = new ByteWriter();
    if (type === 'string') body.writeUtf8(value as string);
    else if (type === 'bytes') body.writeBytes(typeof value === 'string' ? parseBase64(value) : (value as Uint8Array));
    else if (type === 'fixed32') body.writeInt(value as number);
    else if (type === 'varint' || type === 'fixed64') body.writeLong(LongWritable.fromJson?.(value) as bigint);
    else throw invalidValue('varint, fixed32, fixed64, string or bytes', type);
    if (type.startsWith('fixed')) {
      writeVarint(output, id * 8 + (type === 'fixed64' ? 1 : 5));
      output.writeBytes(body.written().reverse());
    } else writeProtobufField(output, id, type === 'varint' ? body.view.getBigUint64(0) : body.written());
  }
}
