import type { ByteReader } from '../../bytes/byte-reader.js';
import type { LongInput } from '../../bytes/byte-writer.js';
import { entryCount } from '../../bytes/column.js';
import { integerOption, SequenceFileError } from '../../errors.js';
import type { RawBatch } from '../../format/batch.js';
import { keyOrder } from '../../sort/order.js';
import { createSink } from '../../storage/open.js';
import { StagedDirectory } from '../../storage/staged-directory.js';
import type { Sink } from '../../storage/types.js';
import { rawWritable } from '../../writables/binary.js';
import { LongWritable } from '../../writables/integers.js';
import { checkSerialized, describeKey, type Writable } from '../../writables/writable.js';
import type { KeyValue } from '../reader-options.js';
import { SequenceFileWriter } from '../writer.js';
import { type LayoutOptions, prepareEncoder, type WriterOptions } from '../writer-options.js';
import { BloomFilter, type BloomOptions } from './bloom.js';
import { HeldKey, KeyBuffer } from './held-key.js';
import { Passthrough } from './passthrough.js';

/** How a MapFile is laid out. The options of a SequenceFile apply to its `data`. */
export interface MapFileLayoutOptions<K = unknown> extends LayoutOptions {
  /** The records between index entries. Default 128. */
  indexInterval?: number;
  /** The order of the keys, if it is not Hadoop's order for their type. Readers need it too. */
  compare?(a: K, b: K): number;
}

/** Options of `MapFileWriter.create`. */
export interface MapFileWriterOptions<K, V>
  extends Omit<WriterOptions<K, V>, 'append' | 'live'>,
    MapFileLayoutOptions<K> {}

/** Where a MapFile's files go. */
export interface Destination {
  create(name: string): Promise<Sink>;
  commit?(): Promise<void>;
  discard?(): Promise<void>;
}

/** Writes a MapFile, whose keys must not decrease. Only `close` commits it, and `abort` discards it. */
export class MapFileWriter<K = unknown, V = unknown> {
  /** The Writable that encodes keys. */
  readonly keyType: Writable<unknown, K>;
  /** The Writable that encodes values. */
  readonly valueType: Writable<unknown, V>;
  private readonly buffer = new KeyBuffer();
  private readonly lastKey: HeldKey;
  private readonly interval: number;
  private count = 0;
  private nextIndexed = 0;
  private readonly blockSize: number;
  /** The bytes in the pending block. Outside BLOCK, each record counts as a block. */
  private blockBytes = 0;
  private blockIsIndexed = false;
  private lastIndexed = -1;
  /** Settles when the entries so far have reached the index. */
  private indexing = Promise.resolve();
  private closing: Promise<void> | undefined;

  private constructor(
    private readonly destination: Destination,
    private readonly data: SequenceFileWriter,
    private readonly values: Passthrough,
    private readonly index: SequenceFileWriter<Uint8Array, LongInput>,
    private readonly bloom: BloomFilter | undefined,
    options: MapFileWriterOptions<K, V>,
  ) {
    this.keyType = options.key;
    this.valueType = options.value;
    this.lastKey = new HeldKey(orderOf(options));
    this.interval = intervalOf(options);
    const { compression = options.codec && 'block', blockSize = 1_000_000 } = options;
    this.blockSize = compression === 'block' ? blockSize : 0;
  }

  /** Starts a directory, which gets its name on `close`. One that exists is refused, unless `overwrite` is set. */
  static create<K, V>(directory: string | URL, options: MapFileWriterOptions<K, V>): Promise<MapFileWriter<K, V>> {
    return createIn(directory, options, undefined);
  }

  /** @internal */
  static async start<K, V>(
    destination: Destination,
    options: MapFileWriterOptions<K, V>,
    bloom: BloomFilter | undefined,
  ): Promise<MapFileWriter<K, V>> {
    const { key, value, sync, backend, limits } = options;
    let data: SequenceFileWriter | undefined;
    try {
      const types = { key: new Passthrough(key), value: new Passthrough(value) };
      data = await SequenceFileWriter.create(await destination.create('data'), { ...options, ...types });
      const index = await SequenceFileWriter.create(await destination.create('index'), {
        key: rawWritable(key.className),
        value: LongWritable,
        compression: 'block',
        codec: 'zlib',
        sync,
        backend,
        limits,
      });
      return new MapFileWriter(destination, data, types.value, index, bloom, options);
    } catch (error) {
      await data?.abort(error);
      await destination.discard?.().catch(() => {});
      throw error;
    }
  }

  /** Adds a record. A key out of order, or a value that does not fit, is refused, and the writer stays usable. */
  async append(key: K, value: V): Promise<void> {
    this.write(key, value);
    await this.drain();
  }

  /** Adds a record that is already serialized. The bytes must be exactly one value of each type. */
  async appendRaw(key: Uint8Array, value: Uint8Array): Promise<void> {
    this.writeRaw(key, value);
    await this.drain();
  }

  /** `append` for synchronous code: it throws where that rejects. Await `drain` now and then to keep memory flat. */
  write(key: K, value: V): void {
    this.add(this.buffer.serialize(this.keyType, key), value);
  }

  /** `appendRaw` for synchronous code. */
  writeRaw(key: Uint8Array, value: Uint8Array): void {
    this.add(checkSerialized(this.keyType, key), checkSerialized(this.valueType, value));
  }

  /** Resolves when the writer has room for more. */
  drain(): Promise<void> {
    return this.data.drain();
  }

  /** Copies a reader's records as they are. The caller sees to it that the classes are the same. */
  async appendBatch(batch: RawBatch): Promise<void> {
    // The data's writer refuses a batch of keys alone.
    if (entryCount(batch.values) < batch.count) return this.data.appendBatch(batch);
    for (let i = 0; i < batch.count; i++) this.add(batch.key(i), batch.value(i));
    await this.drain();
  }

  /** @internal Copies the record that two cursors cover, unchecked. */
  copy(key: ByteReader, value: ByteReader): void {
    this.add(key, value);
  }

  /** Adds every record. If `records` throws, the MapFile is discarded. A refused record only ends the call. */
  async appendAll(records: Iterable<KeyValue<K, V>> | AsyncIterable<KeyValue<K, V>>): Promise<void> {
    let appending = false;
    try {
      for await (const record of records) {
        appending = true;
        await this.append(record?.key, record?.value);
        appending = false;
      }
    } catch (error) {
      if (!appending) await this.abort(error);
      throw error;
    }
  }

  /** Completes the files and commits the directory. If any write has failed, it discards them and rejects. */
  close(): Promise<void> {
    this.closing ??= this.finish();
    return this.closing;
  }

  /** Discards the MapFile. After a successful `close` it does nothing. */
  async abort(reason?: unknown): Promise<void> {
    await (this.closing ? this.closing.catch(() => {}) : this.discard(reason));
  }

  private add(key: ByteReader, value: unknown): void {
    const { bytes, position, end } = key;
    if (this.count > 0 && this.lastKey.compareWith(key) > 0) throw this.outOfOrder(bytes.subarray(position, end));
    key.position = position;
    if (this.count === 0) this.lastKey.hold(key);
    const mark = this.count >= this.nextIndexed && !this.blockIsIndexed ? this.data.mark() : undefined;
    key.position = position;
    this.data.write(key, value);
    key.position = position;
    this.lastKey.hold(key);
    this.bloom?.add(bytes, position, end);
    if (mark) this.addEntry(bytes.slice(position, end), mark);
    // A block's offset is known only once those before it are compressed, so its end is worked out here.
    this.blockBytes += end - position + this.values.lastSize;
    if (this.blockBytes >= this.blockSize) {
      this.blockBytes = 0;
      this.blockIsIndexed = false;
    }
    this.count++;
  }

  private addEntry(key: Uint8Array, mark: Promise<number>): void {
    this.blockIsIndexed = true;
    this.nextIndexed = this.count + this.interval;
    this.indexing = this.indexing.then(async () => {
      const offset = await mark;
      if (offset > this.lastIndexed) await this.index.append(key, offset);
      this.lastIndexed = offset;
    });
    // `close` reports it.
    this.indexing.catch(() => {});
  }

  private outOfOrder(key: Uint8Array): SequenceFileError {
    const reason = `${describeKey(this.keyType, key)} is out of order after ${this.count} records; a MapFile's keys must be sorted first, as \`seqfile sort --map-file\` does`;
    return new SequenceFileError('KEY_ORDER', reason);
  }

  private async finish(): Promise<void> {
    let sink: Sink | undefined;
    try {
      await this.data.close();
      await this.indexing;
      await this.index.close();
      if (this.bloom) {
        sink = await this.destination.create('bloom');
        for (const bytes of this.bloom.encode()) await sink.write(bytes);
        await sink.commit();
        sink = undefined;
      }
      await this.destination.commit?.();
    } catch (error) {
      await Promise.allSettled([(async () => sink?.abort(error))()]);
      await this.discard(error);
      throw error;
    }
  }

  private async discard(reason: unknown): Promise<void> {
    await this.data.abort(reason);
    await this.index.abort(reason);
    // The failure that led here is the one to report.
    await this.destination.discard?.().catch(() => {});
  }
}

/** Writes a MapFile with a Bloom filter of its keys. */
export const BloomMapFileWriter = {
  /** As `MapFileWriter.create`. */
  async create<K, V>(
    directory: string | URL,
    options: MapFileWriterOptions<K, V> & BloomOptions,
  ): Promise<MapFileWriter<K, V>> {
    return createIn(directory, options, BloomFilter.create(options));
  },
};

/** Checks every option before any file is touched. */
export async function checkMapFileOptions<K, V>(options: MapFileWriterOptions<K, V>): Promise<void> {
  await prepareEncoder(options);
  const { append, live }: WriterOptions<K, V> = options;
  if (append || live)
    throw new SequenceFileError('INVALID_OPTION', 'a MapFile is written whole: not `append` or `live`');
  orderOf(options);
  intervalOf(options);
}

async function createIn<K, V>(
  directory: string | URL,
  options: MapFileWriterOptions<K, V>,
  bloom: BloomFilter | undefined,
): Promise<MapFileWriter<K, V>> {
  await checkMapFileOptions(options);
  const staged = await StagedDirectory.prepare(directory, [], options);
  const destination: Destination = {
    create: (name) => createSink(staged.fileSystem.join(staged.path, name), options),
    commit: () => staged.commit(),
    discard: () => staged.discard(),
  };
  return MapFileWriter.start(destination, options, bloom);
}

function orderOf<K, V>({ key, compare }: MapFileWriterOptions<K, V>) {
  return keyOrder(key, compare as MapFileLayoutOptions['compare']);
}

function intervalOf({ indexInterval = 128 }: { indexInterval?: number }): number {
  return integerOption('indexInterval', indexInterval, 1);
}
