import { ByteReader } from '../../bytes/byte-reader.js';
import { integerOption, SequenceFileError } from '../../errors.js';
import { keyOrder } from '../../sort/order.js';
import { dataChildren } from '../../storage/list.js';
import { locatePath } from '../../storage/locate.js';
import type { StorageOptions } from '../../storage/types.js';
import { deserialize, serializedOperations, type Writable } from '../../writables/writable.js';
import type { KeyValue } from '../reader-options.js';
import { BlockCache } from './block-cache.js';
import { isMapFile, type MapFileReaderOptions, notMapFile } from './directory.js';
import { HeldKey, KeyBuffer } from './held-key.js';
import { type Closest, MapFileReader, openParts } from './reader.js';

/** Options of `PartitionedMapFileReader.open`. */
export interface PartitionedMapFileOptions<K = unknown, V = unknown> extends MapFileReaderOptions<K, V> {
  /** The job's partitioner, or `'any'` to ask every part. Default Hadoop's hash partitioner. */
  partition?: 'any' | ((key: K, partitions: number) => number);
}

/** Looks up keys in a job's output of MapFiles. A part is opened when it is first needed. */
export class PartitionedMapFileReader<K = unknown, V = unknown> implements AsyncDisposable {
  /** The Writable that decodes keys. */
  readonly keyType: Writable<K, unknown>;
  /** The Writable that decodes values. */
  readonly valueType: Writable<V, unknown>;
  private readonly readers: (Promise<MapFileReader<K, V>> | undefined)[];
  private readonly hash: ((key: ByteReader) => number) | undefined;
  private readonly buffer = new KeyBuffer();
  private closed = false;

  private constructor(
    /** The MapFiles, in the order of their partitions. */
    readonly paths: readonly string[],
    first: MapFileReader<K, V>,
    private readonly cache: BlockCache,
    private readonly options: PartitionedMapFileOptions<K, V>,
  ) {
    ({ keyType: this.keyType, valueType: this.valueType } = first);
    this.readers = [Promise.resolve(first)];
    this.hash = serializedOperations(this.keyType).hash;
  }

  /** Opens a directory of MapFiles. A single MapFile counts as one part. */
  static async open<K = unknown, V = unknown>(
    directory: string | URL,
    options: PartitionedMapFileOptions<K, V> = {},
  ): Promise<PartitionedMapFileReader<K, V>> {
    const paths = await listParts(directory, options);
    // No partitioner has placed the keys of a job without reducers.
    const partition = options.partition ?? (/part-m-\d+$/.test(paths[0]) ? 'any' : undefined);
    const numbers = paths.map((path, i) => Number(/part-(?:r-)?(\d+)$/.exec(path)?.[1] ?? i));
    const gap = numbers.findIndex((number, i) => number !== i);
    if (gap >= 0 && partition !== 'any' && paths[0] !== String(directory)) {
      const reason = `part ${gap} is missing, so keys would be sought in the wrong parts; to ask each, pass \`partition: 'any'\``;
      throw new SequenceFileError('NOT_FOUND', reason, { file: String(directory) });
    }
    const cache = new BlockCache(options.cacheBytes);
    const first = new MapFileReader(await openParts(paths[0], options, cache));
    return new PartitionedMapFileReader(paths, first, cache, { ...options, partition });
  }

  /** The value of a key, or `undefined` if it is absent. */
  async get(key: K): Promise<V | undefined> {
    return this.ask(key, (part) => part.get(key));
  }

  /** Whether a key is present. */
  async has(key: K): Promise<boolean> {
    return (await this.ask(key, async (part) => (await part.has(key)) || undefined)) ?? false;
  }

  /** The record with the greatest key that is at most `key`, in any part. */
  async closestBefore(key: K): Promise<KeyValue<K, V> | undefined> {
    return this.decode(await this.getRaw(key, 'before'));
  }

  /** The record with the least key that is at least `key`, in any part. */
  async closestAfter(key: K): Promise<KeyValue<K, V> | undefined> {
    return this.decode(await this.getRaw(key, 'after'));
  }

  /** The serialized record of a key, or of its closest neighbour on one side. */
  async getRaw(key: K, closest?: Closest): Promise<KeyValue<Uint8Array, Uint8Array> | undefined> {
    if (closest === undefined) return this.ask(key, (part) => part.getRaw(key));
    const bestKey = new HeldKey(keyOrder(this.keyType, this.options.compare as MapFileReaderOptions['compare']));
    const sign = closest === 'after' ? 1 : -1;
    let best: KeyValue<Uint8Array, Uint8Array> | undefined;
    for (const number of this.paths.keys()) {
      const found = await (await this.part(number)).getRaw(key, closest);
      if (!found || (best && sign * bestKey.compareWith(new ByteReader(found.key)) <= 0)) continue;
      best = found;
      bestKey.hold(new ByteReader(found.key));
    }
    return best;
  }

  /** Releases every part. */
  async close(): Promise<void> {
    this.closed = true;
    for (const opening of this.readers) await (await opening?.catch(() => undefined))?.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  /** The first answer from the parts that may hold `key`. */
  private async ask<T>(key: K, query: (part: MapFileReader<K, V>) => Promise<T | undefined>): Promise<T | undefined> {
    const { partition } = this.options;
    const count = this.paths.length;
    const likeliest = this.partitionOf(key);
    const tries = partition === 'any' || (!partition && !this.hash) ? count : 1;
    for (let i = 0; i < tries; i++) {
      const answer = await query(await this.part((likeliest + i) % count));
      if (answer !== undefined) return answer;
    }
    return undefined;
  }

  private partitionOf(key: K): number {
    const { partition } = this.options;
    const count = this.paths.length;
    if (typeof partition === 'function') return integerOption('the partition', partition(key, count), 0, count - 1);
    if (!this.hash) return 0;
    return (this.hash(this.buffer.serialize(this.keyType, key)) & 0x7fffffff) % count;
  }

  private async part(number: number): Promise<MapFileReader<K, V>> {
    if (this.closed) throw new SequenceFileError('CLOSED', 'the reader is closed');
    const options = { ...this.options, key: this.keyType, value: this.valueType };
    this.readers[number] ??= openParts(this.paths[number], options, this.cache).then(
      (parts) => new MapFileReader(parts),
      (error) => {
        this.readers[number] = undefined;
        throw error;
      },
    );
    return this.readers[number];
  }

  private decode(record: KeyValue<Uint8Array, Uint8Array> | undefined): KeyValue<K, V> | undefined {
    return record && { key: deserialize(this.keyType, record.key), value: deserialize(this.valueType, record.value) };
  }
}

async function listParts(directory: string | URL, options: StorageOptions): Promise<string[]> {
  if (await isMapFile(directory, options)) return [String(directory)];
  const { fileSystem, path } = await locatePath(directory, options);
  const children = (await fileSystem.stat(path))?.isDirectory ? await dataChildren(fileSystem, path) : [];
  const parts = children.filter((child) => child.isDirectory).map((child) => child.path);
  if (parts.length === 0) throw notMapFile(path);
  return parts;
}
