import { doubled } from './arrays.js';
import { ByteWriter } from './byte-writer.js';

const MAX_KEPT_BYTES = 16 * 2 ** 20;

/** Byte strings in one buffer. Entry `i` runs from `bounds[2 * i]` to `bounds[2 * i + 1]`. Columns may share `bounds`. */
export interface Column {
  readonly bytes: Uint8Array;
  readonly bounds: Int32Array;
}

export function entryCount(column: Column): number {
  return column.bounds.length / 2;
}

/** A view of one entry. */
export function entryOf({ bytes, bounds }: Column, index: number): Uint8Array {
  return bytes.subarray(bounds[2 * index], bounds[2 * index + 1]);
}

/** A view of the entries from `start` up to `end`. */
export function sliceColumn({ bytes, bounds }: Column, start: number, end = bounds.length / 2): Column {
  return { bytes, bounds: bounds.subarray(2 * start, 2 * end) };
}

/** Builds a column: write an entry, then call `endEntry`. */
export class ColumnWriter {
  readonly output: ByteWriter;
  count = 0;
  private bounds = new Int32Array(16);
  private entryStart = 0;

  constructor(capacity?: number) {
    this.output = new ByteWriter(capacity);
  }

  /** Ends an entry at `end`, where the next one begins. */
  endEntry(end = this.output.length): void {
    const at = 2 * this.count++;
    if (at === this.bounds.length) this.bounds = doubled(this.bounds);
    this.bounds[at] = this.entryStart;
    this.bounds[at + 1] = this.entryStart = end;
  }

  /** A view of the finished entries, valid until the next write. */
  written(): Column {
    return { bytes: this.output.bytes.subarray(0, this.entryStart), bounds: this.bounds.subarray(0, 2 * this.count) };
  }

  /** Hands over the finished entries and empties the writer, which keeps its memory unless that has grown large. */
  take(copy = (bytes: Uint8Array): Uint8Array => new Uint8Array(bytes)): Column {
    const { bytes, bounds } = this.written();
    const isKept = this.output.bytes.length <= MAX_KEPT_BYTES;
    this.clear();
    return { bytes: isKept ? copy(bytes) : bytes, bounds: bounds.slice() };
  }

  clear(): void {
    this.output.length = this.count = this.entryStart = 0;
    if (this.output.bytes.length > MAX_KEPT_BYTES) this.output.take();
  }
}
