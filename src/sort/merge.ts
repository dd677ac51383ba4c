import { compareWords } from '../bytes/arrays.js';
import { ByteWriter } from '../bytes/byte-writer.js';
import type { KeyOrder } from './order.js';
import { SEGMENT_BUFFER_BYTES, SegmentReader, SegmentWriter } from './segment.js';
import type { Extent, SpillStore } from './store.js';

const PREFIX_BYTES = 12;
const AFTER_ALL = 2 ** 48;

/** What the order needs of one key. */
class Rank {
  readonly bytes = new ByteWriter();
  /** The first six bytes and the next six, which settle most comparisons. */
  high = 0;
  low = 0;
  decoded: unknown;
}

/** Rounding cannot change the sign, and one sum spares a branch that is hard to predict. */
function comparePrefixes(a: Rank, b: Rank): number {
  return (a.high - b.high) * 2 ** 48 + (a.low - b.low);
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
  private readonly heads: Head[];
  /** A tournament over the heads: the winner, and then the loser of each match. */
  private readonly tree: Head[];
  private previous = new Rank();

  constructor(
    segments: readonly Extent[],
    private readonly order: KeyOrder,
    store: SpillStore,
  ) {
    this.heads = segments.map((segment, age) => ({ reader: new SegmentReader(store, segment), age, rank: new Rank() }));
    this.tree = [...this.heads];
    for (const head of this.heads) this.load(head);
    if (segments.length > 0) this.crown(this.play(1));
  }

  get bytesRead(): number {
    return this.heads.reduce((sum, { reader }) => sum + reader.bytesRead, 0);
  }

  /** Moves to the next group, and returns whether there is one with an equal key. */
  advance(): boolean {
    const { tree, previous: spare } = this;
    let head = tree[0];
    this.previous = head.rank;
    head.rank = spare;
    this.load(head);
    for (let match = (tree.length + head.age) >> 1; match > 0; match >>= 1) {
      const rival = tree[match];
      if (!this.precedes(rival, head)) continue;
      tree[match] = head;
      head = rival;
    }
    this.crown(head);
    return comparePrefixes(head.rank, this.previous) === 0 && !this.compareRest(head.rank, this.previous);
  }

  /** Plays a match and those that lead to it, and returns the winner. */
  private play(match: number): Head {
    if (match >= this.heads.length) return this.heads[match - this.heads.length];
    const [a, b] = [this.play(2 * match), this.play(2 * match + 1)];
    const [winner, loser] = this.precedes(a, b) ? [a, b] : [b, a];
    this.tree[match] = loser;
    return winner;
  }

  private crown(head: Head): void {
    this.tree[0] = head;
    this.current = head.rank.high === AFTER_ALL ? undefined : head.reader;
  }

  private load({ reader, rank, age }: Head): void {
    const { order } = this;
    if (!reader.advance()) {
      rank.high = AFTER_ALL;
      rank.low = age;
    } else if (order.kind === 'comparator') {
      rank.decoded = order.read(reader.key());
    } else {
      const { bytes } = rank;
      bytes.length = 0;
      order.sortKey(reader.key(), bytes);
      // Zeros after the key fill up its prefix.
      bytes.reserve(PREFIX_BYTES);
      const { view, length } = bytes;
      view.setFloat64(length, 0);
      view.setInt32(length + 8, 0);
      rank.high = view.getUint32(0) * 2 ** 16 + view.getUint16(4);
      rank.low = view.getUint16(6) * 2 ** 32 + view.getUint32(8);
    }
  }

  private precedes(a: Head, b: Head): boolean {
    const difference = comparePrefixes(a.rank, b.rank);
    return difference === 0 ? (this.compareRest(a.rank, b.rank) || this.breakTie(a, b)) < 0 : difference < 0;
  }

  private breakTie({ reader: x, age }: Head, { reader: y, age: otherAge }: Head): number {
    const { order } = this;
    if (order.kind === 'bytes' || !order.tiesByBytes) return age - otherAge;
    return compareWords(x.input.view, x.keyStart, x.keyEnd, y.input.view, y.keyStart, y.keyEnd) || age - otherAge;
  }

  private compareRest(a: Rank, b: Rank): number {
    const { order } = this;
    if (order.kind === 'comparator') return order.compare(a.decoded, b.decoded);
    return compareWords(a.bytes.view, 0, a.bytes.length, b.bytes.view, 0, b.bytes.length);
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
      for (; merger.current; merger.advance()) {
        const { input, groupStart, groupEnd } = merger.current;
        writer.copyGroup(input, groupStart, groupEnd);
      }
      merged.push(writer.end() as Extent);
      next += width;
    }
    remaining = [...merged, ...remaining.slice(next)];
  }
  return new Merger(remaining, order, store);
}
