import { ByteReader } from '../bytes/byte-reader.js';
import { type Column, entryCount, entryOf, sliceColumn } from '../bytes/column.js';
import { locate, type SequenceFileError } from '../errors.js';
import type { Limits } from '../limits.js';
import type { AnyWritable, Writable } from '../writables/writable.js';
import { type Frame, RECORD_PREFIX, type Run } from './parser.js';

/** Where a batch's records came from. */
export interface BatchOrigin {
  readonly frame: Frame;
  /** How many of the frame's records precede the batch. */
  readonly skipped: number;
  readonly file: string | undefined;
  /** How many of the file's records precede the frame, if reading began at the first. */
  readonly recordsBefore: number | undefined;
  readonly limits: Limits;
}

/** Consecutive records, serialized and decompressed. Its bytes are never overwritten. */
export class RawBatch {
  readonly count: number;
  private readonly keyInput: ByteReader;
  private readonly valueInput: ByteReader;

  /** @internal */
  constructor(
    readonly keys: Column,
    /** Has no entries where only keys were asked for. */
    readonly values: Column,
    /** @internal */
    readonly origin: BatchOrigin,
  ) {
    this.count = entryCount(keys);
    const view = origin.frame.kind === 'run' && origin.frame.keys.bytes === keys.bytes ? origin.frame.view : undefined;
    this.keyInput = new ByteReader(keys.bytes, 0, 0, view);
    this.valueInput = new ByteReader(values.bytes, 0, 0, values.bytes === keys.bytes ? view : undefined);
    this.valueInput.limitTo(this.keyInput.limitTo(origin.limits));
  }

  keyBytes(index: number): Uint8Array {
    return entryOf(this.keys, index);
  }

  valueBytes(index: number): Uint8Array {
    return entryOf(this.values, index);
  }

  /** A cursor over one key. The next call moves the same cursor. */
  key(index: number): ByteReader {
    return select(this.keyInput, this.keys.bounds, index);
  }

  /** A cursor over one value. The next call moves the same cursor. */
  value(index: number): ByteReader {
    return select(this.valueInput, this.values.bounds, index);
  }

  readKey<K>(index: number, type: Writable<K, unknown>): K {
    const input = this.key(index);
    try {
      const key = type.read(input);
      input.expectEnd();
      return key;
    } catch (error) {
      throw this.explain(error, index, 'key', type);
    }
  }

  // The twin of readKey on purpose: the engine inlines `read` only where a call site sees few types.
  readValue<V>(index: number, type: Writable<V, unknown>): V {
    const input = this.value(index);
    try {
      const value = type.read(input);
      input.expectEnd();
      return value;
    } catch (error) {
      throw this.explain(error, index, 'value', type);
    }
  }

  /** @internal Runs `read` on one side of a record, all of which it must consume. */
  consume<T>(index: number, side: 'key' | 'value', type: AnyWritable, read: (input: ByteReader) => T): T {
    const input = side === 'key' ? this.key(index) : this.value(index);
    try {
      const result = read(input);
      input.expectEnd();
      return result;
    } catch (error) {
      throw this.explain(error, index, side, type);
    }
  }

  /** The file offset of a record, or of its block. */
  offsetOf(index: number): number {
    const { frame, skipped } = this.origin;
    return frame.kind === 'block' ? frame.start : recordOffset(frame, skipped + index);
  }

  /** The file offset after a record, or after its block. */
  endOf(index: number): number {
    const { frame, skipped } = this.origin;
    if (frame.kind === 'block') return frame.end;
    return skipped + index < 0 ? frame.start : frame.base + frame.values.bounds[2 * (skipped + index) + 1];
  }

  /** Whether a sync marker comes right before a record. */
  followsSync(index: number): boolean {
    const { frame, skipped } = this.origin;
    return frame.kind === 'block' ? skipped + index === 0 : this.offsetOf(index) !== this.endOf(index - 1);
  }

  /** The records from `start` up to `end`, sharing this batch's bytes. */
  slice(start: number, end = this.count): RawBatch {
    if (start === 0 && end >= this.count) return this;
    const origin = { ...this.origin, skipped: this.origin.skipped + start };
    return new RawBatch(sliceColumn(this.keys, start, end), sliceColumn(this.values, start, end), origin);
  }

  /** Names the file, the offset and the record in an error from decoding it. */
  explain(error: unknown, index: number, side: 'key' | 'value', type: AnyWritable): SequenceFileError {
    const { frame, skipped, file, recordsBefore } = this.origin;
    const number = (recordsBefore ?? 0) + skipped + index + 1;
    const inBlock = frame.kind === 'block' ? `record ${number} of this block` : 'this record';
    const record = recordsBefore === undefined ? inBlock : `record ${number}`;
    const subject = `cannot read the ${side} of ${record} as ${type.className}`;
    return locate(error, 'BAD_RECORD', { file, offset: this.offsetOf(index), subject });
  }
}

export function recordOffset(run: Run, index: number): number {
  return run.base + run.keys.bounds[2 * index] - RECORD_PREFIX;
}

function select(input: ByteReader, bounds: Int32Array, index: number): ByteReader {
  return input.select(bounds[2 * index], bounds[2 * index + 1]);
}
