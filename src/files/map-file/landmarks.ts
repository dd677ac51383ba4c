import type { RawBatch } from '../../format/batch.js';
import type { KeyOrder } from '../../sort/order.js';
import type { BlockCache } from './block-cache.js';
import { type HeldKey, KeyList } from './held-key.js';

const STEP = 4;
// The offsets and bounds of a key, and the room that its arrays keep for growing.
const KEY_OVERHEAD = 48;

/** A finer index of the records after each entry, noted when they are first read, so that later reads are short. */
export class Landmarks {
  private readonly keys: KeyList;
  /** For each key, the offset of its record, and the offset after the next key's record. */
  private readonly offsets: number[] = [];
  /** For each entry, where its keys start and end. */
  private readonly spans: Int32Array;

  constructor(
    entries: number,
    order: KeyOrder,
    private readonly cache: BlockCache,
  ) {
    this.keys = new KeyList(order);
    this.spans = new Int32Array(2 * entries);
  }

  /** Notes the first records after an entry, if the cache has room. */
  note(entry: number, batch: RawBatch): void {
    const { keys, offsets, spans } = this;
    if (spans[2 * entry + 1] > 0) return;
    let size = 0;
    for (let i = 0; i < batch.count; i += STEP) size += KEY_OVERHEAD + 3 * batch.key(i).remaining;
    if (!this.cache.reserve(size)) return;
    spans[2 * entry] = keys.count;
    for (let i = 0; i < batch.count; i += STEP) {
      keys.add(batch.key(i));
      offsets.push(batch.offsetOf(i), batch.endOf(Math.min(i + STEP, batch.count - 1)));
    }
    spans[2 * entry + 1] = keys.count;
  }

  /** Where to read for a key that is greater than the entry's, if that has been noted. */
  rangeFor(entry: number, key: HeldKey): { start: number; end: number } | undefined {
    if (entry < 0 || this.spans[2 * entry + 1] === 0) return undefined;
    const at = 2 * (this.keys.countBefore(key, this.spans[2 * entry] + 1, this.spans[2 * entry + 1]) - 1);
    return { start: this.offsets[at], end: this.offsets[at + 1] };
  }
}
