import { decodeAscii } from '#utf8';
import { SequenceFileError } from '../errors.js';
import { DEFAULT_LIMITS, type Limits, limitExceeded } from '../limits.js';
import { isAsciiRange, plain, viewOf } from './arrays.js';
import { vintLength } from './vint.js';
import { WideTexts } from './wide-texts.js';

// One native call decodes a window, and the ASCII strings in it are slices of that. A slice keeps its
// window alive, so windows are small.
const MAX_WINDOW = 2048;
const MAX_WINDOWED_TEXT = 512;
const MAX_STRING_LENGTH = 2 ** 29 - 24;
// For a value read outside a file, as by `deserialize`, where no `limits` can be given.
const STANDALONE_MAX_DECOMPRESSED = 2 ** 26;

/** A bounds-checked, big-endian cursor: Java's `DataInput`, and what a Writable reads from. */
export class ByteReader {
  readonly bytes: Uint8Array;
  readonly view: DataView;
  /** The next byte to read. */
  position: number;
  /** The first byte that may not be read. */
  end: number;
  /** @internal */
  maxDepth = DEFAULT_LIMITS.maxDepth;
  /** @internal */
  maxDecompressedBytes = STANDALONE_MAX_DECOMPRESSED;
  private depth = 0;
  private window = '';
  private windowStart = 0;
  private wide: WideTexts | undefined;

  constructor(bytes: Uint8Array, position?: number, end?: number);
  /** @internal With a view of the same bytes, which is costly to make. */
  constructor(bytes: Uint8Array, position: number, end: number, view: DataView | undefined);
  constructor(bytes: Uint8Array, position = 0, end = bytes.length, view = viewOf(bytes)) {
    this.bytes = plain(bytes);
    this.view = view;
    this.position = position;
    this.end = end;
  }

  get remaining(): number {
    return this.end - this.position;
  }

  /** @internal Takes on the limits that bear on values. */
  limitTo({ maxDepth = this.maxDepth, maxDecompressedBytes = this.maxDecompressedBytes }: Partial<Limits>): this {
    this.maxDepth = maxDepth;
    this.maxDecompressedBytes = maxDecompressedBytes;
    return this;
  }

  /** @internal A cursor over bytes that this value holds, with the same limits and as deeply nested. */
  inner(bytes: Uint8Array): ByteReader {
    const input = new ByteReader(bytes).limitTo(this);
    input.depth = this.depth;
    return input;
  }

  /** @internal Makes it cover another range of its bytes. */
  select(position: number, end: number): this {
    this.position = position;
    this.end = end;
    return this;
  }

  /** Moves past `length` bytes and returns where they start. */
  skip(length: number): number {
    const start = this.position;
    if (!(length >= 0 && length <= this.end - start)) throw this.overrun(length);
    this.position = start + length;
    return start;
  }

  readBoolean(): boolean {
    return this.bytes[this.skip(1)] !== 0;
  }

  readByte(): number {
    return this.view.getInt8(this.skip(1));
  }

  readUnsignedByte(): number {
    return this.bytes[this.skip(1)];
  }

  readShort(): number {
    return this.view.getInt16(this.skip(2));
  }

  readUnsignedShort(): number {
    return this.view.getUint16(this.skip(2));
  }

  readInt(): number {
    return this.view.getInt32(this.skip(4));
  }

  readLong(): bigint {
    return this.view.getBigInt64(this.skip(8));
  }

  /** A long as a `number` where that is exact, which is far cheaper, and as a `bigint` otherwise. */
  readLongCompact(): number | bigint {
    const at = this.skip(8);
    const value = this.view.getInt32(at) * 2 ** 32 + this.view.getUint32(at + 4);
    return Math.abs(value) <= Number.MAX_SAFE_INTEGER ? value : this.view.getBigInt64(at);
  }

  readFloat(): number {
    return this.view.getFloat32(this.skip(4));
  }

  readDouble(): number {
    return this.view.getFloat64(this.skip(8));
  }

  readVInt(): number {
    const value = this.readVLongCompact();
    if (typeof value === 'number' && (value | 0) === value) return value | 0;
    throw new SequenceFileError('BAD_RECORD', `the VInt ${value} does not fit 32 bits`);
  }

  readVLong(): bigint {
    return BigInt(this.readVLongCompact());
  }

  /** A VLong as a `number` where that is exact, and as a `bigint` otherwise. */
  readVLongCompact(): number | bigint {
    const first = this.readByte();
    return first >= -112 ? first : this.readVLongTail(first);
  }

  /** The next `length` bytes, as a view of the input. */
  readBytes(length: number): Uint8Array {
    const start = this.skip(length);
    return this.bytes.subarray(start, start + length);
  }

  /** Hadoop's `Text.readString`: a VInt length and UTF-8. */
  readText(): string {
    return this.readUtf8(this.readVInt());
  }

  /** The next `length` bytes as a string. Fails if they are not UTF-8. */
  readUtf8(length: number): string {
    const start = this.skip(length);
    const end = start + length;
    if (length > MAX_WINDOWED_TEXT || !isAsciiRange(this.view, start, end)) return this.decode(start, end);
    if (start < this.windowStart || end > this.windowStart + this.window.length) {
      // Windows grow from nothing, so that reading a single value decodes only that.
      const size = Math.min(length + 4 * this.window.length, MAX_WINDOW);
      this.window = decodeAscii(this.bytes, start, Math.min(start + size, this.bytes.length));
      this.windowStart = start;
    }
    return this.window.slice(start - this.windowStart, end - this.windowStart);
  }

  /** Java's `readUTF`, which also reads Hadoop's UTF8 class: a 16-bit length, and surrogates encoded singly. */
  readUTF(): string {
    const length = this.readUnsignedShort();
    const start = this.skip(length);
    const end = start + length;
    if (isAsciiRange(this.view, start, end)) return decodeAscii(this.bytes, start, end);
    let text = '';
    for (let at = start; at < end; ) {
      const first = this.bytes[at++];
      const following = first < 0x80 ? 0 : Math.clz32(~first << 24) - 1;
      let code = following === 0 ? first : first & (0x3f >> following);
      let valid = (first < 0x80 || following > 0) && following <= 3 && at + following <= end;
      for (let i = 0; valid && i < following; i++) {
        valid = (this.bytes[at] & 0xc0) === 0x80;
        code = (code << 6) | (this.bytes[at++] & 0x3f);
      }
      if (!valid || code > 0x10ffff) throw new SequenceFileError('INVALID_TEXT', "the text is not Java's UTF-8");
      text += String.fromCodePoint(code);
    }
    return text;
  }

  /** Runs `read` one level deeper. A Writable that can contain itself uses this, so that a file can't overflow the stack. */
  nested<T>(read: () => T): T {
    if (this.depth >= this.maxDepth) throw limitExceeded('the nesting of a value', 'maxDepth', this.maxDepth);
    this.depth++;
    try {
      return read();
    } finally {
      this.depth--;
    }
  }

  /** Fails unless every byte has been read. */
  expectEnd(): void {
    if (this.position !== this.end) {
      throw new SequenceFileError('BAD_RECORD', `${this.remaining} of its bytes are left over`);
    }
  }

  private decode(start: number, end: number): string {
    if (end - start > MAX_STRING_LENGTH) {
      const reason = `a text of ${end - start} bytes is too long for a string; read it with TextAsBytes`;
      throw new SequenceFileError('LIMIT_EXCEEDED', reason);
    }
    this.wide ??= new WideTexts(this.bytes, this.view);
    const text = this.wide.decode(start, end);
    if (text === undefined) throw notUtf8();
    return text;
  }

  private readVLongTail(first: number): number | bigint {
    const start = this.skip(vintLength(first) - 1);
    let magnitude = 0;
    for (let i = start; i < this.position; i++) magnitude = magnitude * 256 + this.bytes[i];
    if (magnitude < Number.MAX_SAFE_INTEGER) return first < -120 ? -magnitude - 1 : magnitude;
    let exact = 0n;
    for (let i = start; i < this.position; i++) exact = (exact << 8n) | BigInt(this.bytes[i]);
    const value = BigInt.asIntN(64, first < -120 ? ~exact : exact);
    return Number.isSafeInteger(Number(value)) ? Number(value) : value;
  }

  private overrun(length: number): SequenceFileError {
    const reason =
      length < 0 ? `it holds the length ${length}` : `it needs ${length} bytes where ${this.remaining} are left`;
    return new SequenceFileError('BAD_RECORD', reason);
  }
}

export function notUtf8(): SequenceFileError {
  const advice = 'name its encoding with textIn(name) or --encoding NAME, or read it with TextAsBytes or LossyText';
  return new SequenceFileError('INVALID_TEXT', `the text is not UTF-8; ${advice}`);
}
