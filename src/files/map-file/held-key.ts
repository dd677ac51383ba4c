import { compareWords, doubled } from '../../bytes/arrays.js';
import { ByteReader } from '../../bytes/byte-reader.js';
import { ByteWriter } from '../../bytes/byte-writer.js';
import { type Serializer, writeKey } from '../../format/encoder.js';
import type { KeyOrder } from '../../sort/order.js';
import { readerOf } from '../../writables/scratch.js';

const scratch = new ByteWriter();

/** A decoded key may be a view of its bytes, and those may be reused. */
function detached(input: ByteReader): ByteReader {
  return new ByteReader(input.readBytes(input.remaining).slice());
}

/** Serializes keys into one buffer. */
export class KeyBuffer {
  private readonly output = new ByteWriter();

  /** A cursor over the key's bytes, valid until the next call. */
  serialize<K>(type: Serializer<K>, key: K): ByteReader {
    const { output } = this;
    output.length = 0;
    writeKey(type, output, key);
    return readerOf(output);
  }
}

/** One key, in the form that compares fastest. Its methods consume the serialized keys that they are given. */
export class HeldKey {
  readonly sortKey = new ByteWriter();
  decoded: unknown;

  constructor(private readonly order: KeyOrder) {}

  hold(key: ByteReader): this {
    const { order, sortKey } = this;
    sortKey.length = 0;
    if (order.kind === 'bytes') order.sortKey(key, sortKey);
    else this.decoded = order.read(detached(key));
    return this;
  }

  /** Negative if this key comes before `other`. */
  compareWith(other: ByteReader): number {
    const { order, sortKey } = this;
    if (order.kind === 'comparator') return order.compare(this.decoded, order.read(other));
    scratch.length = 0;
    order.sortKey(other, scratch);
    return compareWords(sortKey.view, 0, sortKey.length, scratch.view, 0, scratch.length);
  }
}

/** Many keys in the form of `HeldKey`. Sort keys share one array. */
export class KeyList {
  count = 0;
  private readonly sortKeys = new ByteWriter();
  private offsets = new Int32Array(16);
  private readonly decoded: unknown[] = [];

  constructor(private readonly order: KeyOrder) {}

  add(key: ByteReader): void {
    const { order, sortKeys } = this;
    if (order.kind === 'bytes') order.sortKey(key, sortKeys);
    else this.decoded.push(order.read(detached(key)));
    if (++this.count === this.offsets.length) this.offsets = doubled(this.offsets);
    this.offsets[this.count] = sortKeys.length;
  }

  /** The first place in a sorted range whose key is not less than `key`. */
  countBefore(key: HeldKey, from = 0, to = this.count): number {
    let low = from;
    let high = to;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.compare(key, middle) > 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** Negative if `key` comes before the key at `index`. */
  compare({ sortKey, decoded }: HeldKey, index: number): number {
    const { order, offsets } = this;
    if (order.kind === 'comparator') return order.compare(decoded, this.decoded[index]);
    return compareWords(sortKey.view, 0, sortKey.length, this.sortKeys.view, offsets[index], offsets[index + 1]);
  }
}
