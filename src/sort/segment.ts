// A segment is a sorted series of groups. A group is three i32 (its size, its key's size and its number of values), the
// key, and each value after a VInt length. The number 0 stands for one value with no length before it. A key with many
// values has several groups, so a group always fits in memory.

import { NO_BYTES } from '../bytes/arrays.js';
import { ByteReader } from '../bytes/byte-reader.js';
import { ByteWriter } from '../bytes/byte-writer.js';
import type { Extent, SpillStore } from './store.js';
import type { HeldValues } from './value-list.js';

export const SEGMENT_BUFFER_BYTES = 128 * 1024;
const GROUP_BYTES = 16 * 1024;
export const GROUP_HEADER = 12;

/** Completes the group at `start`, whose key and values follow the room for its header. */
export function endGroup({ view, length }: ByteWriter, start: number, keySize: number, values = 0): void {
  view.setInt32(start, length - start);
  view.setInt32(start + 4, keySize);
  view.setInt32(start + 8, values);
}

/** Makes a cursor cover the key of the group at `start`. */
export function selectKey(input: ByteReader, start: number): ByteReader {
  return input.select(start + GROUP_HEADER, start + GROUP_HEADER + input.view.getInt32(start + 4));
}

export class SegmentWriter {
  private readonly output = new ByteWriter(SEGMENT_BUFFER_BYTES + 2 * GROUP_BYTES);
  private written: Extent | undefined;

  constructor(private readonly store: SpillStore) {}

  /** Writes a key, with the values that are selected. */
  write(key: ByteReader, values: HeldValues): void {
    const { output } = this;
    while (values.left > 0) {
      const start = output.advance(GROUP_HEADER);
      const before = values.left;
      output.copy(key, key.position, key.end);
      for (
        const full = output.length + Math.max(GROUP_BYTES, key.remaining);
        values.left > 0 && output.length < full;
      ) {
        const value = values.next();
        output.writeVInt(value.remaining);
        output.copy(value, value.position, value.end);
      }
      endGroup(output, start, key.remaining, before - values.left);
      if (output.length >= SEGMENT_BUFFER_BYTES) this.flush();
    }
  }

  copyGroup(input: ByteReader, start: number, end: number): void {
    this.output.copy(input, start, end);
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
  private keyInput = this.input;
  groupStart = 0;
  groupEnd = 0;
  keyStart = 0;
  keyEnd = 0;
  /** The values of this group that have not been read. */
  valuesLeft = 0;
  private nextValue = 0;
  private hasLengths = false;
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
    const size = this.input.view.getInt32(this.groupStart);
    this.require(size);
    const { groupStart } = this;
    const { view } = this.input;
    const count = view.getInt32(groupStart + 8);
    this.groupEnd = groupStart + size;
    this.keyStart = groupStart + GROUP_HEADER;
    this.keyEnd = this.nextValue = this.keyStart + view.getInt32(groupStart + 4);
    this.hasLengths = count > 0;
    this.valuesLeft = Math.max(count, 1);
    return true;
  }

  /** A cursor over the group's key. */
  key(): ByteReader {
    return this.keyInput.select(this.keyStart, this.keyEnd);
  }

  /** A cursor over the group's next value. */
  value(): ByteReader {
    const input = this.input.select(this.nextValue, this.groupEnd);
    if (this.hasLengths) {
      const length = input.readVInt();
      input.end = this.nextValue = input.position + length;
    }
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
    this.keyInput = new ByteReader(this.input.bytes);
  }
}
