import { type RawBatch, SequenceFileReader } from '../../index.js';
import { type Anchor, type DamageRow, isBefore } from '../model.js';

const FIRST_STEP = 128 * 1024;

/** One record that has been read. */
export interface Place {
  batch: RawBatch;
  index: number;
  anchor: Anchor;
}

/** A batch, which knows the anchors of its records. */
export class Stretch {
  constructor(
    readonly batch: RawBatch,
    /** In a BLOCK file, how many records of the block precede it. */
    private readonly skipped: number | undefined,
  ) {}

  place(index: number): Place {
    const { batch, skipped } = this;
    return {
      batch,
      index,
      anchor: { offset: batch.offsetOf(index), index: skipped === undefined ? 0 : skipped + index },
    };
  }

  places(start: number, end: number): Place[] {
    const first = Math.max(start, 0);
    return Array.from({ length: Math.min(end, this.batch.count) - first }, (_, i) => this.place(first + i));
  }

  /** So many records before `anchor` and from it on, if it and they are all here. */
  around(anchor: Anchor, before: number, after: number): Place[] | undefined {
    const at = this.countBefore(anchor);
    if (at < before || at + Math.max(after, 1) > this.batch.count) return undefined;
    return isBefore(anchor, this.place(0).anchor) ? undefined : this.places(at - before, at + after);
  }

  countBefore(anchor: Anchor): number {
    let [low, high] = [0, this.batch.count];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (isBefore(this.place(middle).anchor, anchor)) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

/** Moves through one file from any place. Each walk has a reader of its own, so walks may overlap. */
export class Walker {
  /** One jump asks for the same block several times: to find it, for the rows on either side, and for the detail. */
  private recent: Stretch | undefined;

  constructor(
    readonly source: Blob | string,
    private readonly isBlock: boolean,
  ) {}

  /** Records and damage in file order: all of them, or from a record's offset, or from the first marker in a range. */
  async *steps(from?: number | { start: number; end: number }): AsyncGenerator<Stretch | DamageRow> {
    const damage: DamageRow[] = [];
    const reader = await SequenceFileReader.open(this.source, {
      onDamage: ({ start, end, error }) =>
        void damage.push({ kind: 'damage', offset: start, end, reason: error.reason }),
      split: typeof from === 'object' ? from : undefined,
    });
    try {
      if (typeof from === 'number') await reader.seek(from);
      let previous: RawBatch | undefined;
      let skipped = 0;
      let isSound = true;
      for await (const batch of reader.rawBatches()) {
        isSound &&= damage.length === 0;
        while (damage.length > 0 && damage[0].offset <= batch.offsetOf(0)) yield damage.shift() as DamageRow;
        // A block with damage in it comes in several batches.
        skipped = previous?.offsetOf(0) === batch.offsetOf(0) ? skipped + previous.count : 0;
        previous = batch;
        const stretch = new Stretch(batch, this.isBlock ? skipped : undefined);
        if (isSound) this.recent = stretch;
        yield stretch;
      }
      yield* damage;
    } finally {
      await reader.close();
    }
  }

  /** Up to `count` entries, from the record at `from` on, or from the start. */
  async forward(from: Anchor | undefined, count: number): Promise<(Place | DamageRow)[]> {
    const known = from && this.recent?.around(from, 0, count);
    if (known) return known;
    const found: (Place | DamageRow)[] = [];
    for await (const step of this.steps(from?.offset)) {
      if (step instanceof Stretch) {
        const start = from ? step.countBefore(from) : 0;
        found.push(...step.places(start, start + count - found.length));
      } else {
        found.push(step);
      }
      if (found.length >= count) break;
    }
    return found;
  }

  /** At least `count` records that come before `to`, if there are so many, with any damage. A file reads only forwards, so this takes splits further and further back. */
  async backward(to: Anchor, count: number): Promise<(Place | DamageRow)[]> {
    const known = this.recent?.around(to, count, 0);
    if (known) return known;
    let found: (Place | DamageRow)[] = [];
    const records = (entries: typeof found) => entries.filter((entry) => 'anchor' in entry).length;
    let end = to.offset + (to.index > 0 ? 1 : 0);
    for (let length = FIRST_STEP; records(found) < count && end > 0; length *= 2) {
      const start = Math.max(end - length, 0);
      let earlier: (Place | DamageRow)[] = [];
      for await (const step of this.steps({ start, end })) {
        const before = step instanceof Stretch ? step.countBefore(to) : Number(step.offset < to.offset);
        if (before > 0)
          earlier = earlier
            .concat(step instanceof Stretch ? step.places(before - count, before) : step)
            .slice(-2 * count);
        if (before < (step instanceof Stretch ? step.batch.count : 1)) break;
      }
      found = [...earlier, ...found];
      end = start;
    }
    return found;
  }
}
