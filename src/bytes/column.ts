import { ByteWriter } from './byte-writer.js';

/** Byte strings in one buffer. Entry `i` runs from `bounds[2 * i]` to `bounds[2 * i + 1]`. */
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

  endEntry(): void {
    const at = 2 * this.count++;
    if (at === this.bounds.length) {
      const grown = new Int32Array(4 * at);
      grown.set(this.bounds);
      this.bounds = grown;
    }
    this.bounds[at] = this.entryStart;
    this.bounds[at + 1] = this.entryStart = this.output.length;
  }

  /** Hands over the finished entries, and starts again in new memory. */
  take(capacity?: number): Column {
    this.output.length = this.entryStart;
    const column = { bytes: this.output.take(capacity), bounds: this.bounds.slice(0, 2 * this.count) };
    this.count = 0;
    this.entryStart = 0;
    return column;
  }
}
