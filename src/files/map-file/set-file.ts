import { NullWritable } from '../../writables/simple.js';
import type { MapFileReaderOptions } from './directory.js';
import { type KeyRange, MapFileReader } from './reader.js';
import { MapFileWriter, type MapFileWriterOptions } from './writer.js';

/** Writes a SetFile: a MapFile of keys alone. */
export class SetFileWriter<K = unknown> {
  private constructor(private readonly map: MapFileWriter<K, null | undefined>) {}

  /** As `MapFileWriter.create`. */
  static async create<K>(
    directory: string | URL,
    options: Omit<MapFileWriterOptions<K, null>, 'value'>,
  ): Promise<SetFileWriter<K>> {
    return new SetFileWriter(
      await MapFileWriter.create<K, null | undefined>(directory, { ...options, value: NullWritable }),
    );
  }

  /** Adds a key. One out of order is refused, and the writer stays usable. */
  append(key: K): Promise<void> {
    return this.map.append(key, null);
  }

  /** Commits the directory. */
  close(): Promise<void> {
    return this.map.close();
  }

  /** Discards the directory. */
  abort(reason?: unknown): Promise<void> {
    return this.map.abort(reason);
  }
}

/** Looks up keys in a SetFile. */
export class SetFileReader<K = unknown> implements AsyncIterable<K>, AsyncDisposable {
  private constructor(private readonly map: MapFileReader<K, null>) {}

  /** As `MapFileReader.open`. */
  static async open<K = unknown>(
    directory: string | URL,
    options: Omit<MapFileReaderOptions<K>, 'value'> = {},
  ): Promise<SetFileReader<K>> {
    return new SetFileReader(await MapFileReader.open<K, null>(directory, { ...options, value: NullWritable }));
  }

  /** Whether a key is present. */
  has(key: K): Promise<boolean> {
    return this.map.has(key);
  }

  /** The greatest key that is at most `key`. */
  async closestBefore(key: K): Promise<K | undefined> {
    return (await this.map.closestBefore(key))?.key;
  }

  /** The least key that is at least `key`. */
  async closestAfter(key: K): Promise<K | undefined> {
    return (await this.map.closestAfter(key))?.key;
  }

  /** The keys of a range, in order. */
  async *range(range?: KeyRange<K>): AsyncGenerator<K, void> {
    for await (const { key } of this.map.range(range)) yield key;
  }

  [Symbol.asyncIterator](): AsyncGenerator<K, void> {
    return this.range();
  }

  /** Releases the file. */
  close(): Promise<void> {
    return this.map.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}
