import { requireCodec } from '../codecs/builtin.js';
import { BACKENDS } from '../codecs/codec.js';
import { CodecRunner } from '../codecs/runner.js';
import { choiceOption, integerOption, locate } from '../errors.js';
import type { RawBatch } from '../format/batch.js';
import { type Header, MARKER_LENGTH } from '../format/header.js';
import { BodyParser } from '../format/parser.js';
import { type Limits, resolveLimits } from '../limits.js';
import type { Input } from '../storage/input.js';
import { openInput } from '../storage/open.js';
import type { Source } from '../storage/types.js';
import { defaultRegistry } from '../writables/registry.js';
import { canBeEmpty, type Writable } from '../writables/writable.js';
import { Cursor } from './cursor.js';
import { chooseType, type KeyValue, type ReaderOptions } from './reader-options.js';
import type { Recovery } from './recovery/open.js';
import { type BatchSource, findSync, readHeader, Scanner } from './scanner.js';

// Decoded records in larger arrays would outlive the young generation.
const MAX_DECODED_BATCH = 1024;

let recovering: Promise<typeof import('./recovery/open.js')> | undefined;

/** Even for a module that is loaded, `import` costs as much as opening a file. */
function loadRecovery() {
  recovering ??= import('./recovery/open.js');
  return recovering;
}

/**
 * Reads a SequenceFile. Every form of reading continues from the same position, and a loop that ends or breaks
 * releases the file. Damage is raised after the intact records before it.
 */
export class SequenceFileReader<K = unknown, V = unknown> implements AsyncIterable<KeyValue<K, V>>, AsyncDisposable {
  /** The Writable that decodes keys. */
  readonly keyType: Writable<K, unknown>;
  /** The Writable that decodes values. */
  readonly valueType: Writable<V, unknown>;
  private readonly cursor: Cursor;
  private stopAt = Infinity;

  private constructor(
    private readonly input: Input,
    readonly header: Header,
    private readonly limits: Limits,
    private readonly options: ReaderOptions<K, V>,
    private readonly recovery?: Recovery,
  ) {
    const { registry = defaultRegistry } = options;
    this.keyType = chooseType('key', options.key, header.keyClass, registry);
    this.valueType = chooseType('value', options.value, header.valueClass, registry);
    // Fresh buffers that wait to be read cause full collections. Only BLOCK hands out none of the stored bytes.
    if (header.compression === 'block' && !recovery) input.lentFrom = header.length;
    this.cursor = new Cursor(input, header.length, (offset, keysOnly) => this.scan(offset, keysOnly));
  }

  /** Reads the header. A file whose classes or codec are unknown still opens. */
  static async open<K = unknown, V = unknown>(
    source: Source,
    options: ReaderOptions<K, V> = {},
  ): Promise<SequenceFileReader<K, V>> {
    const limits = resolveLimits(options.limits);
    choiceOption('backend', options.backend ?? 'auto', BACKENDS);
    let input = await openInput(source, options);
    try {
      const recovery = options.onDamage && (await (await loadRecovery()).openRecovery(input, source, limits, options));
      input = recovery?.input ?? input;
      const header = recovery?.header ?? (await readHeader(input, limits));
      const reader = new SequenceFileReader(input, header, limits, options, recovery);
      for (const type of [reader.keyType, reader.valueType])
        if (type.load || type.withRegistry) await (options.registry ?? defaultRegistry).load(type);
      if (options.split) await reader.enterSplit(options.split.start, options.split.end);
      return reader;
    } catch (error) {
      await input.release();
      throw locate(error, 'IO_ERROR', { file: input.name });
    }
  }

  /** What errors call the file. */
  get name(): string | undefined {
    return this.input.name;
  }

  /** The file's size in bytes. A stream has none. */
  get size(): number | undefined {
    return this.input.size;
  }

  /** The offset after the last record read, or after its block. `seek` takes it. */
  get position(): number {
    return this.cursor.position;
  }

  /** Whether a sync marker came right before the last record read. */
  get syncSeen(): boolean {
    return this.cursor.syncSeen;
  }

  /** The next record, or nothing at the end. */
  async read(): Promise<KeyValue<K, V> | undefined> {
    const { cursor } = this;
    while (!cursor.isReady(false)) {
      if (await cursor.fill(false)) continue;
      // A released stream could not report its end a second time.
      if (this.size !== undefined) await cursor.release();
      return undefined;
    }
    return this.decode(cursor.batch, cursor.index++);
  }

  [Symbol.asyncIterator](): AsyncIterableIterator<KeyValue<K, V>> {
    return this.cursor.iterate(false, (batch, index) => this.decode(batch, index));
  }

  /** The keys alone. Values are not decompressed. */
  keys(): AsyncIterableIterator<K> {
    return this.cursor.iterate(true, (batch, index) => batch.readKey(index, this.keyType));
  }

  /** Each side's serialized, decompressed bytes. */
  rawRecords(): AsyncIterableIterator<KeyValue<Uint8Array, Uint8Array>> {
    return this.cursor.iterate(false, (batch, index) => ({
      key: batch.keyBytes(index),
      value: batch.valueBytes(index),
    }));
  }

  /** Calls `visit` with each record, and waits for it if it returns a promise. This is the fastest way to decode. */
  async forEach(visit: (key: K, value: V) => unknown): Promise<void> {
    const { cursor } = this;
    try {
      while (await cursor.fill(false)) await this.visitReady(visit);
    } finally {
      await cursor.release();
    }
  }

  /** The records in arrays. */
  async *batches(): AsyncGenerator<KeyValue<K, V>[], void> {
    const { cursor } = this;
    try {
      while (await cursor.fill(false)) {
        const records: KeyValue<K, V>[] = [];
        try {
          this.decodeReady(records);
        } finally {
          // The records before one that fails are given out first.
          if (records.length > 0) yield records;
        }
      }
    } finally {
      await cursor.release();
    }
  }

  /** The records in serialized batches, for counting, copying or decoding on demand. */
  async *rawBatches({ keysOnly = false }: { keysOnly?: boolean } = {}): AsyncGenerator<RawBatch, void> {
    const { cursor } = this;
    try {
      while (await cursor.fill(keysOnly)) {
        const batch = cursor.batch.slice(cursor.index);
        cursor.index = cursor.count;
        yield batch;
      }
    } finally {
      await cursor.release();
    }
  }

  /** The number of records from here on. It checks their framing, and does not decompress values. */
  async count(): Promise<number> {
    let count = 0;
    for await (const batch of this.rawBatches({ keysOnly: true })) count += batch.count;
    return count;
  }

  /** Continues at an offset that `position` gave. In a BLOCK file, only the start of a block will do. */
  async seek(position: number): Promise<void> {
    await this.cursor.moveTo(integerOption('the position', position, this.header.length, this.size));
  }

  /** Continues at the first sync marker at or after any offset, as Hadoop's `sync` does. */
  async sync(position: number): Promise<void> {
    const { header, input, cursor } = this;
    if (integerOption('the position', position, 0) < header.length) return cursor.moveTo(header.length, true);
    await cursor.moveTo(position);
    const found = header.sync && (await findSync(input, header.sync, position, this.stopAt));
    const { size = Infinity } = this;
    // Hadoop overlooks a marker that ends the file.
    await cursor.moveTo(found === undefined || found + MARKER_LENGTH === size ? size : found);
  }

  /** Releases the file for good. */
  async close(): Promise<void> {
    await this.cursor.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  private decode(batch: RawBatch, index: number): KeyValue<K, V> {
    return { key: batch.readKey(index, this.keyType), value: batch.readValue(index, this.valueType) };
  }

  // The hot loops stand outside the async functions, where the engine optimizes them better.
  private visitReady(visit: (key: K, value: V) => unknown): unknown {
    const { cursor, keyType, valueType } = this;
    const { batch } = cursor;
    while (cursor.index < cursor.count) {
      const index = cursor.index++;
      const result = visit(batch.readKey(index, keyType), batch.readValue(index, valueType));
      if (typeof result === 'object' && result !== null && 'then' in result) return result;
    }
    return undefined;
  }

  private decodeReady(records: KeyValue<K, V>[]): void {
    const { cursor } = this;
    const end = Math.min(cursor.count, cursor.index + MAX_DECODED_BATCH);
    while (cursor.index < end) records.push(this.decode(cursor.batch, cursor.index++));
  }

  private async enterSplit(start: number, end: number): Promise<void> {
    integerOption('split.start', start, 0);
    this.stopAt = this.input.likelyEnd = end === Infinity ? end : integerOption('split.end', end, start);
    // A run of records belongs to the split that holds its marker's first byte, and the first run to the header's end.
    if (start > this.header.length) await this.sync(start);
    else if (end <= this.header.length) await this.cursor.moveTo(this.size ?? Infinity);
  }

  private async scan(offset: number, keysOnly: boolean): Promise<BatchSource> {
    const { recovery, stopAt } = this;
    if (recovery) return recovery.scanner(offset, stopAt, (...place) => this.scanUnder(false, ...place));
    return this.scanUnder(keysOnly, this.header, offset, stopAt);
  }

  private async scanUnder(
    keysOnly: boolean,
    header: Header,
    offset: number,
    stopAt: number,
    empty?: boolean,
  ): Promise<Scanner> {
    const { input, limits, options } = this;
    let decompressor: CodecRunner | undefined;
    if (header.codecClass !== undefined) {
      const settings = {
        direction: 'decompress',
        backend: options.backend ?? 'auto',
        limit: limits.maxDecompressedBytes,
      } as const;
      try {
        decompressor = await CodecRunner.load(requireCodec(header.codecClass, options.codecs), settings);
      } catch (error) {
        throw locate(error, 'UNKNOWN_CODEC', { file: input.name });
      }
    }
    const allowEmpty = () => empty ?? (canBeEmpty(this.keyType) && canBeEmpty(this.valueType));
    const parser = new BodyParser({ header, limits, allowEmpty, size: input.size }, offset, stopAt);
    return new Scanner(input, parser, { decompressor, keysOnly, limits }, offset === header.length ? 0 : undefined);
  }
}
