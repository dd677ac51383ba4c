// A segment is a sorted series of groups: i32 size of the rest, i32 number of values, then the key and each value
// after a VInt length. A key with many values has several groups, so a group always fits in memory.

import { NO_BYTES } from '../bytes/arrays.js';
import { ByteReader } from '../bytes/byte-reader.js';
import { ByteWriter } from '../bytes/byte-writer.js';
import type { Extent, SpillStore } from './store.js';
import type { HeldValues } from './value-list.js';

export const SEGMENT_BUFFER_BYTES = 128 * 1024;
const GROUP_BYTES = 16 * 1024;

export class SegmentWriter {
  private readonly output = new ByteWriter(SEGMENT_BUFFER_BYTES + 2 * GROUP_BYTES);
  private written: Extent | undefined;

  constructor(private readonly store: SpillStore) {}

  /** Writes a key, with the values that are selected. */
  write(key: ByteReader, values: HeldValues): void {
    const { output } = this;
    while (values.left > 0) {
      const start = output.advance(8);
      const before = values.left;
      output.writeVInt(key.remaining);
      output.copy(key, key.position, key.end);
      for (
        const full = output.length + Math.max(GROUP_BYTES, key.remaining);
        values.left > 0 && output.length < full;
      ) {
        const value = values.next();
        output.writeVInt(value.remaining);
        output.copy(value, value.position, value.end);
      }
      output.view.setInt32(start, output.length - start - 4);
      output.view.setInt32(start + 4, before - values.left);
      if (output.length >= SEGMENT_BUFFER_BYTES) this.flush();
    }
  }

  copyGroup(reader: SegmentReader): void {
    this.output.copy(reader.input, reader.groupStart, reader.groupEnd);
    if (this.output.length >= SEGMENT_BUFFER_BYTES) this.flush();
  }

  /** Ends the segment, and gives nothing if it is empty. The next write begins another. */
  end(): Extent | undefined {
    if (this.output.length > 0) this.flush();
    const { written } = this;
    this.written = undefined;
    return written;
  }

  private flush(): void {
    const extent = this.store.write(this.output.written());
    this.written = this.written ? { ...this.written, length: this.written.length + extent.length } : extent;
    this.output.length = 0;
  }
}

/** Steps through a segment's groups. What it has read is never overwritten. */
export class SegmentReader {
  input = new ByteReader(NO_BYTES);
  groupStart = 0;
  groupEnd = 0;
  keyStart = 0;
  keyEnd = 0;
  /** The values of this group that have not been read. */
  valuesLeft = 0;
  private nextValue = 0;
  /** Where `input` begins within the segment. */
  private base = 0;

  constructor(
    private readonly store: SpillStore,
    private readonly segment: Extent,
  ) {}

  get bytesRead(): number {
    return this.base + this.groupEnd;
  }

  /** Moves to the next group, and returns false at the end. */
  advance(): boolean {
    if (this.bytesRead >= this.segment.length) return false;
    this.groupStart = this.groupEnd;
    this.require(4);
    const size = 4 + this.input.view.getInt32(this.groupStart);
    this.require(size);
    const { input } = this;
    input.position = this.groupStart + 4;
    input.end = this.groupEnd = this.groupStart + size;
    this.valuesLeft = input.readInt();
    this.keyStart = input.skip(input.readVInt());
    this.keyEnd = this.nextValue = input.position;
    return true;
  }

  /** The cursor, over the group's key. */
  key(): ByteReader {
    const { input } = this;
    input.position = this.keyStart;
    input.end = this.keyEnd;
    return input;
  }

  /** The cursor, over the group's next value. */
  value(): ByteReader {
    const { input } = this;
    input.position = this.nextValue;
    input.end = this.groupEnd;
    const length = input.readVInt();
    input.end = this.nextValue = input.position + length;
    this.valuesLeft--;
    return input;
  }

  private require(count: number): void {
    if (this.groupStart + count <= this.input.bytes.length) return;
    const { file, offset, length } = this.segment;
    this.base += this.groupStart;
    this.groupStart = 0;
    const size = Math.min(Math.max(count + 4, SEGMENT_BUFFER_BYTES), length - this.base);
    this.input = new ByteReader(this.store.read({ file, offset: offset + this.base, length: size }));
  }
}
