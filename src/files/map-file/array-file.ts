import type { LongInput } from '../../bytes/byte-writer.js';
import { LongAsNumber } from '../../writables/integers.js';
import type { MapFileReaderOptions } from './directory.js';
import { type KeyRange, MapFileReader } from './reader.js';
import { MapFileWriter, type MapFileWriterOptions } from './writer.js';

/** Writes an ArrayFile: a MapFile whose keys count from 0. */
export class ArrayFileWriter<V = unknown> {
  private count = 0;

  private constructor(private readonly map: MapFileWriter<LongInput, V>) {}

  /** As `MapFileWriter.create`. */
  static async create<V>(
    directory: string | URL,
    options: Omit<MapFileWriterOptions<number, V>, 'key' | 'compare'>,
  ): Promise<ArrayFileWriter<V>> {
    return new ArrayFileWriter(await MapFileWriter.create<LongInput, V>(directory, { ...options, key: LongAsNumber }));
  }

  /** Adds the next value. One that does not fit is refused, and takes no number. */
  async append(value: V): Promise<void> {
    this.map.write(this.count, value);
    this.count++;
    await this.map.drain();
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

/** Looks up the values of an ArrayFile by their numbers. */
export class ArrayFileReader<V = unknown> implements AsyncIterable<V>, AsyncDisposable {
  private constructor(private readonly map: MapFileReader<number, V>) {}

  /** As `MapFileReader.open`. */
  static async open<V = unknown>(
    directory: string | URL,
    options: Omit<MapFileReaderOptions<number, V>, 'key' | 'compare'> = {},
  ): Promise<ArrayFileReader<V>> {
    return new ArrayFileReader(await MapFileReader.open<number, V>(directory, { ...options, key: LongAsNumber }));
  }

  /** The value at `index`, or `undefined` outside the array. */
  get(index: number): Promise<V | undefined> {
    return this.map.get(index);
  }

  /** The number of values. */
  async length(): Promise<number> {
    return ((await this.map.closestBefore(Number.MAX_SAFE_INTEGER))?.key ?? -1) + 1;
  }

  /** The values of a range, in order. */
  async *range(range?: KeyRange<number>): AsyncGenerator<V, void> {
    for await (const { value } of this.map.range(range)) yield value;
  }

  [Symbol.asyncIterator](): AsyncGenerator<V, void> {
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
