import { ByteReader } from '../bytes/byte-reader.js';
import type { ByteWriter } from '../bytes/byte-writer.js';
import { type Column, ColumnWriter, entryCount, sliceColumn } from '../bytes/column.js';
import { putVInt, vintSize } from '../bytes/vint.js';
import type { CodecRunner } from '../codecs/runner.js';
import { locate, SequenceFileError } from '../errors.js';
import { type Limits, limitExceeded } from '../limits.js';
import type { Writable } from '../writables/writable.js';
import { CHUNK_BYTES, type Framer } from './framer.js';
import { type Compression, MARKER_LENGTH } from './header.js';

// Each short value costs the codec a call, so these make about as much work as a chunk of long ones.
const RECORD_CHUNK_RECORDS = 2048;
// Empty records never fill a block.
const MAX_CHUNK_RECORDS = 2 ** 22;
// What a record may cost a block's reader besides its own bytes, with a margin.
const RECORD_OVERHEAD = 64;

/** The part of a Writable that encoding needs. */
export type Serializer<In> = Pick<Writable<unknown, In>, 'className' | 'write'>;

/** Resolves when its compression is done, to a function that gives its bytes. Call those in the order of the chunks. */
export type Chunk = Promise<() => Uint8Array[]>;

export interface EncoderOptions {
  compression: Compression;
  compressor: CodecRunner | undefined;
  blockSize: number;
  limits: Limits;
  /** Whether both classes can be empty. If not, a reader would take an empty record for damage. */
  allowEmpty(): boolean;
}

export function createEncoder(framer: Framer, options: EncoderOptions): Encoder {
  const { compression, compressor } = options;
  if (!compressor) return new PlainEncoder(framer, options);
  return new (compression === 'block' ? BlockEncoder : RecordEncoder)(framer, options, compressor);
}

/** Turns records into chunks of a file. It does no I/O. */
export abstract class Encoder {
  /** Whether `cut` is due. */
  isFull = false;
  protected readonly maxBytes: number;
  private emptyAllowed = false;

  constructor(
    protected readonly framer: Framer,
    protected readonly options: EncoderOptions,
  ) {
    const { maxRecordBytes, maxDecompressedBytes } = options.limits;
    this.maxBytes = options.compressor ? Math.min(maxRecordBytes, maxDecompressedBytes) : maxRecordBytes;
  }

  /** The size of what `cut` would take, before compression. */
  abstract get pendingBytes(): number;

  /** Adds a record, or throws and adds nothing. */
  abstract append<K, V>(keyType: Serializer<K>, key: K, valueType: Serializer<V>, value: V): void;

  /** Lets a split begin at the next record. */
  abstract sync(): void;

  /** Reports what Hadoop's `getLength` would give now, as soon as that is known. */
  abstract mark(report: (position: number) => void): void;

  /** Ends the current chunk. `more` says that others will follow. */
  abstract cut(more: boolean): Chunk;

  /** Takes back a chunk's bytes, which the sink has finished with. */
  recycle(bytes: Uint8Array): void {
    this.framer.recycle(bytes);
  }

  /** Compression can enlarge what was just within the limit, and a reader would refuse the result. */
  protected checkStored(what: string, size: number): void {
    const { maxRecordBytes } = this.options.limits;
    if (size > maxRecordBytes) throw limitExceeded(`${what} of ${size} stored bytes`, 'maxRecordBytes', maxRecordBytes);
  }

  protected checkSize(size: number): void {
    if (size > this.maxBytes) {
      const name = size > this.options.limits.maxRecordBytes ? 'maxRecordBytes' : 'maxDecompressedBytes';
      throw limitExceeded(`a record of ${size} bytes`, name, this.maxBytes);
    }
    if (size > 0 || this.emptyAllowed) return;
    this.emptyAllowed = this.options.compression !== 'none' || this.options.allowEmpty();
    if (!this.emptyAllowed) {
      throw new SequenceFileError('INVALID_VALUE', 'the key and the value are both empty, which would read as damage');
    }
  }
}

export function writeKey<K>(type: Serializer<K>, output: ByteWriter, key: K): void {
  try {
    type.write(output, key);
  } catch (error) {
    throw refused(error, 'key', type);
  }
}

// The twin of writeKey on purpose: the engine inlines `write` only where a call site sees few types.
export function writeValue<V>(type: Serializer<V>, output: ByteWriter, value: V): void {
  try {
    type.write(output, value);
  } catch (error) {
    throw refused(error, 'value', type);
  }
}

function refused(error: unknown, side: string, type: Serializer<unknown>): SequenceFileError {
  return locate(error, 'INVALID_VALUE', { subject: `cannot write the ${side} as ${type.className}` });
}

/** NONE: records are serialized straight into their place in the file. */
class PlainEncoder extends Encoder {
  get pendingBytes(): number {
    return this.framer.output.length;
  }

  append<K, V>(keyType: Serializer<K>, key: K, valueType: Serializer<V>, value: V): void {
    const { framer } = this;
    const { output, syncState } = framer;
    const before = output.length;
    try {
      const keyStart = framer.beginRecord();
      writeKey(keyType, output, key);
      const keyEnd = output.length;
      writeValue(valueType, output, value);
      this.checkSize(output.length - keyStart);
      framer.endRecord(keyStart, keyEnd);
    } catch (error) {
      framer.rewind(before, syncState);
      throw error;
    }
    this.isFull = output.length >= CHUNK_BYTES;
  }

  sync(): void {
    this.framer.sync();
  }

  mark(report: (position: number) => void): void {
    report(this.framer.position);
  }

  cut(more: boolean): Chunk {
    const bytes = this.framer.take(more);
    this.isFull = false;
    return Promise.resolve(() => [bytes]);
  }
}

/** Collects keys and values apart, to compress them later. */
abstract class StagingEncoder extends Encoder {
  protected readonly keys = new ColumnWriter();
  protected readonly values = new ColumnWriter();
  protected abstract readonly chunkBytes: number;
  protected readonly chunkRecords: number = MAX_CHUNK_RECORDS;

  constructor(
    framer: Framer,
    options: EncoderOptions,
    protected readonly compressor: CodecRunner,
  ) {
    super(framer, options);
  }

  get pendingBytes(): number {
    return this.keys.output.length + this.values.output.length;
  }

  append<K, V>(keyType: Serializer<K>, key: K, valueType: Serializer<V>, value: V): void {
    const keys = this.keys.output;
    const values = this.values.output;
    const keyStart = keys.length;
    const valueStart = values.length;
    try {
      writeKey(keyType, keys, key);
      writeValue(valueType, values, value);
      this.checkSize(keys.length - keyStart + values.length - valueStart);
    } catch (error) {
      keys.length = keyStart;
      values.length = valueStart;
      throw error;
    }
    this.keys.endEntry();
    this.values.endEntry();
    this.isFull = this.pendingBytes >= this.chunkBytes || this.keys.count >= this.chunkRecords;
  }
}

/** RECORD: each value is compressed alone. */
class RecordEncoder extends StagingEncoder {
  protected readonly chunkBytes = CHUNK_BYTES;
  protected override readonly chunkRecords = RECORD_CHUNK_RECORDS;
  /** What must happen before a record is laid out, by its index in the chunk. */
  private steps = new Map<number, (() => void)[]>();

  sync(): void {
    this.beforeNext(() => this.framer.sync());
  }

  mark(report: (position: number) => void): void {
    this.beforeNext(() => report(this.framer.position));
  }

  private beforeNext(step: () => void): void {
    const { count } = this.keys;
    this.steps.set(count, [...(this.steps.get(count) ?? []), step]);
  }

  async cut(more: boolean): Chunk {
    const { framer, steps } = this;
    const keys = this.keys.take();
    const compressing = this.compressor.some(this.values.written());
    this.values.clear();
    this.steps = new Map();
    this.isFull = false;
    const { column: values, error } = await compressing;
    if (error) throw error;
    return () => {
      const { output } = framer;
      const [keyInput, valueInput] = [new ByteReader(keys.bytes), new ByteReader(values.bytes)];
      output.reserve(keys.bytes.length + values.bytes.length + 4 * keys.bounds.length + 64);
      for (let i = 0; i < keys.bounds.length; i += 2) {
        if (steps.has(i / 2)) runAll(steps.get(i / 2));
        const keyStart = framer.beginRecord();
        output.copy(keyInput, keys.bounds[i], keys.bounds[i + 1]);
        const keyEnd = output.length;
        output.copy(valueInput, values.bounds[i], values.bounds[i + 1]);
        this.checkStored('a record', output.length - keyStart);
        framer.endRecord(keyStart, keyEnd);
      }
      runAll(steps.get(entryCount(keys)));
      return [framer.take(more)];
    };
  }
}

function runAll(steps: readonly (() => void)[] = []): void {
  for (const step of steps) step();
}

/** BLOCK: a chunk is one block of four compressed buffers. Blocks stay within the limits that a reader applies. */
class BlockEncoder extends StagingEncoder {
  protected readonly chunkBytes = Math.min(this.options.blockSize, this.maxBytes / 2);
  protected override readonly chunkRecords = Math.min(MAX_CHUNK_RECORDS, this.maxBytes / RECORD_OVERHEAD);
  private marks: ((position: number) => void)[] = [];

  sync(): void {
    this.isFull = this.keys.count > 0;
  }

  mark(report: (position: number) => void): void {
    this.marks.push(report);
  }

  async cut(): Chunk {
    const { framer, marks } = this;
    const { count } = this.keys;
    this.isFull = false;
    this.marks = [];
    // A last record that takes the block near the limit gets a block of its own.
    const seam = this.pendingBytes > 0.6 * this.maxBytes ? count - 1 : 0;
    const compressing = [];
    if (seam > 0) compressing.push(this.compress(0, seam));
    if (count > 0) compressing.push(this.compress(seam, count));
    this.keys.clear();
    this.values.clear();
    const blocks = await Promise.all(compressing);
    return () => {
      for (const report of marks) report(framer.position);
      return count === 0 ? [framer.take()] : blocks.flatMap((block) => framer.block(block.count, block.buffers));
    };
  }

  private async compress(from: number, to: number): Promise<{ count: number; buffers: Uint8Array[] }> {
    const count = to - from;
    const buffers = (await this.compressor.all(this.gatherBuffers(from, to))).reverse();
    const size = buffers.reduce((sum, { length }) => sum + vintSize(length) + length, MARKER_LENGTH + vintSize(count));
    this.checkStored('a block', size);
    return { count, buffers };
  }

  /** The four buffers from last to first, so that the values stay where they are. */
  private gatherBuffers(from: number, to: number): Column {
    const { output } = this.values;
    const keys = sliceColumn(this.keys.written(), from, to);
    const values = sliceColumn(this.values.written(), from, to).bounds;
    const last = values.length - 1;
    const lengthsStart = output.length;
    writeLengths(values, output);
    const keysStart = output.length;
    output.writeBytes(keys.bytes.subarray(keys.bounds[0], keys.bounds[last]));
    const keysEnd = output.length;
    writeLengths(keys.bounds, output);
    const bounds = Int32Array.of(
      values[0],
      values[last],
      lengthsStart,
      keysStart,
      keysStart,
      keysEnd,
      keysEnd,
      output.length,
    );
    return { bytes: output.written(), bounds };
  }
}

function writeLengths(bounds: Int32Array, output: ByteWriter): void {
  output.reserve(3 * bounds.length);
  const { bytes } = output;
  let at = output.length;
  for (let i = 0; i < bounds.length; i += 2) {
    const length = bounds[i + 1] - bounds[i];
    if (length < 128) bytes[at++] = length;
    else at = putVInt(bytes, at, length);
  }
  output.length = at;
}
