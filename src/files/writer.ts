import { TASKS_IN_FLIGHT } from '#codec-threads';
import type { ByteReader } from '../bytes/byte-reader.js';
import { entryCount } from '../bytes/column.js';
import { invalidValue, locate, messageOf, SequenceFileError } from '../errors.js';
import type { RawBatch } from '../format/batch.js';
import type { Encoder, Serializer } from '../format/encoder.js';
import { isPath } from '../storage/locate.js';
import { createSink } from '../storage/open.js';
import type { Sink, Target } from '../storage/types.js';
import { Text } from '../writables/text.js';
import { type AnyWritable, checkSerialized, type Writable } from '../writables/writable.js';
import type { KeyValue } from './reader-options.js';
import { MIN_RUN, TextRun } from './text-run.js';
import { prepareEncoder, type WriterOptions } from './writer-options.js';

const READY = Promise.resolve();
const MAX_CHUNKS_IN_FLIGHT = Math.max(TASKS_IN_FLIGHT, 2);
const MAX_BYTES_IN_FLIGHT = 32 * 2 ** 20;

/** Copies what a cursor covers. */
export const COPY: Serializer<ByteReader> = {
  className: 'serialized bytes',
  write: (output, input) => output.copy(input, input.position, input.end),
};

/** What the writers of SequenceFiles and MapFiles offer to code that only moves records. */
export interface RecordCopier extends Pick<SequenceFileWriter, 'drain' | 'close' | 'abort'> {
  copy(key: ByteReader, value: ByteReader): void;
}

/**
 * Writes a SequenceFile. Only `close` commits it, and `abort` discards what was not flushed. Each method that adds
 * records serializes them before it returns; awaiting it keeps memory flat.
 */
export class SequenceFileWriter<K = unknown, V = unknown> {
  /** The Writable that encodes keys. */
  readonly keyType: Writable<unknown, K>;
  /** The Writable that encodes values. */
  readonly valueType: Writable<unknown, V>;
  /** The chunks on their way to the sink, oldest first. Each waits for the one before it. */
  private readonly inFlight: { underWay: Promise<void>; written: Promise<void> }[] = [];
  private bytesInFlight = 0;
  /** Resolves when there is room for another chunk. */
  private room = READY;
  private failure: SequenceFileError | undefined;
  /** The latest error that came from a record, and not from its source. */
  private refusal: unknown;
  /** Rejects each `mark` that is still unknown. */
  private readonly marks = new Set<(error: unknown) => void>();
  private closing: Promise<void> | undefined;
  private aborting: Promise<void> | undefined;

  private constructor(
    private readonly encoder: Encoder,
    private readonly sink: Sink,
    private readonly name: string | undefined,
    options: WriterOptions<K, V>,
  ) {
    this.keyType = options.key;
    this.valueType = options.value;
  }

  /** Starts a file. A path gets its name only on `close`, and is refused if it exists, unless `overwrite` is set. */
  static async create<K, V>(target: Target, options: WriterOptions<K, V>): Promise<SequenceFileWriter<K, V>> {
    const existing = options?.append ? await (await import('./append.js')).openForAppend(target, options) : undefined;
    const encoder = existing?.encoder ?? (await prepareEncoder(options));
    // An append may flush, whether or not its file existed.
    const sink = existing?.sink ?? (await createSink(target, options, options.live || options.append));
    const writer = new SequenceFileWriter(encoder, sink, isPath(target) ? String(target) : undefined, options);
    if (options.live) {
      await writer.flush().catch(async (error) => {
        await writer.abort(error);
        throw error;
      });
    }
    return writer;
  }

  /** Adds a record. A value that does not fit its type is refused, and the writer stays usable. */
  append(key: K, value: V): Promise<void> {
    try {
      this.write(key, value);
    } catch (error) {
      return this.rejection(error);
    }
    return this.drain();
  }

  /** Adds a record that is already serialized. The bytes must be exactly one value of each type. */
  appendRaw(key: Uint8Array, value: Uint8Array): Promise<void> {
    try {
      this.writeRaw(key, value);
    } catch (error) {
      return this.rejection(error);
    }
    return this.drain();
  }

  /** `append` for synchronous code: it throws where that rejects. Await `drain` now and then to keep memory flat. */
  write(key: K, value: V): void {
    this.add(this.keyType, key, this.valueType, value);
  }

  /** `appendRaw` for synchronous code. */
  writeRaw(key: Uint8Array, value: Uint8Array): void {
    this.copy(checkSerialized(this.keyType, key), checkSerialized(this.valueType, value));
  }

  /** Resolves when the writer has room for more. */
  drain(): Promise<void> {
    const { room } = this;
    this.room = READY;
    return room;
  }

  /** Copies a reader's records as they are. The caller sees to it that the classes are the same. */
  async appendBatch(batch: RawBatch): Promise<void> {
    if (entryCount(batch.values) < batch.count) {
      throw new SequenceFileError('INVALID_VALUE', 'the batch has no values; read it without `keysOnly`');
    }
    for (let i = 0; i < batch.count; i++) this.copy(batch.key(i), batch.value(i));
    await this.drain();
  }

  /** @internal Copies the record that two cursors cover, unchecked. */
  copy(key: ByteReader, value: ByteReader): void {
    this.add(COPY, key, COPY, value);
  }

  /** @internal Adds a record through other serializers of the same classes. */
  add<A, B>(keyType: Serializer<A>, key: A, valueType: Serializer<B>, value: B): void {
    this.checkOpen();
    this.encoder.append(keyType, key, valueType, value);
    if (this.encoder.isFull) this.submit(true);
  }

  /** Adds every record. If `records` throws, the file is discarded. A refused value only ends the call. */
  async appendAll(records: Iterable<KeyValue<K, V>> | AsyncIterable<KeyValue<K, V>>): Promise<void> {
    this.checkOpen();
    try {
      if (Array.isArray(records)) {
        const texts = this.valueType === (Text as AnyWritable) && records.length >= MIN_RUN ? new TextRun() : undefined;
        for (let next = 0; next < records.length; await this.drain()) next = this.addSome(records, next, texts);
      } else if (Symbol.asyncIterator in records) {
        for await (const record of records) if (this.addRecord(record, this.valueType)) await this.drain();
      } else {
        for (const record of records) if (this.addRecord(record, this.valueType)) await this.drain();
      }
    } catch (error) {
      if (error !== this.refusal || error === undefined) await this.abort(error);
      throw error;
    }
  }

  /** Lets a split begin at the next record: writes a sync marker, or ends the block. */
  async sync(): Promise<void> {
    this.checkOpen();
    this.encoder.sync();
    if (this.encoder.isFull) this.submit(true);
    await this.drain();
  }

  /**
   * What Hadoop's `getLength` would give now: where the next record goes, or in BLOCK the start of the pending block.
   * It resolves once what precedes is compressed, at the latest on `close`, so do not wait for it before adding more.
   */
  mark(): Promise<number> {
    return handled(
      new Promise((resolve, reject) => {
        this.checkOpen();
        this.marks.add(reject);
        this.encoder.mark((position) => {
          this.marks.delete(reject);
          resolve(position);
        });
      }),
    );
  }

  /** Makes every record so far durable, visible and safe from `abort`. A path needs `live` or `append`. */
  async flush(): Promise<void> {
    this.checkOpen();
    if (this.name !== undefined && !this.sink.flush) {
      const reason = 'flushing needs `live: true` or `append: true`, and a file system with files that grow';
      throw new SequenceFileError('UNSUPPORTED', reason, { file: this.name });
    }
    this.submit(true, true);
    await this.allWritten();
    if (!this.failure) return;
    await this.discard();
    throw this.failure;
  }

  /** Writes what is pending and commits the file. If any write has failed, it discards the file and rejects. */
  close(): Promise<void> {
    this.closing ??= this.finish();
    return this.closing;
  }

  /** Discards the file, or cuts a live or continued one back to the last flush. After a successful `close` it does nothing. */
  async abort(reason?: unknown): Promise<void> {
    if (this.closing) return this.closing.catch(() => {});
    const detail = reason === undefined ? '' : ` (${messageOf(reason)})`;
    this.failure ??= new SequenceFileError('CLOSED', `the file was discarded${detail}`, {
      file: this.name,
      cause: reason,
    });
    await this.discard();
  }

  /** Adds records until the writer needs draining, and returns the index of the next. */
  private addSome(records: readonly KeyValue<K, V>[], from: number, texts: TextRun | undefined): number {
    let next = from;
    while (next < records.length && this.room === READY) {
      const ahead = texts?.encodeAhead(records, next) ?? 0;
      if (texts && ahead > 0) for (const end = next + ahead; next < end; ) this.addRecord(records[next++], texts);
      else this.addRecord(records[next++], this.valueType);
    }
    return next;
  }

  /** Returns whether the writer needs draining. */
  private addRecord(record: KeyValue<K, V>, valueType: Serializer<V>): boolean {
    try {
      const key = record?.key;
      const value = record?.value;
      if (key === undefined && value === undefined) checkRecord(record);
      this.add(this.keyType, key, valueType, value);
      return this.room !== READY;
    } catch (error) {
      this.refusal = error;
      throw error;
    }
  }

  private rejection(error: unknown): Promise<void> {
    return error === this.failure ? handled(Promise.reject(error)) : Promise.reject(error);
  }

  private checkOpen(): void {
    if (this.failure !== undefined || this.closing !== undefined) throw this.whyClosed();
  }

  private whyClosed(): SequenceFileError {
    return this.failure ?? new SequenceFileError('CLOSED', 'the writer is closed', { file: this.name });
  }

  /** Sends the current chunk on its way. */
  private submit(more: boolean, flush = false): void {
    const { inFlight } = this;
    const size = this.encoder.pendingBytes;
    const chunk = handled(this.encoder.cut(more));
    let reportUnderWay = () => {};
    const underWay = new Promise<void>((resolve) => {
      reportUnderWay = resolve;
    });
    const written = this.allWritten()
      .then(async () => {
        const pieces = (await chunk)();
        for (const bytes of pieces) {
          const writing = !this.failure && bytes.length > 0 && this.sink.write(bytes);
          if (bytes === pieces.at(-1)) reportUnderWay();
          await writing;
          if (this.sink.borrows) this.encoder.recycle(bytes);
        }
        if (flush && !this.failure) await this.sink.flush?.();
      })
      .catch((error) => this.fail(error))
      .then(() => {
        reportUnderWay();
        inFlight.shift();
        this.bytesInFlight -= size;
      });
    inFlight.push({ underWay, written });
    this.bytesInFlight += size;
    // The caller goes on once the sink has work, so that the two run side by side.
    const wait = this.bytesInFlight > MAX_BYTES_IN_FLIGHT ? written : inFlight.at(-MAX_CHUNKS_IN_FLIGHT)?.underWay;
    if (wait) this.room = handled(wait.then(() => this.failure && Promise.reject(this.failure)));
  }

  private allWritten(): Promise<void> {
    return this.inFlight.at(-1)?.written ?? READY;
  }

  private async finish(): Promise<void> {
    if (!this.failure) {
      this.submit(false);
      await this.allWritten();
    }
    try {
      if (!this.failure) return await this.sink.commit();
    } catch (error) {
      this.fail(error);
    }
    await this.discard();
    throw this.failure;
  }

  private discard(): Promise<void> {
    for (const reject of this.marks) reject(this.failure);
    this.marks.clear();
    // The failure that led here is the one to report.
    this.aborting ??= this.allWritten()
      .then(() => this.sink.abort(this.failure))
      .catch(() => {});
    return this.aborting;
  }

  private fail(error: unknown): void {
    this.failure ??= locate(error, 'IO_ERROR', { file: this.name });
    void this.discard();
  }
}

function checkRecord(record: unknown): void {
  if (record instanceof Object && ('key' in record || 'value' in record)) return;
  throw invalidValue('a record of the form { key, value }', record);
}

/** A failure that nobody awaits must not end the process, because `close` reports it. */
function handled<T>(promise: Promise<T>): Promise<T> {
  promise.catch(() => {});
  return promise;
}
