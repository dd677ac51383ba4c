import { ByteReader } from '../bytes/byte-reader.js';
import { ByteWriter } from '../bytes/byte-writer.js';
import { ColumnWriter, entryCount } from '../bytes/column.js';
import { vintSize } from '../bytes/vint.js';
import type { CodecRunner } from '../codecs/runner.js';
import { type Chunk, Encoder, type EncoderOptions, type Serializer, writeKey, writeValue } from './encoder.js';
import { CHUNK_BYTES, type Framer } from './framer.js';
import { MARKER_LENGTH } from './header.js';

// Each short value costs the codec a call, so these make about as much work as a chunk of long ones.
const RECORD_CHUNK_RECORDS = 2048;
// Empty records never fill a block.
const MAX_BLOCK_RECORDS = 2 ** 22;
// What a record may cost a block's reader besides its own bytes, with a margin.
const RECORD_OVERHEAD = 64;

/** Collects keys and values apart, to compress them later. */
abstract class StagingEncoder extends Encoder {
  protected readonly keys = new ColumnWriter();
  protected readonly values = new ColumnWriter();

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
    this.endRecord(keys.length - keyStart, values.length - valueStart);
  }

  override recycle(bytes: Uint8Array): void {
    super.recycle(bytes);
    this.compressor.pool.recycle(bytes);
  }

  /** Notes where the record just written ends, and sets `isFull`. */
  protected abstract endRecord(keyLength: number, valueLength: number): void;
}

/** RECORD: each value is compressed alone. */
export class RecordEncoder extends StagingEncoder {
  /** What must happen before a record is laid out, by its index in the chunk. */
  private steps = new Map<number, (() => void)[]>();

  protected endRecord(): void {
    this.keys.endEntry();
    this.values.endEntry();
    this.isFull = this.pendingBytes >= CHUNK_BYTES || this.keys.count >= RECORD_CHUNK_RECORDS;
  }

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
      this.compressor.pool.recycle(values.bytes);
      return [framer.take(more)];
    };
  }
}

function runAll(steps: readonly (() => void)[] = []): void {
  for (const step of steps) step();
}

/** BLOCK: a chunk is one block of four compressed buffers. Blocks stay within the limits that a reader applies. */
export class BlockEncoder extends StagingEncoder {
  private readonly chunkBytes = Math.min(this.options.blockSize, this.maxBytes / 2);
  private readonly chunkRecords = Math.min(MAX_BLOCK_RECORDS, this.maxBytes / RECORD_OVERHEAD);
  private readonly keyLengths = new ByteWriter();
  private readonly valueLengths = new ByteWriter();
  private count = 0;
  private lastKeyLength = 0;
  private lastValueLength = 0;
  private marks: ((position: number) => void)[] = [];

  protected endRecord(keyLength: number, valueLength: number): void {
    putLength(this.keyLengths, keyLength);
    putLength(this.valueLengths, valueLength);
    this.lastKeyLength = keyLength;
    this.lastValueLength = valueLength;
    this.count++;
    this.isFull = this.pendingBytes >= this.chunkBytes || this.count >= this.chunkRecords;
  }

  sync(): void {
    this.isFull = this.count > 0;
  }

  mark(report: (position: number) => void): void {
    this.marks.push(report);
  }

  async cut(): Chunk {
    const { framer, marks, count, lastKeyLength, lastValueLength } = this;
    const ends = this.buffers().map(({ length }) => length);
    let starts = [0, 0, 0, 0];
    const compressing = [];
    // A last record that takes the block near the limit gets a block of its own.
    const isSplit = count > 1 && this.pendingBytes > 0.6 * this.maxBytes;
    if (isSplit) {
      const last = [lastValueLength, vintSize(lastValueLength), lastKeyLength, vintSize(lastKeyLength)];
      const seams = ends.map((end, i) => end - last[i]);
      compressing.push(this.compress(count - 1, starts, seams));
      starts = seams;
    }
    if (count > 0) compressing.push(this.compress(isSplit ? 1 : count, starts, ends));
    this.keys.clear();
    this.values.clear();
    this.count = this.keyLengths.length = this.valueLengths.length = 0;
    this.isFull = false;
    this.marks = [];
    const blocks = await Promise.all(compressing);
    return () => {
      for (const report of marks) report(framer.position);
      return count === 0 ? [framer.take()] : blocks.flatMap((block) => framer.block(block.count, block.buffers));
    };
  }

  /** From last to first, so that the others can be put after the values, which then stay where they are. */
  private buffers(): ByteWriter[] {
    return [this.values.output, this.valueLengths, this.keys.output, this.keyLengths];
  }

  private async compress(count: number, starts: number[], ends: number[]) {
    const [output, ...others] = this.buffers();
    const bounds = [starts[0], ends[0]];
    for (const [i, other] of others.entries()) {
      bounds.push(output.length);
      output.copy(other, starts[i + 1], ends[i + 1]);
      bounds.push(output.length);
    }
    const column = { bytes: output.written(), bounds: Int32Array.from(bounds) };
    const buffers = (await this.compressor.all(column)).reverse();
    const size = buffers.reduce((sum, { length }) => sum + vintSize(length) + length, MARKER_LENGTH + vintSize(count));
    this.checkStored('a block', size);
    return { count, buffers };
  }
}

function putLength(output: ByteWriter, length: number): void {
  if (length < 128) output.put(length);
  else output.writeVInt(length);
}
