import { doubled } from '../bytes/arrays.js';
import { ByteWriter } from '../bytes/byte-writer.js';

const SLOT = 4;
const [HASH, ID, START, LENGTH] = [0, 1, 2, 3];
// Random, so that no input makes every key collide. Results do not depend on it.
const SEED = (Math.random() * 2 ** 32) | 0;

/** Numbers serialized keys in order of arrival. A key that repeats is stored and sorted only once. */
export class KeyTable {
  /** Write a key here, then call `intern` or `append`. */
  readonly output = new ByteWriter(4096);
  count = 0;
  /** Key `id` runs from `offsets[id]` to `offsets[id + 1]`. */
  offsets = new Int32Array(256);
  partitions = new Int32Array(256);
  private slots = new Int32Array(512 * SLOT);

  /** The id of the key just written, which is dropped if the table has it already for this partition. */
  intern(partition: number): number {
    const { output, slots } = this;
    const start = this.offsets[this.count];
    const length = output.length - start;
    // Zeros after the key let the hash take whole words.
    output.reserve(4);
    const { view } = output;
    view.setInt32(start + length, 0);
    let hash = SEED ^ length;
    for (let at = start; at < start + length; at += 4) {
      hash = Math.imul(hash ^ view.getInt32(at, true), 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    // Adding the partition last makes equal bytes with equal hashes mean equal partitions.
    hash = (Math.imul(hash, 0x85ebca6b) + Math.imul(partition, 0x9e3779b1)) | 0;
    const mask = slots.length - SLOT;
    let slot = (hash >>> 4) & mask;
    for (; slots[slot + ID] !== 0; slot = (slot + SLOT) & mask) {
      if (
        slots[slot + HASH] === hash &&
        slots[slot + LENGTH] === length &&
        same(view, slots[slot + START], start, length)
      ) {
        output.length = start;
        return slots[slot + ID] - 1;
      }
    }
    slots[slot + HASH] = hash;
    slots[slot + ID] = this.count + 1;
    slots[slot + START] = start;
    slots[slot + LENGTH] = length;
    if (2 * SLOT * this.count > slots.length) this.rehash();
    return this.append(partition);
  }

  /** Gives the key just written a new id. */
  append(partition: number): number {
    if (this.count + 1 === this.offsets.length) {
      this.offsets = doubled(this.offsets);
      this.partitions = doubled(this.partitions);
    }
    this.partitions[this.count] = partition;
    this.offsets[this.count + 1] = this.output.length;
    return this.count++;
  }

  private rehash(): void {
    const old = this.slots;
    const slots = new Int32Array(2 * old.length);
    const mask = slots.length - SLOT;
    for (let from = 0; from < old.length; from += SLOT) {
      if (old[from + ID] === 0) continue;
      let slot = (old[from + HASH] >>> 4) & mask;
      while (slots[slot + ID] !== 0) slot = (slot + SLOT) & mask;
      for (let field = 0; field < SLOT; field++) slots[slot + field] = old[from + field];
    }
    this.slots = slots;
  }
}

/** Reads up to three bytes past each range. */
function same(view: DataView, a: number, b: number, length: number): boolean {
  let i = 0;
  for (; i + 4 <= length; i += 4) if (view.getInt32(a + i, true) !== view.getInt32(b + i, true)) return false;
  return i === length || (view.getInt32(a + i, true) ^ view.getInt32(b + i, true)) << (8 * (4 - length + i)) === 0;
}
