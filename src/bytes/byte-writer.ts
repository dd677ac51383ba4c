import { encodeUtf8 } from '#utf8';
import { invalidValue, SequenceFileError } from '../errors.js';
import { MAX_INT } from '../limits.js';
import { isBytes, NO_BYTES, viewOf } from './arrays.js';
import type { ByteReader } from './byte-reader.js';
import { copyDoubles } from './copy.js';
import { putUnits } from './units.js';
import { putVInt, vintSize } from './vint.js';

// Below these lengths a loop beats a call into the runtime.
const SHORT_TEXT = 24;
const SHORT_WIDE_TEXT = 256;
const SHORT_COPY = 256;
const NO_VIEW = viewOf(NO_BYTES);

/** A 64-bit integer, as writing takes it. The object form is a `Long` of the `long` package. */
export type LongInput = bigint | number | { readonly low: number; readonly high: number; readonly unsigned: boolean };

/** A growable, big-endian buffer: Java's `DataOutput`, and what a Writable writes to. No value is ever wrapped or cut to fit. */
export class ByteWriter {
  /** The backing store, which is replaced when it grows. */
  bytes: Uint8Array;
  view: DataView;
  /** The number of bytes written. Lowering it drops the rest. */
  length = 0;

  constructor(capacity = 0) {
    this.bytes = capacity === 0 ? NO_BYTES : new Uint8Array(capacity);
    this.view = capacity === 0 ? NO_VIEW : viewOf(this.bytes);
  }

  /** Makes room for `count` more bytes. */
  reserve(count: number): void {
    if (this.length + count > this.bytes.length) this.grow(this.length + count);
  }

  /** Adds `count` bytes for the caller to fill, and returns where they start. Read `bytes` and `view` afterwards. */
  advance(count: number): number {
    const start = this.length;
    const end = start + count;
    if (end > this.bytes.length) this.grow(end);
    this.length = end;
    return start;
  }

  /** A view of what has been written, valid until the next write. */
  written(): Uint8Array {
    return this.bytes.subarray(0, this.length);
  }

  /** Hands over what has been written, and starts again in `next`. */
  take(next = NO_BYTES): Uint8Array {
    const taken = this.written();
    this.length = 0;
    this.replace(next);
    return taken;
  }

  writeBoolean(value: boolean): void {
    if (typeof value !== 'boolean') throw invalidValue('a boolean', value);
    this.put(value ? 1 : 0);
  }

  writeByte(value: number): void {
    this.put(checkInteger(value, -0x80, 0x7f));
  }

  writeUnsignedByte(value: number): void {
    this.put(checkInteger(value, 0, 0xff));
  }

  writeShort(value: number): void {
    this.writeUnsignedShort(checkInteger(value, -0x8000, 0x7fff) & 0xffff);
  }

  writeUnsignedShort(value: number): void {
    checkInteger(value, 0, 0xffff);
    const at = this.advance(2);
    this.view.setUint16(at, value);
  }

  writeInt(value: number): void {
    if (typeof value !== 'number' || (value | 0) !== value) checkInteger(value, -0x80000000, MAX_INT);
    const at = this.advance(4);
    this.view.setInt32(at, value);
  }

  writeLong(input: LongInput): void {
    const value = checkLong(input);
    const at = this.advance(8);
    if (typeof value === 'bigint') {
      this.view.setBigInt64(at, value);
    } else {
      this.view.setInt32(at, (value | 0) === value ? value >> 31 : Math.floor(value / 2 ** 32));
      this.view.setInt32(at + 4, value | 0);
    }
  }

  writeFloat(value: number): void {
    if (typeof value !== 'number' || (Number.isFinite(value) && !Number.isFinite(Math.fround(value)))) {
      throw invalidValue('a number within the range of a float', value);
    }
    const at = this.advance(4);
    if (Number.isNaN(value)) this.view.setInt32(at, 0x7fc00000);
    else this.view.setFloat32(at, value);
  }

  writeDouble(value: number): void {
    if (typeof value !== 'number') throw invalidValue('a number', value);
    const at = this.advance(8);
    if (Number.isNaN(value)) this.view.setBigInt64(at, 0x7ff8000000000000n);
    else this.view.setFloat64(at, value);
  }

  writeVInt(value: number): void {
    if (checkInteger(value, -0x80000000, MAX_INT) >>> 7 === 0) {
      this.put(value);
    } else {
      this.reserve(5);
      this.length = putVInt(this.bytes, this.length, value);
    }
  }

  writeVLong(input: LongInput): void {
    const value = checkLong(input);
    const approximate = Number(value);
    if ((approximate | 0) === approximate) {
      this.writeVInt(approximate);
      return;
    }
    const at = this.advance(9);
    this.view.setBigInt64(at + 1, approximate < 0 ? ~BigInt(value) : BigInt(value));
    let zeros = 0;
    while (this.bytes[at + 1 + zeros] === 0) zeros++;
    this.bytes[at] = (approximate < 0 ? -120 : -112) - (8 - zeros);
    this.bytes.copyWithin(at + 1, at + 1 + zeros, at + 9);
    this.length -= zeros;
  }

  /** The bytes alone, with no length before them. */
  writeBytes(bytes: Uint8Array): void {
    const at = this.advance(checkBytes(bytes).length);
    this.bytes.set(bytes, at);
  }

  /** Copies a range of a reader's input. */
  copy(source: Pick<ByteReader, 'bytes' | 'view'>, start: number, end: number): void {
    const count = end - start;
    const at = this.advance(count);
    if (count >= 8) {
      if (count > SHORT_COPY || !copyDoubles(source.view, start, this.view, at, count)) {
        this.bytes.set(source.bytes.subarray(start, end), at);
      }
    } else if (count >= 4) {
      this.view.setInt32(at, source.view.getInt32(start, true), true);
      this.view.setInt32(at + count - 4, source.view.getInt32(end - 4, true), true);
    } else {
      for (let i = 0; i < count; i++) this.bytes[at + i] = source.bytes[start + i];
    }
  }

  /** Hadoop's `Text.writeString`: a VInt length and UTF-8. */
  writeText(text: string): void {
    if (typeof text !== 'string') throw invalidValue('a string', text);
    const start = this.length;
    if (this.putShortAscii(text, start + 1)) {
      this.bytes[start] = text.length;
      this.length = start + 1 + text.length;
    } else {
      this.writeAnyText(text, start);
    }
  }

  private writeAnyText(text: string, start: number): void {
    const guess = vintSize(text.length);
    const count = this.encode(text, start + guess);
    const size = vintSize(count);
    if (size !== guess) this.bytes.copyWithin(start + size, start + guess, start + guess + count);
    this.length = putVInt(this.bytes, start, count) + count;
  }

  /** UTF-8 alone, with no length before it. */
  writeUtf8(text: string): void {
    if (typeof text !== 'string') throw invalidValue('a string', text);
    const count = this.putShortAscii(text, this.length) ? text.length : this.encode(text, this.length);
    this.length += count;
  }

  /** Java's `writeUTF`. Hadoop's UTF8 class differs in writing NUL as one byte, which `plainNul` asks for. */
  writeUTF(text: string, plainNul = false): void {
    if (typeof text !== 'string') throw invalidValue('a string', text);
    const start = this.advance(2);
    for (let i = 0; i < text.length && i <= 0xffff; i++) {
      const code = text.charCodeAt(i);
      if (code < 0x80 && (code !== 0 || plainNul)) {
        this.put(code);
        continue;
      }
      if (code >= 0x800) this.put(0xe0 | (code >> 12));
      this.put(code >= 0x800 ? 0x80 | ((code >> 6) & 0x3f) : 0xc0 | (code >> 6));
      this.put(0x80 | (code & 0x3f));
    }
    const count = this.length - start - 2;
    if (count > 0xffff) {
      this.length = start;
      throw invalidValue('a string of at most 65535 bytes', text);
    }
    this.view.setUint16(start, count);
  }

  /** An integer in decimal digits. */
  writeDecimal(value: number | bigint): void {
    if (typeof value === 'bigint' || value < 0 || value > MAX_INT) {
      this.writeUtf8(String(value));
      return;
    }
    let digits = 1;
    for (let bound = 10; bound <= value; bound *= 10) digits++;
    const start = this.advance(digits);
    for (let at = this.length - 1, rest = value | 0; at >= start; at--) {
      const next = (rest / 10) | 0;
      this.bytes[at] = 48 + rest - next * 10;
      rest = next;
    }
  }

  /** The low eight bits of `byte`, unchecked. */
  put(byte: number): void {
    const at = this.advance(1);
    this.bytes[at] = byte;
  }

  /** Copies a string to `at` without moving `length`, and returns whether it was short and all ASCII. */
  private putShortAscii(text: string, at: number): boolean {
    if (text.length > SHORT_TEXT) return false;
    this.reserve(SHORT_TEXT + 1);
    const { bytes } = this;
    let bits = 0;
    for (let i = 0; i < text.length; i++) {
      const code = text.charCodeAt(i);
      bytes[at + i] = code;
      bits |= code;
    }
    return bits < 0x80;
  }

  /** Encodes at or after `length` without moving it, leaves four spare bytes behind, and returns the byte count. */
  private encode(text: string, at: number): number {
    const characters = text.length;
    this.reserve(at - this.length + 3 * characters + 4);
    const isWide = characters > 0 && characters <= SHORT_WIDE_TEXT && text.charCodeAt(characters >> 1) > 0xff;
    const end = isWide ? putUnits(text, this.view, at) : -1;
    if (end >= 0) return end - at;
    const count = encodeUtf8(text, this.bytes, at);
    if (count !== characters && !text.isWellFormed()) throw invalidValue('a string without lone surrogates', text);
    return count;
  }

  private grow(needed: number): void {
    if (needed > MAX_INT) throw new SequenceFileError('LIMIT_EXCEEDED', "the data is over the format's limit of 2 GiB");
    // The spare room keeps a small write after a huge one from copying it again.
    const grown = new Uint8Array(
      Math.min(Math.max(needed + 256, (needed < 4096 ? 4 : 2) * this.bytes.length), MAX_INT),
    );
    if (this.length > 0) grown.set(this.written());
    this.replace(grown);
  }

  private replace(bytes: Uint8Array): void {
    this.bytes = bytes;
    this.view = bytes === NO_BYTES ? NO_VIEW : viewOf(bytes);
  }
}

/** Writes what `write` does after its size in 32 bits. */
export function writeSized(output: ByteWriter, write: () => void): void {
  const start = output.advance(4);
  write();
  output.view.setInt32(start, output.length - start - 4);
}

export function checkBytes(value: unknown): Uint8Array {
  if (isBytes(value)) return value;
  throw invalidValue('a Uint8Array', value);
}

function checkInteger(value: number, min: number, max: number): number {
  if (typeof value === 'number' && (value | 0) === value && value >= min && value <= max) return value;
  throw invalidValue(`an integer from ${min} to ${max}`, value);
}

function checkLong(value: LongInput): bigint | number {
  if (typeof value === 'bigint') {
    if (BigInt.asIntN(64, value) === value) return value;
  } else if (typeof value === 'number') {
    if ((value | 0) === value || Number.isSafeInteger(value)) return value;
  } else if (Number.isInteger(value?.low) && Number.isInteger(value.high)) {
    return checkLong((BigInt(value.unsigned ? value.high >>> 0 : value.high) << 32n) | BigInt(value.low >>> 0));
  }
  throw invalidValue('a bigint within 64 signed bits, a safe integer or a Long', value);
}
