import { compareRanges } from '../bytes/arrays.js';
import { ByteReader } from '../bytes/byte-reader.js';
import { ColumnWriter } from '../bytes/column.js';
import { type Serializer, writeKey, writeValue } from '../format/encoder.js';
import { Text } from '../writables/text.js';
import { type Buckets, bucketize } from './buckets.js';
import { KeyTable } from './key-table.js';
import type { KeyOrder } from './order.js';
import { RadixSorter } from './radix.js';
import { endGroup, GROUP_HEADER, SegmentWriter, selectKey } from './segment.js';
import type { Extent, SpillStore } from './store.js';
import { HeldValues, ValueList } from './value-list.js';

// What a record and a distinct key cost in tables and scratch arrays, besides their bytes.
const RECORD_OVERHEAD = 16;
const KEY_OVERHEAD = 96;
// Combining this often keeps the values in the cache.
const MIN_VALUES_TO_COMBINE = 2 ** 19;
const FETCH_AHEAD = 128;
const NO_VALUE = Symbol();

export interface SorterOptions {
  order: KeyOrder;
  store: SpillStore;
  /** The bytes to hold before spilling. */
  budget: number;
  partitions?: number;
  /** Says that keys seldom repeat, so that looking for repeats would not pay. */
  mostlyDistinct?: boolean;
  /** The partition of a key, if `add` is not told it. */
  partitionOf?(key: ByteReader): number;
  /** Replaces a key's values with those that it adds to `into`. */
  combine?(key: ByteReader, keyId: number, values: HeldValues, into: ValueList): void;
}

/** Sorts serialized records by partition and key, stably, into segments for `merge`. */
export class Sorter {
  /** The serialized size of all that was added. */
  addedBytes = 0;
  spilledRecords = 0;
  /** Keeps the compiler from dropping the reads that only fill the cache. */
  fetched = 0;
  private keys = new KeyTable();
  private values = new ValueList();
  private readonly sortKeys = new ColumnWriter();
  /** What the end of `values` holds, if that cannot have changed since. */
  private lastValue: unknown = NO_VALUE;
  private lastValueBytes = 0;
  private heldKeyBytes = 0;
  private combineAt: number;
  private readonly interning: boolean;
  private readonly segments: Extent[][];

  constructor(private readonly options: SorterOptions) {
    const { order, combine, partitions = 1 } = options;
    // A comparator may tie different keys, whose records must then stay in their order of arrival.
    this.interning = order.kind === 'bytes' ? !options.mostlyDistinct : order.tiesByBytes;
    this.combineAt = combine ? MIN_VALUES_TO_COMBINE : 2 ** 30 - 1;
    this.segments = Array.from({ length: partitions }, () => []);
  }

  /** Adds a record, or throws and adds nothing. */
  add<K, V>(keyType: Serializer<K>, key: K, valueType: Serializer<V>, value: V, partition: number): void {
    if (!this.interning) this.addGroup(keyType, key, valueType, value, partition);
    else if (keyType !== (Text as unknown) || partition !== 0 || !this.countAgain(key, value))
      this.intern(keyType, key, valueType, value, partition);
  }

  /** A known short Text with the same plain value as the record before needs no serializing. */
  private countAgain(key: unknown, value: unknown): boolean {
    if (typeof key !== 'string' || !Object.is(value, this.lastValue)) return false;
    const id = this.keys.findText(key);
    if (id < 0 || !this.values.repeat(id)) return false;
    this.addedBytes += 1 + key.length + this.lastValueBytes;
    return true;
  }

  private intern<K, V>(keyType: Serializer<K>, key: K, valueType: Serializer<V>, value: V, partition: number): void {
    const { keys, values } = this;
    const keyStart = keys.output.length;
    const valueStart = values.output.length;
    try {
      writeKey(keyType, keys.output, key);
      writeValue(valueType, values.output, value);
    } catch (error) {
      keys.output.length = keyStart;
      values.rewind();
      throw error;
    }
    this.lastValue = typeof value !== 'object' || value === null ? value : NO_VALUE;
    this.lastValueBytes = values.output.length - valueStart;
    this.addedBytes += keys.output.length - keyStart + this.lastValueBytes;
    const { entries } = values;
    values.add(keys.intern(partition));
    if (values.entries > entries && (entries >= this.combineAt || this.heldBytes() > this.options.budget))
      this.relieve();
  }

  /** Where keys are not shared, each entry of the table is a whole group, which a spill copies as it is. */
  private addGroup<K, V>(keyType: Serializer<K>, key: K, valueType: Serializer<V>, value: V, partition: number): void {
    const { output } = this.keys;
    const start = output.advance(GROUP_HEADER);
    try {
      writeKey(keyType, output, key);
      const keySize = output.length - start - GROUP_HEADER;
      writeValue(valueType, output, value);
      endGroup(output, start, keySize);
      this.heldKeyBytes += keySize;
    } catch (error) {
      output.length = start;
      throw error;
    }
    this.addedBytes += output.length - start - GROUP_HEADER;
    this.keys.append(partition);
    if (output.length + this.heldKeyBytes + KEY_OVERHEAD * this.keys.count > this.options.budget) this.spill();
  }

  /** Each partition's segments, oldest first. */
  finish(): Extent[][] {
    this.combine();
    this.spill();
    return this.segments;
  }

  private heldBytes(): number {
    const { keys, values } = this;
    return 2 * keys.output.length + KEY_OVERHEAD * keys.count + values.output.length + RECORD_OVERHEAD * values.entries;
  }

  private relieve(): void {
    this.lastValue = NO_VALUE;
    this.combine();
    if (!this.options.combine || this.heldBytes() > this.options.budget / 2) this.spill();
    if (this.options.combine) this.combineAt = Math.max(MIN_VALUES_TO_COMBINE, 8 * this.values.entries);
  }

  private combine(): void {
    const { keys, values, options } = this;
    if (!options.combine) return;
    const keyInput = new ByteReader(keys.output.written());
    const held = new HeldValues(values, keys.count);
    const combined = new ValueList(values);
    for (let id = 0; id < keys.count; id++) {
      held.select(id);
      if (held.left > 1) {
        options.combine(this.select(keyInput, id), id, held, combined);
      } else if (held.left === 1) {
        const value = held.next();
        combined.output.copy(value, value.position, value.end);
        combined.add(id);
      }
    }
    this.values = combined;
  }

  private spill(): void {
    const { keys, values } = this;
    if (keys.count === 0) return;
    const keyInput = new ByteReader(keys.output.written());
    const { starts, members } = this.sortedIds(keyInput);
    const held = this.interning ? new HeldValues(values, keys.count) : undefined;
    const writer = new SegmentWriter(this.options.store);
    for (const [partition, segments] of this.segments.entries()) {
      for (let from = starts[partition]; from < starts[partition + 1]; from += FETCH_AHEAD) {
        this.writeSome(
          members.subarray(from, Math.min(from + FETCH_AHEAD, starts[partition + 1])),
          keyInput,
          held,
          writer,
        );
      }
      const segment = writer.end();
      if (segment) segments.push(segment);
    }
    // A combiner may have kept views of the keys. Otherwise the memory is ours to use again.
    if (this.options.combine) this.keys = new KeyTable();
    else keys.clear();
    values.clear();
    this.heldKeyBytes = 0;
  }

  private writeSome(ids: Int32Array, input: ByteReader, held: HeldValues | undefined, writer: SegmentWriter): void {
    const { offsets } = this.keys;
    const { bytes } = input;
    // This brings the entries into the cache. In a loop so short, the processor waits for many at once.
    let sum = 0;
    for (let i = 0; i < ids.length; i++) sum += bytes[offsets[ids[i]]] + bytes[offsets[ids[i] + 1] - 1];
    this.fetched = sum;
    for (let i = 0; i < ids.length; i++) {
      const id = ids[i];
      held?.select(id);
      this.spilledRecords += held?.left ?? 1;
      if (held) writer.write(this.select(input, id), held);
      else writer.copyGroup(input, offsets[id], offsets[id + 1]);
    }
  }

  /** The key ids of each partition, in order. */
  private sortedIds(input: ByteReader): Buckets {
    const { count, partitions, offsets } = this.keys;
    const { order, partitionOf } = this.options;
    if (partitionOf) for (let id = 0; id < count; id++) partitions[id] = partitionOf(this.select(input, id));
    const buckets = bucketize(partitions, count, this.segments.length);
    const { starts, members } = buckets;
    let sortRange: (from: number, to: number) => void;
    if (order.kind === 'bytes') {
      const { sortKeys } = this;
      sortKeys.clear();
      sortKeys.output.reserve(this.interning ? input.bytes.length : this.heldKeyBytes);
      for (let id = 0; id < count; id++) {
        order.sortKey(this.select(input, id), sortKeys.output);
        sortKeys.endEntry();
      }
      const radix = new RadixSorter(sortKeys.written(), members);
      sortRange = (from, to) => radix.sort(from, to);
    } else {
      const { bytes } = input;
      const decoded = Array.from({ length: count }, (_, id) => order.read(this.select(input, id)));
      const compare = (a: number, b: number) =>
        order.compare(decoded[a], decoded[b]) ||
        (order.tiesByBytes ? compareRanges(bytes, offsets[a], offsets[a + 1], bytes, offsets[b], offsets[b + 1]) : 0);
      sortRange = (from, to) => members.set(Array.from(members.subarray(from, to)).sort(compare), from);
    }
    for (let partition = 0; partition < this.segments.length; partition++)
      sortRange(starts[partition], starts[partition + 1]);
    return buckets;
  }

  private select(input: ByteReader, id: number): ByteReader {
    const { offsets } = this.keys;
    return this.interning ? input.select(offsets[id], offsets[id + 1]) : selectKey(input, offsets[id]);
  }
}
