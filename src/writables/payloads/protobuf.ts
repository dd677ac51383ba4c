import { isUtf8 } from '#utf8';
import { viewOf } from '../../bytes/arrays.js';
import { ByteReader } from '../../bytes/byte-reader.js';
import { ByteWriter, checkBytes } from '../../bytes/byte-writer.js';
import { type ProtobufField, protobufFields, writeProtobufField, writeVarint } from '../../bytes/protobuf.js';
import { lossyText, parseBase64 } from '../../bytes/text.js';
import { invalidValue, SequenceFileError } from '../../errors.js';
import { parseInteger } from '../numbers.js';
import { checkList, checkMembers } from '../shape.js';
import { type AnyWritable, defineWritable, type Writable } from '../writable.js';
import { asBytes } from './container.js';

/** A message's fields in stored order. Numbers are unsigned, because only a schema says what their bits mean. */
export type ProtobufMessage = ({ field: number } & (
  | { varint: bigint }
  | { fixed32: number }
  | { fixed64: bigint }
  | { text: string }
  | { message: ProtobufMessage }
  | { bytes: Uint8Array }
))[];

const KINDS = ['varint', 'fixed32', 'fixed64', 'text', 'message', 'bytes'];
// Deeper messages stay bytes, which loses nothing.
const MAX_NESTING = 16;

/**
 * A protobuf message inside BytesWritable or Text, read without its schema. A field with a length is `text` if it is
 * printable, a `message` if it writes back as the same bytes, and `bytes` otherwise.
 */
export function protobuf(container: AnyWritable): Writable<ProtobufMessage> {
  const holder = asBytes(container);
  return defineWritable<ProtobufMessage>({
    className: holder.className,
    shape: 'variant',
    read: (input) => decode(holder.read(input), 0),
    write: (output, message) => holder.write(output, encode(message)),
    sample: (random) => [{ field: 1, varint: BigInt(Math.floor(random() * 2 ** 32)) }],
  });
}

/** The message in `bytes`, if they are exactly what a protobuf library would write for it. */
export function asMessage(bytes: Uint8Array, depth = 0): ProtobufMessage | undefined {
  try {
    const message = decode(bytes, depth);
    // Only a padded varint writes back differently, and it is shorter then.
    return encode(message).length === bytes.length ? message : undefined;
  } catch (error) {
    if (error instanceof SequenceFileError) return undefined;
    throw error;
  }
}

function decode(bytes: Uint8Array, depth: number): ProtobufMessage {
  return Array.from(protobufFields(new ByteReader(bytes)), (stored) => fieldOf(stored, depth));
}

function fieldOf({ field, wireType, value }: ProtobufField, depth: number): ProtobufMessage[number] {
  if (wireType === 0) return { field, varint: BigInt(value) };
  if (wireType === 1) return { field, fixed64: viewOf(value).getBigUint64(0, true) };
  if (wireType === 5) return { field, fixed32: viewOf(value).getUint32(0, true) };
  const isText = isUtf8(value);
  if (isText && value.every((byte) => byte >= 0x20)) return { field, text: lossyText(value) };
  const message = depth < MAX_NESTING ? asMessage(value, depth + 1) : undefined;
  if (message) return { field, message };
  const isLines = isText && value.every((byte) => byte >= 0x20 || byte === 9 || byte === 10 || byte === 13);
  return isLines ? { field, text: lossyText(value) } : { field, bytes: value };
}

/** Takes the JSON form too, where bytes are base64 and a long may be a string. */
function encode(message: unknown): Uint8Array {
  const output = new ByteWriter();
  for (const item of checkList(message)) {
    const { field: number, ...content } = checkMembers(item, ['field', ...KINDS]);
    const field = Number(unsigned(number, 29));
    const [[kind, value] = [], ...others] = Object.entries(content);
    if (field === 0 || kind === undefined || others.length > 0) {
      throw invalidValue(`a field number from 1, and one of ${KINDS.join(', ')}`, item);
    }
    if (kind === 'fixed32' || kind === 'fixed64') {
      const bits = kind === 'fixed32' ? 32 : 64;
      const integer = unsigned(value, bits);
      writeVarint(output, field * 8 + (bits === 32 ? 5 : 1));
      for (let shift = 0n; shift < bits; shift += 8n) output.put(Number((integer >> shift) & 255n));
    } else {
      writeProtobufField(output, field, kind === 'varint' ? unsigned(value, 64) : delimited(kind, value));
    }
  }
  return output.written();
}

function delimited(kind: string, value: unknown): Uint8Array {
  if (kind === 'message') return encode(value);
  if (kind === 'bytes') return typeof value === 'string' ? parseBase64(value) : checkBytes(value);
  if (typeof value !== 'string' || !value.isWellFormed()) throw invalidValue('well-formed text', value);
  return new TextEncoder().encode(value);
}

function unsigned(value: unknown, bits: number): bigint {
  const given = typeof value === 'string' ? parseInteger(value) : value;
  const integer = typeof given === 'bigint' || Number.isSafeInteger(given) ? BigInt(given as number) : -1n;
  if (BigInt.asUintN(bits, integer) !== integer) throw invalidValue(`an unsigned integer of ${bits} bits`, value);
  return integer;
}
