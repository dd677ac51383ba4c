import { SequenceFileError } from '../errors.js';
import type { ByteReader } from './byte-reader.js';
import type { ByteWriter } from './byte-writer.js';

/** An unsigned LEB128 integer of up to 64 bits: a `number` where that is exact, and a `bigint` otherwise. */
export function readVarint(input: ByteReader): number | bigint {
  let value = 0;
  for (let scale = 1; scale < 2 ** 49; scale *= 128) {
    const byte = input.readUnsignedByte();
    value += (byte & 127) * scale;
    if (byte < 128) return value;
  }
  let wide = BigInt(value);
  for (let shift = 49n; shift < 64n; shift += 7n) {
    const byte = input.readUnsignedByte();
    wide |= BigInt(byte & 127) << shift;
    if (byte < 128 && wide < 2n ** 64n) return wide <= Number.MAX_SAFE_INTEGER ? Number(wide) : wide;
  }
  throw new SequenceFileError('BAD_RECORD', 'a varint does not fit 64 bits');
}

/** The reverse of `readVarint`. The caller has checked that `value` is an integer and not negative. */
export function writeVarint(output: ByteWriter, value: number | bigint): void {
  let rest = value;
  for (; rest > 0x7fffffff; rest = BigInt(rest) >> 7n) output.put(Number(BigInt(rest) & 127n) | 128);
  for (rest = Number(rest); rest > 127; rest >>= 7) output.put(rest | 128);
  output.put(rest);
}

/** One field of a message. Wire type 0 is a varint, 1 is eight bytes, 2 is bytes after a length, and 5 is four bytes. */
export type ProtobufField =
  { field: number; wireType: 0; value: number | bigint } | { field: number; wireType: 1 | 2 | 5; value: Uint8Array };

/** The fields in the rest of `input`, in stored order. Groups, which are obsolete, are refused. */
export function* protobufFields(input: ByteReader): Generator<ProtobufField> {
  while (input.remaining > 0) {
    const tag = Number(readVarint(input));
    const field = tag >>> 3;
    const wireType = field === 0 || tag >= 2 ** 32 ? -1 : tag & 7;
    if (wireType === 0) yield { field, wireType, value: readVarint(input) };
    else if (wireType === 2) yield { field, wireType, value: input.readBytes(Number(readVarint(input))) };
    else if (wireType === 1 || wireType === 5)
      yield { field, wireType, value: input.readBytes(wireType === 1 ? 8 : 4) };
    else throw new SequenceFileError('BAD_RECORD', `${tag} is not the tag of a protobuf field`);
  }
}

/** Writes bytes after their length, or a varint, as field number `field`. */
export function writeProtobufField(output: ByteWriter, field: number, value: Uint8Array | number | bigint): void {
  const isVarint = typeof value !== 'object';
  writeVarint(output, field * 8 + (isVarint ? 0 : 2));
  writeVarint(output, isVarint ? value : value.length);
  if (!isVarint) output.writeBytes(value);
}
