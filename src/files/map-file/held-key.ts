import { compareRanges } from '../../bytes/arrays.js';
import { ByteReader } from '../../bytes/byte-reader.js';
import { ByteWriter } from '../../bytes/byte-writer.js';
import { ColumnWriter, entryCount } from '../../bytes/column.js';
import { type Serializer, writeKey } from '../../format/encoder.js';
import type { KeyOrder } from '../../sort/order.js';

const scratch = new ByteWriter();

/** A decoded key may be a view of its bytes, and those may be reused. */
function detached(input: ByteReader): ByteReader {
  return new ByteReader(input.readBytes(input.remaining).slice());
}

/** Serializes keys without allocating. */
export class KeyBuffer {
  private readonly output = new ByteWriter();
  private input = new ByteReader(this.output.bytes);

  /** A cursor over the key's bytes, valid until the next call. */
  serialize<K>(type: Serializer<K>, key: K): ByteReader {
    const { output } = this;
    output.length = 0;
    writeKey(type, output, key);
    if (this.input.bytes !== output.bytes) this.input = new ByteReader(output.bytes);
    this.input.position = 0;
    this.input.end = output.length;
    return this.input;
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
    return compareRanges(sortKey.bytes, 0, sortKey.length, scratch.bytes, 0, scratch.length);
  }
}

/** Many keys in the form of `HeldKey`. Sort keys share one array. */
export class KeyList {
  private readonly sortKeys = new ColumnWriter();
  private column = this.sortKeys.written();
  private readonly decoded: unknown[] = [];

  constructor(private readonly order: KeyOrder) {}

  add(key: ByteReader): void {
    const { order, sortKeys } = this;
    if (order.kind === 'bytes') {
      order.sortKey(key, sortKeys.output);
      sortKeys.endEntry();
    } else {
      this.decoded.push(order.read(detached(key)));
    }
  }

  /** Call it after the last `add`. */
  finish(): void {
    this.column = this.sortKeys.take();
  }

  /** How many of the keys, which are sorted, are less than `key`. */
  countBefore(key: HeldKey): number {
    let low = 0;
    let high = this.decoded.length + entryCount(this.column);
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.compare(key, middle) > 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** Negative if `key` comes before the key at `index`. */
  compare({ sortKey, decoded }: HeldKey, index: number): number {
    const { order } = this;
    if (order.kind === 'comparator') return order.compare(decoded, this.decoded[index]);
    const { bytes, bounds } = this.column;
    return compareRanges(sortKey.bytes, 0, sortKey.length, bytes, bounds[2 * index], bounds[2 * index + 1]);
  }
}
