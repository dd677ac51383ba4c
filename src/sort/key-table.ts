import { doubled } from '../bytes/arrays.js';
import { ByteWriter } from '../bytes/byte-writer.js';

// A slot is an id and three words. They hold a short key whole, with its length in the last byte, so that finding it
// touches nothing else. For any other key they hold its hash, its partition and LONG.
const SLOT = 4;
const MAX_SHORT = 11;
const LONG = -1;
// Random, so that no input makes every key collide. Results do not depend on it.
const SEED = (Math.random() * 2 ** 30) | 0;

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
    const end = output.length;
    // Zeros after the key let it be read in whole words.
    output.reserve(16);
    const { view } = output;
    view.setFloat64(end, 0);
    view.setInt32(end + 8, 0);
    const isShort = end - start <= MAX_SHORT && partition === 0;
    const first = isShort ? view.getInt32(start, true) : hashWords(view, start, end);
    const second = isShort ? view.getInt32(start + 4, true) : partition;
    const third = isShort ? view.getInt32(start + 8, true) | ((end - start) << 24) : LONG;
    const mask = slots.length - SLOT;
    let slot = mix(first, second, third) & mask;
    for (; slots[slot] !== 0; slot = (slot + SLOT) & mask) {
      if (!holds(slots, slot, first, second, third)) continue;
      if (!isShort && !this.matches(slots[slot] - 1, start, end)) continue;
      output.length = start;
      return slots[slot] - 1;
    }
    this.occupy(slot, first, second, third);
    return this.append(partition);
  }

  /** The id of a short ASCII Text in partition 0, found without writing it, or -1 if only `intern` can tell. */
  findText(text: string): number {
    const { length } = text;
    if (length >= MAX_SHORT) return -1;
    let first = length;
    let second = 0;
    let third = (length + 1) << 24;
    let bits = 0;
    // Masks pick each byte's word, because branches on a length would often be mispredicted.
    for (let i = 1; i <= length; i++) {
      const code = text.charCodeAt(i - 1);
      const shifted = code << (8 * i);
      bits |= code;
      first |= shifted & ((i - 4) >> 31);
      second |= shifted & (((i ^ 4) - 4) >> 31);
      third |= shifted & ((7 - i) >> 31);
    }
    if (bits >= 0x80) return -1;
    const { slots } = this;
    const mask = slots.length - SLOT;
    let slot = mix(first, second, third) & mask;
    while (slots[slot] !== 0 && !holds(slots, slot, first, second, third)) slot = (slot + SLOT) & mask;
    return slots[slot] - 1;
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

  clear(): void {
    this.count = this.output.length = 0;
    this.slots.fill(0);
  }

  private matches(id: number, start: number, end: number): boolean {
    const { view } = this.output;
    const shift = this.offsets[id] - start;
    if (this.offsets[id + 1] !== end + shift) return false;
    let at = start;
    for (; at + 4 <= end; at += 4) if (view.getInt32(at, true) !== view.getInt32(at + shift, true)) return false;
    return at === end || (view.getInt32(at, true) ^ view.getInt32(at + shift, true)) << (8 * (4 - end + at)) === 0;
  }

  private occupy(slot: number, first: number, second: number, third: number): void {
    const old = this.slots;
    old[slot] = this.count + 1;
    old[slot + 1] = first;
    old[slot + 2] = second;
    old[slot + 3] = third;
    if (2 * SLOT * this.count <= old.length) return;
    const slots = new Int32Array(2 * old.length);
    const mask = slots.length - SLOT;
    for (let from = 0; from < old.length; from += SLOT) {
      if (old[from] === 0) continue;
      let to = mix(old[from + 1], old[from + 2], old[from + 3]) & mask;
      while (slots[to] !== 0) to = (to + SLOT) & mask;
      for (let field = 0; field < SLOT; field++) slots[to + field] = old[from + field];
    }
    this.slots = slots;
  }
}

function holds(slots: Int32Array, slot: number, first: number, second: number, third: number): boolean {
  return ((slots[slot + 1] ^ first) | (slots[slot + 2] ^ second) | (slots[slot + 3] ^ third)) === 0;
}

function stir(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, 0x9e3779b1);
  return product ^ (product >>> 15);
}

function mix(first: number, second: number, third: number): number {
  return stir(stir(stir(stir(SEED, first), second), third), 0);
}

function hashWords(view: DataView, start: number, end: number): number {
  let hash = SEED ^ (end - start);
  for (let at = start; at < end; at += 4) hash = stir(hash, view.getInt32(at, true));
  return hash;
}
