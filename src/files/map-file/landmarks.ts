import type { RawBatch } from '../../format/batch.js';
import type { KeyOrder } from '../../sort/order.js';
import { type HeldKey, KeyList } from './held-key.js';

const STEP = 7;
const OBJECT_BYTES = 2048;

/** A finer index of the records after one entry, noted when they are first read, so that later reads are short. */
export class Landmarks {
  private readonly keys: KeyList;
  /** For each key, the offset of its record, and the offset after the next key's record. */
  private readonly bounds: number[] = [];

  constructor(batch: RawBatch, order: KeyOrder) {
    this.keys = new KeyList(order);
    for (let i = 0; i < batch.count; i += STEP) {
      this.keys.add(batch.key(i));
      this.bounds.push(batch.offsetOf(i), batch.endOf(Math.min(i + STEP, batch.count - 1)));
    }
    this.keys.finish();
  }

  /** About the memory that a batch's landmarks take. */
  static sizeFor({ keys: { bounds }, count }: RawBatch): number {
    let size = OBJECT_BYTES;
    for (let i = 0; i < count; i += STEP) size += 32 + 3 * (bounds[2 * i + 1] - bounds[2 * i]);
    return size;
  }

  /** Where to read for a key that is greater than the first. */
  rangeFor(key: HeldKey): { start: number; end: number } {
    const at = 2 * Math.max(this.keys.countBefore(key) - 1, 0);
    return { start: this.bounds[at], end: this.bounds[at + 1] };
  }
}
