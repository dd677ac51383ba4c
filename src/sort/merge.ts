import { compareRanges } from '../bytes/arrays.js';
import { ByteWriter } from '../bytes/byte-writer.js';
import type { KeyOrder } from './order.js';
import { SEGMENT_BUFFER_BYTES, SegmentReader, SegmentWriter } from './segment.js';
import type { Extent, SpillStore } from './store.js';

/** What the order needs of one key. */
class Rank {
  readonly bytes = new ByteWriter();
  /** The first four bytes, which settle most comparisons. */
  prefix = 0;
  decoded: unknown;
}

interface Head {
  readonly reader: SegmentReader;
  readonly age: number;
  rank: Rank;
}

/** Merges segments into one series of groups. Among equal keys, an earlier segment comes first. */
export class Merger {
  /** The reader that stands on the current group, or nothing at the end. */
  current: SegmentReader | undefined;
  private readonly readers: SegmentReader[];
  private readonly heap: Head[] = [];
  private previous = new Rank();

  constructor(
    segments: readonly Extent[],
    private readonly order: KeyOrder,
    store: SpillStore,
  ) {
    this.readers = segments.map((segment) => new SegmentReader(store, segment));
    for (const [age, reader] of this.readers.entries()) {
      const head = { reader, age, rank: new Rank() };
      if (this.load(head)) this.heap.push(head);
    }
    this.heap.sort((a, b) => this.compareHeads(a, b));
    this.current = this.heap[0]?.reader;
  }

  get bytesRead(): number {
    return this.readers.reduce((sum, reader) => sum + reader.bytesRead, 0);
  }

  /** Moves to the next group, and returns whether there is one with an equal key. */
  advance(): boolean {
    const { heap, previous: spare } = this;
    let head = heap[0];
    this.previous = head.rank;
    head.rank = spare;
    if (!this.load(head)) {
      head = heap.pop() as Head;
      if (heap.length === 0) {
        this.current = undefined;
        return false;
      }
    }
    let at = 0;
    for (let child = 1; child < heap.length; child = 2 * at + 1) {
      if (child + 1 < heap.length && this.compareHeads(heap[child + 1], heap[child]) < 0) child++;
      if (this.compareHeads(head, heap[child]) < 0) break;
      heap[at] = heap[child];
      at = child;
    }
    heap[at] = head;
    this.current = heap[0].reader;
    return !this.compareRanks(heap[0].rank, this.previous);
  }

  private load({ reader, rank }: Head): boolean {
    if (!reader.advance()) return false;
    const { order } = this;
    if (order.kind === 'comparator') {
      rank.decoded = order.read(reader.key());
      return true;
    }
    const { bytes } = rank;
    bytes.length = 0;
    order.sortKey(reader.key(), bytes);
    // Zeros after the key let comparisons take whole words.
    bytes.reserve(4);
    bytes.view.setInt32(bytes.length, 0);
    rank.prefix = bytes.view.getInt32(0) ^ 0x80000000;
    return true;
  }

  private compareHeads(a: Head, b: Head): number {
    const { order } = this;
    const difference = this.compareRanks(a.rank, b.rank);
    if (difference) return difference;
    if (order.kind === 'bytes' || !order.tiesByBytes) return a.age - b.age;
    const [x, y] = [a.reader, b.reader];
    return compareRanges(x.input.bytes, x.keyStart, x.keyEnd, y.input.bytes, y.keyStart, y.keyEnd) || a.age - b.age;
  }

  private compareRanks(a: Rank, b: Rank): number {
    const { order } = this;
    if (order.kind === 'comparator') return order.compare(a.decoded, b.decoded);
    if (a.prefix !== b.prefix) return a.prefix < b.prefix ? -1 : 1;
    const x = a.bytes;
    const y = b.bytes;
    const shared = Math.min(x.length, y.length);
    for (let at = 4; at < shared; at += 4) {
      const left = x.view.getUint32(at);
      const right = y.view.getUint32(at);
      if (left !== right) return left < right ? -1 : 1;
    }
    return x.length - y.length;
  }
}

/** Merges any number of segments within `budget` bytes, first merging neighbours on disk if there are too many. */
export function merge(segments: readonly Extent[], order: KeyOrder, store: SpillStore, budget: number): Merger {
  const width = Math.max(Math.floor(budget / (2 * SEGMENT_BUFFER_BYTES)), 4);
  let remaining = segments;
  while (remaining.length > width) {
    const merged: Extent[] = [];
    let next = 0;
    while (next < remaining.length && merged.length + remaining.length - next > width) {
      const writer = new SegmentWriter(store);
      const merger = new Merger(remaining.slice(next, next + width), order, store);
      for (; merger.current; merger.advance()) writer.copyGroup(merger.current);
      merged.push(writer.end() as Extent);
      next += width;
    }
    remaining = [...merged, ...remaining.slice(next)];
  }
  return new Merger(remaining, order, store);
}
