// Fields that Java classes write without a Writable of their own. None has a class name.

import type { ByteReader } from '../bytes/byte-reader.js';
import { checkBytes, writeSized } from '../bytes/byte-writer.js';
import { parseHex } from '../bytes/text.js';
import { integerOption, invalidValue, SequenceFileError } from '../errors.js';
import { MAX_INT } from '../limits.js';
import { payloadOperations, rawWritable } from './binary.js';
import { UTF8 } from './text.js';
import { instantText, parseDate, parseInstant } from './time.js';
import { ANONYMOUS as className, defineWritable, type Writable } from './writable.js';

const MAX_DATE = 8.64e15;
const MAX_PLAIN_ZEROS = 100;

/** A string as Java's `writeUTF` writes it. */
export const jutf: Writable<string> = { ...UTF8, className, write: (output, value) => output.writeUTF(value) };

/** A string as `WritableUtils.writeString` writes it: a 32-bit length, which is -1 for null, and UTF-8. */
export const string32: Writable<string | null> = defineWritable<string | null>({
  className,
  shape: { nullable: 'string' },
  read(input) {
    const length = input.readInt();
    return length === -1 ? null : input.readUtf8(length);
  },
  write(output, value) {
    if (value === null) output.writeInt(-1);
    else writeSized(output, () => output.writeUtf8(value));
  },
  fromText: (text) => text,
});

/** One UTF-16 code unit, as Java's `writeChar` writes it. */
export const char: Writable<string> = defineWritable<string>({
  className,
  shape: 'string',
  read: (input) => String.fromCharCode(input.readUnsignedShort()),
  write(output, value) {
    if (typeof value !== 'string' || value.length !== 1) throw invalidValue('one character', value);
    output.writeUnsignedShort(value.charCodeAt(0));
  },
  fromText: (text) => text,
  sample: (random) => String.fromCharCode(97 + Math.floor(26 * random())),
});

/** Exactly `length` bytes. */
export function fixed(length: number): Writable<Uint8Array> {
  integerOption('the length of `fixed`', length, 1, MAX_INT);
  return defineWritable<Uint8Array>({
    className,
    shape: 'bytes',
    read: (input) => input.readBytes(length),
    write(output, value) {
      if (checkBytes(value).length !== length) throw invalidValue(`${length} bytes`, value.length);
      output.writeBytes(value);
    },
    fromText: parseHex,
    sample: (random) => Uint8Array.from({ length }, () => 256 * random()),
    serialized: payloadOperations(() => length),
  });
}

/** All the bytes that are left, for the part of a class that is not understood. */
export const rest: Writable<Uint8Array> = rawWritable(className);

/** A BigDecimal as Sqoop writes it. It reads as a string that keeps its scale, such as `"-1.50"`. */
export const decimal: Writable<string> = defineWritable<string>({
  className,
  shape: 'decimal',
  read(input) {
    const scale = input.readInt();
    const unscaled = input.readBoolean() ? String(input.readLongCompact()) : input.readText();
    const [, sign, digits] = /^(-?)(\d+)$/.exec(unscaled) ?? [];
    if (digits === undefined) throw new SequenceFileError('BAD_RECORD', 'a decimal holds more than digits');
    if (scale < 0 || scale > digits.length + MAX_PLAIN_ZEROS) return `${unscaled}E${scale < 0 ? '+' : ''}${-scale}`;
    const padded = digits.padStart(scale + 1, '0');
    return scale === 0 ? unscaled : `${sign}${padded.slice(0, -scale)}.${padded.slice(-scale)}`;
  },
  write(output, value) {
    const match =
      typeof value === 'string' ? /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([+-]?\d+))?$/i.exec(value.trim()) : null;
    if (!match) throw invalidValue('a decimal in a string, such as "1.50"', value);
    const [, sign, whole, fraction = '', exponent = '0'] = match;
    const unscaled = BigInt(sign + whole + fraction);
    const isSmall = unscaled > -(2n ** 63n) && unscaled < 2n ** 63n - 1n;
    output.writeInt(fraction.length - Number(exponent));
    output.writeBoolean(isSmall);
    if (isSmall) output.writeLong(unscaled);
    else output.writeText(String(unscaled));
  },
  toText: (value) => value,
  fromText: (text) => text,
});

function readMilliseconds(input: ByteReader): number {
  const milliseconds = Number(input.readLongCompact());
  if (Math.abs(milliseconds) <= MAX_DATE) return milliseconds;
  throw new SequenceFileError('BAD_RECORD', `${milliseconds} is too large for a time; read it as a long`);
}

/** A Date or Time as Sqoop writes it: milliseconds since 1970. */
export const date: Writable<Date> = defineWritable<Date>({
  className,
  shape: 'date',
  read: (input) => new Date(readMilliseconds(input)),
  write(output, value) {
    if (!Number.isInteger(value?.getTime?.())) throw invalidValue('a valid Date', value);
    output.writeLong(value.getTime());
  },
  toText: (value) => value.toISOString(),
  fromText: parseDate,
});

/** A Timestamp as Sqoop writes it. It reads as an ISO string in UTC, which keeps its nanoseconds. */
export const timestamp: Writable<string, string | Date> = defineWritable<string, string | Date>({
  className,
  shape: 'timestamp',
  read(input) {
    const seconds = Math.floor(readMilliseconds(input) / 1000);
    const nanos = input.readInt();
    if (nanos < 0 || nanos >= 1e9) throw new SequenceFileError('BAD_RECORD', `a timestamp has ${nanos} nanoseconds`);
    return instantText({ seconds, nanos });
  },
  write(output, value) {
    const { seconds, nanos } = parseInstant(value instanceof Date ? value.toJSON() : value);
    output.writeLong(seconds * 1000 + Math.floor(nanos / 1e6));
    output.writeInt(nanos);
  },
  toText: (value) => value,
  fromText: (text) => text,
});
