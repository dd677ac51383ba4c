import { doubled } from '../bytes/arrays.js';
import { ByteReader } from '../bytes/byte-reader.js';
import { ByteWriter } from '../bytes/byte-writer.js';
import { bucketize } from './buckets.js';

const MAX_REPEATED_BYTES = 8;
const MAX_REPEATS = 2 ** 30 - 1;

/**
 * Serialized values in order of arrival, each with the id of its key. Jobs that count or deduplicate emit one short
 * value over and over; while that lasts, a key has a single entry with a number of repeats.
 */
export class ValueList {
  /** Write a value here, then call `add`. */
  readonly output: ByteWriter;
  entries = 0;
  keyIds: Int32Array;
  repeats: Int32Array;
  /** Entry `i` runs from `offsets[i]` to `offsets[i + 1]`. */
  offsets: Int32Array;
  /** For each key, one more than its latest entry. */
  private latest = new Int32Array(256);
  /** The entries from here on all hold the same bytes. */
  private sameFrom = 0;

  /** `like` is an earlier list, whose size this one will probably reach. */
  constructor(like?: ValueList) {
    this.output = new ByteWriter((like?.output.length ?? 0) + 1024);
    this.keyIds = new Int32Array((like?.entries ?? 0) + 256);
    this.repeats = new Int32Array(this.keyIds.length);
    this.offsets = new Int32Array(this.keyIds.length);
  }

  add(keyId: number): void {
    const start = this.offsets[this.entries];
    if (!this.equalsLast(start)) {
      this.sameFrom = this.entries;
    } else if (this.repeat(keyId)) {
      this.output.length = start;
      return;
    }
    this.addEntry(keyId);
  }

  /** Adds the latest value again, if the key has an entry that can count it. */
  repeat(keyId: number): boolean {
    const entry = keyId < this.latest.length ? this.latest[keyId] - 1 : -1;
    if (entry < this.sameFrom || this.repeats[entry] === MAX_REPEATS) return false;
    this.repeats[entry]++;
    return true;
  }

  clear(): void {
    this.entries = this.sameFrom = this.output.length = 0;
    this.latest.fill(0);
  }

  /** Drops a value that was only partly written. */
  rewind(): void {
    this.output.length = this.offsets[this.entries];
  }

  private equalsLast(start: number): boolean {
    const { view, length: end } = this.output;
    const length = end - start;
    if (this.entries === 0 || length > MAX_REPEATED_BYTES || this.offsets[this.entries - 1] !== start - length)
      return false;
    if (length >= 4) {
      return (
        view.getInt32(start) === view.getInt32(start - length) && view.getInt32(end - 4) === view.getInt32(start - 4)
      );
    }
    for (let at = start; at < end; at++) if (view.getInt8(at) !== view.getInt8(at - length)) return false;
    return true;
  }

  private addEntry(keyId: number): void {
    if (this.entries + 1 === this.offsets.length) {
      this.offsets = doubled(this.offsets);
      this.keyIds = doubled(this.keyIds);
      this.repeats = doubled(this.repeats);
    }
    this.keyIds[this.entries] = keyId;
    this.repeats[this.entries] = 1;
    // The first of a series is not noted, which spares lists that never repeat a value.
    if (this.entries > this.sameFrom) {
      while (keyId >= this.latest.length) this.latest = doubled(this.latest);
      this.latest[keyId] = this.entries + 1;
    }
    this.offsets[++this.entries] = this.output.length;
  }
}

/** Reads a finished list, one key's values at a time. */
export class HeldValues {
  /** How many of the selected key's values have not been read. */
  left = 0;
  private readonly input: ByteReader;
  private readonly starts: Int32Array;
  private readonly members: Int32Array;
  private member = 0;
  private repeatsLeft = 0;
  private start = 0;

  constructor(
    private readonly list: ValueList,
    keys: number,
  ) {
    this.input = new ByteReader(list.output.written());
    ({ starts: this.starts, members: this.members } = bucketize(list.keyIds, list.entries, keys));
  }

  select(keyId: number): void {
    const { starts, members } = this;
    const { repeats } = this.list;
    let total = 0;
    for (let i = starts[keyId]; i < starts[keyId + 1]; i++) total += repeats[members[i]];
    this.left = total;
    this.member = starts[keyId];
    this.repeatsLeft = 0;
  }

  /** A cursor over the next value. */
  next(): ByteReader {
    const { input } = this;
    if (this.repeatsLeft === 0) {
      const { offsets, repeats } = this.list;
      const entry = this.members[this.member++];
      this.repeatsLeft = repeats[entry];
      this.start = offsets[entry];
      input.end = offsets[entry + 1];
    }
    this.repeatsLeft--;
    this.left--;
    input.position = this.start;
    return input;
  }
}
