import type { ByteReader } from '../../bytes/byte-reader.js';
import { choiceOption, locate, SequenceFileError } from '../../errors.js';
import type { RawBatch } from '../../format/batch.js';
import type { Header } from '../../format/header.js';
import { type KeyOrder, keyOrder } from '../../sort/order.js';
import { openInput } from '../../storage/open.js';
import type { RangeSource } from '../../storage/types.js';
import type { Writable } from '../../writables/writable.js';
import { SequenceFileReader } from '../reader.js';
import type { KeyValue } from '../reader-options.js';
import { BlockCache } from './block-cache.js';
import type { BloomFilter } from './bloom.js';
import { DataFile } from './data-file.js';
import { type MapFileReaderOptions, mapFilePaths, readBloom, wholeFile } from './directory.js';
import { HeldKey, KeyBuffer } from './held-key.js';
import { badIndex, KeyIndex } from './key-index.js';
import { Landmarks } from './landmarks.js';

/** Which neighbour stands in for a key that is absent. */
export type Closest = 'before' | 'after';

/** The keys from `start` up to, and without, `end`. Either may be left out. */
export interface KeyRange<K> {
  start?: K;
  end?: K;
}

interface Place {
  batch: RawBatch;
  index: number;
}

interface Parts<K, V> {
  source: RangeSource;
  /** A closed reader of `data`, which has its header and types. */
  described: SequenceFileReader<K, V>;
  data: DataFile;
  index: KeyIndex;
  order: KeyOrder;
  cache: BlockCache;
  bloom: BloomFilter | undefined;
  options: MapFileReaderOptions<K, V>;
}

/** Looks up keys in a MapFile. Lookups may overlap. Of records with equal keys, each gives the first. */
export class MapFileReader<K = unknown, V = unknown> implements AsyncIterable<KeyValue<K, V>>, AsyncDisposable {
  /** The header of `data`. */
  readonly header: Header;
  /** The Writable that decodes keys. */
  readonly keyType: Writable<K, unknown>;
  /** The Writable that decodes values. */
  readonly valueType: Writable<V, unknown>;
  private readonly buffer = new KeyBuffer();
  private landmarks: Landmarks | undefined;
  private spare: HeldKey | undefined;
  private closed = false;

  /** @internal */
  constructor(private readonly parts: Parts<K, V>) {
    ({ header: this.header, keyType: this.keyType, valueType: this.valueType } = parts.described);
    if (this.header.compression !== 'block')
      this.landmarks = new Landmarks(parts.index.offsets.length, parts.order, parts.cache);
  }

  /** Loads the index, and holds the data open until `close`. */
  static async open<K = unknown, V = unknown>(
    directory: string | URL,
    options: MapFileReaderOptions<K, V> = {},
  ): Promise<MapFileReader<K, V>> {
    return new MapFileReader(await openParts(directory, options));
  }

  /** The value of a key, or `undefined` if it is absent. */
  async get(key: K): Promise<V | undefined> {
    const place = await this.find(key);
    if (!place) return undefined;
    if (this.header.compression === 'none') return place.batch.readValue(place.index, this.valueType);
    return (await this.parts.data.record(place.batch, place.index)).readValue(0, this.valueType);
  }

  /** Whether a key is present. */
  async has(key: K): Promise<boolean> {
    return (await this.find(key)) !== undefined;
  }

  /** The record with the greatest key that is at most `key`. */
  closestBefore(key: K): Promise<KeyValue<K, V> | undefined> {
    return this.closest(key, 'before');
  }

  /** The record with the least key that is at least `key`. */
  closestAfter(key: K): Promise<KeyValue<K, V> | undefined> {
    return this.closest(key, 'after');
  }

  /** The serialized record of a key, or of its closest neighbour on one side. */
  async getRaw(key: K, closest?: Closest): Promise<KeyValue<Uint8Array, Uint8Array> | undefined> {
    if (closest !== undefined) choiceOption('closest', closest, ['before', 'after']);
    const record = await this.record(key, closest);
    return record && { key: record.keyBytes(0), value: record.valueBytes(0) };
  }

  /** The records of a range in order, duplicates included. Each scan has its own position. */
  async *range({ start, end }: KeyRange<K> = {}): AsyncGenerator<KeyValue<K, V>, void> {
    const { source, described, index, order, options } = this.parts;
    const [first, stop] = [start, end].map((key) =>
      key === undefined ? undefined : new HeldKey(order).hold(this.serialize(key)),
    );
    const read = (offset: number, length: number) => {
      this.checkOpen();
      return source.read(offset, length);
    };
    const reader = await SequenceFileReader.open({ size: source.size, name: described.name, read }, wholeFile(options));
    const entry = first ? index.entryBefore(first) : -1;
    if (entry >= 0) await reader.seek(index.offsets[entry]);
    for await (const batch of reader.rawBatches()) {
      const to = stop ? this.countBefore(batch, stop) : batch.count;
      for (let i = first ? this.countBefore(batch, first) : 0; i < to; i++) yield this.decode(batch, i);
      if (to < batch.count) return;
    }
  }

  [Symbol.asyncIterator](): AsyncGenerator<KeyValue<K, V>, void> {
    return this.range();
  }

  /** Releases the file and the cached blocks. */
  async close(): Promise<void> {
    this.closed = true;
    this.parts.cache.clear();
    this.landmarks = undefined;
    await this.parts.source.release?.();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  /** A cursor over the key's bytes, valid until the next call. */
  protected serialize(key: K): ByteReader {
    this.checkOpen();
    return this.buffer.serialize(this.keyType, key);
  }

  protected passesFilter({ bytes, position, end }: ByteReader): boolean {
    return this.parts.bloom?.mayHold(bytes, position, end) ?? true;
  }

  private async closest(key: K, side: Closest): Promise<KeyValue<K, V> | undefined> {
    const record = await this.record(key, side);
    return record && this.decode(record, 0);
  }

  private async record(key: K, closest: Closest | undefined): Promise<RawBatch | undefined> {
    const place = await this.find(key, closest);
    return place && this.parts.data.record(place.batch, place.index);
  }

  private find(key: K, closest?: Closest): Promise<Place | undefined> | undefined {
    const input = this.serialize(key);
    return closest || this.passesFilter(input) ? this.search(input, closest) : undefined;
  }

  private async search(serialized: ByteReader, closest: Closest | undefined): Promise<Place | undefined> {
    const { data, index, source, order } = this.parts;
    const { offsets } = index;
    const key = (this.spare ?? new HeldKey(order)).hold(serialized);
    this.spare = undefined;
    try {
      const entry = index.entryBefore(key);
      const near = this.landmarks?.rangeFor(entry, key);
      let offset = near?.start ?? (entry < 0 ? this.header.length : offsets[entry]);
      let before: Place | undefined;
      for (let next = entry + 1; ; ) {
        while (next < offsets.length && offsets[next] <= offset) next++;
        const end = offset === near?.start ? near.end : next < offsets.length ? offsets[next] : source.size;
        const batch = await data.frameAt(offset, end);
        this.checkOpen();
        if (!batch) break;
        const at = this.countBefore(batch, key);
        if (at > 0) before = { batch, index: at - 1 };
        else if (entry >= 0 && !before) throw badIndex(index.path, `the entry for offset ${offset} has a wrong key`);
        if (!near && entry >= 0 && offset === offsets[entry]) this.landmarks?.note(entry, batch);
        if (at < batch.count) {
          if (closest === 'after' || this.compare(key, batch, at) === 0) return { batch, index: at };
          break;
        }
        offset = batch.origin.frame.end;
      }
      // The record before may be the last of several with its key.
      if (closest === 'before' && before) return await this.search(before.batch.key(before.index), undefined);
      return undefined;
    } finally {
      this.spare = key;
      // A read that was under way at `close` may have taken the file again.
      if (this.closed) await source.release?.();
    }
  }

  /** How many of a batch's keys are less than `key`. */
  private countBefore(batch: RawBatch, key: HeldKey): number {
    let low = 0;
    let high = batch.count;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.compare(key, batch, middle) > 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  private compare(key: HeldKey, batch: RawBatch, index: number): number {
    try {
      return key.compareWith(batch.key(index));
    } catch (error) {
      throw batch.explain(error, index, 'key', this.keyType);
    }
  }

  private decode(batch: RawBatch, index: number): KeyValue<K, V> {
    return { key: batch.readKey(index, this.keyType), value: batch.readValue(index, this.valueType) };
  }

  private checkOpen(): void {
    if (this.closed) throw new SequenceFileError('CLOSED', 'the reader is closed', { file: this.parts.described.name });
  }
}

/** A MapFile whose Bloom filter answers for most absent keys. Without a readable filter, it is a plain MapFile. */
export class BloomMapFileReader<K = unknown, V = unknown> extends MapFileReader<K, V> {
  /** Loads the index and the filter. */
  static override async open<K = unknown, V = unknown>(
    directory: string | URL,
    options: MapFileReaderOptions<K, V> = {},
  ): Promise<BloomMapFileReader<K, V>> {
    // The filter only saves time, so nothing that is wrong with it need stop a lookup.
    const bloom = await readBloom(await mapFilePaths(directory, options), options).catch(() => undefined);
    return new BloomMapFileReader({ ...(await openParts(directory, options)), bloom });
  }

  /** False only if the key is certainly absent. It reads nothing. */
  probablyHas(key: K): boolean {
    return this.passesFilter(this.serialize(key));
  }
}

export async function openParts<K, V>(
  directory: string | URL,
  options: MapFileReaderOptions<K, V>,
  cache = new BlockCache(options.cacheBytes),
): Promise<Parts<K, V>> {
  const paths = await mapFilePaths(directory, options);
  const source = await paths.fileSystem.open(paths.data, options);
  if (!('size' in source)) {
    await (await openInput(source, {})).release();
    throw new SequenceFileError('UNSUPPORTED', 'lookups need a file that can seek', { file: paths.data });
  }
  try {
    const described = await SequenceFileReader.open(source, { ...wholeFile(options), name: paths.data });
    await described.close();
    const order = keyOrder(described.keyType, options.compare as MapFileReaderOptions['compare']);
    const index = await KeyIndex.load(paths, described, order, options);
    const data = await DataFile.open(source, described, options, cache);
    return { source, described, data, index, order, cache, bloom: undefined, options };
  } catch (error) {
    throw locate(error, 'IO_ERROR', { file: paths.data });
  }
}
