import { matchesAt, viewOf } from '../bytes/arrays.js';
import { ByteReader } from '../bytes/byte-reader.js';
import type { Column } from '../bytes/column.js';
import { vintLength } from '../bytes/vint.js';
import { type ErrorCode, SequenceFileError } from '../errors.js';
import { type Limits, limitExceeded, MAX_INT } from '../limits.js';
import { type Header, MARKER_LENGTH, SYNC_ESCAPE } from './header.js';

export const RECORD_PREFIX = 8;

// A run stays in the cache while it is decoded, and is long enough to be worth another thread.
const MAX_RUN_RECORDS = 4096;
const MAX_RUN_BYTES = 128 * 1024;
// Large records cost little each, so it takes more bytes of them to be worth a batch.
const FEW_RECORDS = 16;
const MAX_FEW_BYTES = 512 * 1024;

const keyBounds = new Int32Array(2 * MAX_RUN_RECORDS);
const valueBounds = new Int32Array(2 * MAX_RUN_RECORDS);

/** Consecutive records of a NONE or RECORD file, as stored. */
export interface Run {
  readonly kind: 'run';
  /** Where the previous record ended, which is before any marker. */
  readonly start: number;
  readonly end: number;
  /** The file offset that the columns' bounds count from. */
  readonly base: number;
  readonly keys: Column;
  readonly values: Column;
  /** Of the bytes that both columns share. */
  readonly view: DataView;
}

/** One block, as stored. */
export interface Block {
  readonly kind: 'block';
  readonly start: number;
  readonly end: number;
  readonly count: number;
  /** Key lengths, keys, value lengths and values, each compressed. */
  readonly buffers: Column;
}

export type Frame = Run | Block;

export interface ParserOptions {
  header: Header;
  limits: Limits;
  /** Whether a record with an empty key and an empty value is data, and not zeroed bytes. */
  allowEmpty(): boolean;
  /** The size of the file, where it is known. */
  size: number | undefined;
}

/** Splits the bytes after the header into frames. It does no I/O and no decompression. */
export class BodyParser {
  /** How many bytes at `position` the next `parse` needs. */
  needed = 1;
  /** Whether it has met the first marker at or after `stopAt`. */
  stopped = false;
  private frameStart: number;
  private awaited = 'a record';
  private minLength = 1;

  constructor(
    private readonly options: ParserOptions,
    public position: number,
    private readonly stopAt = Infinity,
  ) {
    this.frameStart = position;
  }

  /** Takes the bytes from `position` on. Returns nothing if it needs more, and throws only once the intact records have been returned. */
  parse(bytes: Uint8Array): Frame | undefined {
    this.needed = 1;
    const frame = this.options.header.compression === 'block' ? this.parseBlock(bytes) : this.parseRun(bytes);
    if (frame) this.frameStart = frame.end;
    return frame;
  }

  /** The error for input that ends with only `available` of the needed bytes. */
  truncated(available: number): SequenceFileError {
    const reason = `the file ends ${available} bytes into ${this.awaited}; it was cut short, or a length is damaged`;
    return this.fault('TRUNCATED', reason);
  }

  private parseRun(bytes: Uint8Array): Run | undefined {
    const view = viewOf(bytes);
    const { sync } = this.options.header;
    const { maxRecordBytes } = this.options.limits;
    const { minLength } = this;
    const base = this.position;
    const available = Math.min(bytes.length, MAX_INT);
    let at = 0;
    let count = 0;
    while (
      at + RECORD_PREFIX <= available &&
      count < MAX_RUN_RECORDS &&
      at < (count < FEW_RECORDS ? MAX_FEW_BYTES : MAX_RUN_BYTES)
    ) {
      const length = view.getInt32(at);
      const keyLength = view.getInt32(at + 4);
      const keyStart = at + RECORD_PREFIX;
      if (
        length >= minLength &&
        keyLength >= 0 &&
        keyLength <= length &&
        length <= maxRecordBytes &&
        length <= available - keyStart
      ) {
        at = keyStart + length;
        keyBounds[2 * count] = keyStart;
        keyBounds[2 * count + 1] = valueBounds[2 * count] = keyStart + keyLength;
        valueBounds[2 * count + 1] = at;
        count++;
      } else if (length === SYNC_ESCAPE && sync && base + at < this.stopAt && matchesAt(bytes, at + 4, sync)) {
        at += MARKER_LENGTH;
      } else {
        break;
      }
    }
    if (count > 0) {
      this.position = base + valueBounds[2 * count - 1];
      const keys = { bytes, bounds: keyBounds.slice(0, 2 * count) };
      const values = { bytes, bounds: valueBounds.slice(0, 2 * count) };
      return { kind: 'run', start: this.frameStart, end: this.position, base, keys, values, view };
    }
    this.position += at;
    if (at === 0) this.explainRecord(bytes, view);
    return undefined;
  }

  /** Works out why no record starts at `position`. */
  private explainRecord(bytes: Uint8Array, view: DataView): void {
    if (!this.has(bytes, RECORD_PREFIX, 'a record')) return;
    const length = view.getInt32(0);
    const keyLength = view.getInt32(4);
    if (length === SYNC_ESCAPE && this.options.header.sync) {
      this.checkMarker(bytes);
    } else if (length < 0 || keyLength < 0 || keyLength > length) {
      throw this.fault('BAD_LENGTH', `a record declares the length ${length} with a key length of ${keyLength}`);
    } else if (length === 0) {
      if (this.options.header.compression !== 'none' || !this.options.allowEmpty()) throw this.zeroFilled();
      this.minLength = 0;
    } else {
      this.checkLength(length, RECORD_PREFIX, 'a record');
      this.has(bytes, RECORD_PREFIX + length, `a record of ${RECORD_PREFIX + length}`);
    }
  }

  private parseBlock(bytes: Uint8Array): Block | undefined {
    if (!this.has(bytes, 4, 'a block')) return undefined;
    const input = new ByteReader(bytes);
    const first = input.readInt();
    if (first === 0) throw this.zeroFilled();
    if (first !== SYNC_ESCAPE) throw this.fault('BAD_SYNC', 'a block does not start with the sync marker');
    if (!this.checkMarker(bytes)) return undefined;
    input.position = MARKER_LENGTH;
    const count = this.readBlockLength(input);
    if (count === undefined) return undefined;
    const bounds = new Int32Array(8);
    for (let i = 0; i < 8; i += 2) {
      const length = this.readBlockLength(input);
      if (length === undefined) return undefined;
      // The two buffers of lengths are never empty. A codec may make nothing of empty keys or values.
      if (length === 0 && i % 4 === 0) throw this.zeroFilled();
      this.checkLength(length, input.position, 'a block');
      if (!this.has(bytes, input.position + length, 'a block')) return undefined;
      bounds[i] = input.skip(length);
      bounds[i + 1] = input.position;
    }
    const start = this.position;
    this.position += input.position;
    return { kind: 'block', start, end: this.position, count, buffers: { bytes, bounds } };
  }

  private readBlockLength(input: ByteReader): number | undefined {
    const { bytes, position } = input;
    if (!this.has(bytes, position + 1, 'a block')) return undefined;
    if (!this.has(bytes, position + vintLength(input.view.getInt8(position)), 'a block')) return undefined;
    const length = Number(input.readVLongCompact());
    if (length < 0 || length > MAX_INT) throw this.fault('BAD_LENGTH', `a block declares the length ${length}`);
    return length;
  }

  /** Whether a marker that belongs to this range is at `position`. */
  private checkMarker(bytes: Uint8Array): boolean {
    if (!this.has(bytes, MARKER_LENGTH, 'a sync marker')) return false;
    if (!matchesAt(bytes, 4, this.options.header.sync ?? [])) {
      throw this.fault('BAD_SYNC', "a sync marker differs from the header's");
    }
    this.stopped = this.position >= this.stopAt;
    return !this.stopped;
  }

  /** Refuses a length before anything is read or allocated for it. `before` bytes of the frame precede what it counts. */
  private checkLength(length: number, before: number, what: string): void {
    const { size = Infinity, limits } = this.options;
    const left = size - this.position - before;
    const total = what === 'a block' ? before + length : length;
    if (total <= limits.maxRecordBytes && before + length <= MAX_INT) return;
    if (length > left)
      throw this.fault('BAD_LENGTH', `${what} declares the length ${length}, but only ${left} bytes follow`);
    throw limitExceeded(`${what} of ${total} bytes`, 'maxRecordBytes', limits.maxRecordBytes, this.position);
  }

  private has(bytes: Uint8Array, count: number, what: string): boolean {
    if (bytes.length >= count) return true;
    this.needed = count;
    this.awaited = what;
    const left = (this.options.size ?? Infinity) - this.position;
    if (count > left) throw this.truncated(left);
    return false;
  }

  private zeroFilled(): SequenceFileError {
    return this.fault('ZERO_FILLED', 'zero bytes stand where records should be, as after a crash during a write');
  }

  private fault(code: ErrorCode, reason: string): SequenceFileError {
    return new SequenceFileError(code, reason, { offset: this.position });
  }
}
