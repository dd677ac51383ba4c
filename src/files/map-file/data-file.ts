import { concat, NO_BYTES, plain } from '../../bytes/arrays.js';
import { type Column, sliceColumn } from '../../bytes/column.js';
import { codecs as builtin, requireCodec } from '../../codecs/builtin.js';
import { CodecRunner } from '../../codecs/runner.js';
import { locate, SequenceFileError } from '../../errors.js';
import { RawBatch } from '../../format/batch.js';
import { type ExpandOptions, type Expansion, expand } from '../../format/expand.js';
import { BodyParser, type Frame, type ParserOptions } from '../../format/parser.js';
import { resolveLimits } from '../../limits.js';
import type { RangeSource } from '../../storage/types.js';
import { canBeEmpty } from '../../writables/writable.js';
import type { SequenceFileReader } from '../reader.js';
import type { BlockCache } from './block-cache.js';
import type { MapFileReaderOptions } from './directory.js';

// Where index entries are far apart, more than the parser takes at once would be read in vain.
const MAX_RUN_READ = 128 * 1024;
const MAX_BLOCK_READ = 2 * 2 ** 20;
const NO_BUFFERS: Column = { bytes: NO_BYTES, bounds: new Int32Array(0) };

/** Random access to the frames of a MapFile's `data`. It has no position, so calls may overlap. */
export class DataFile {
  private readonly fills = new WeakMap<RawBatch, Expansion['fill']>();

  private constructor(
    private readonly source: RangeSource,
    private readonly name: string | undefined,
    private readonly parsing: ParserOptions,
    private readonly expanding: ExpandOptions,
    private readonly cache: BlockCache,
  ) {}

  static async open(
    source: RangeSource,
    { header, keyType, valueType, name }: SequenceFileReader,
    { backend = 'auto', codecs, limits: given }: MapFileReaderOptions,
    cache: BlockCache,
  ): Promise<DataFile> {
    const limits = resolveLimits(given);
    const settings = { direction: 'decompress', backend, limit: limits.maxDecompressedBytes } as const;
    const { codecClass } = header;
    const codec = codecClass ? requireCodec(codecClass, codecs) : undefined;
    // A lookup waits for each block, so another thread would only add to its time.
    const decompressor = codec && (await CodecRunner.load(codec, settings, false));
    const piecemeal =
      codec === builtin.snappy ? (await import('../../codecs/snappy.js')).piecemealDecompressor() : undefined;
    const allowEmpty = () => canBeEmpty(keyType) && canBeEmpty(valueType);
    const parsing = { header, limits, allowEmpty, size: source.size };
    return new DataFile(source, name, parsing, { decompressor, keysOnly: false, limits, piecemeal }, cache);
  }

  /** The frame at `start`, which probably ends by `end`. Its keys can be read; its values need `record`. */
  frameAt(start: number, end: number): Promise<RawBatch | undefined> {
    if (this.parsing.header.compression !== 'block') return this.load(start, Math.min(end - start, MAX_RUN_READ));
    return this.cache.get(`${start} ${this.name}`, () => this.load(start, Math.min(end - start, MAX_BLOCK_READ)));
  }

  /** One record of a frame, as a batch whose bytes are the caller's to keep or change. */
  async record(batch: RawBatch, index: number): Promise<RawBatch> {
    const { frame } = batch.origin;
    const origin = { ...batch.origin, skipped: index };
    if (frame.kind === 'block') {
      try {
        this.fills.get(batch)?.(batch.values.bounds[2 * index], batch.values.bounds[2 * index + 1]);
      } catch (error) {
        throw locate(error, 'BAD_COMPRESSED_DATA', { file: this.name, offset: frame.start });
      }
      return new RawBatch(own(batch.keyBytes(index)), own(batch.valueBytes(index)), origin);
    }
    const one = {
      ...frame,
      keys: sliceColumn(frame.keys, index, index + 1),
      values: sliceColumn(frame.values, index, index + 1),
    };
    const { keys, values, error } = await expand(one, 0, this.expanding);
    if (error) throw locate(error, error.code, { file: this.name });
    return new RawBatch(keys, values, origin);
  }

  private async load(start: number, likelyLength: number): Promise<RawBatch | undefined> {
    const { source } = this;
    const parser = new BodyParser(this.parsing, start);
    try {
      let bytes = NO_BYTES;
      let frame: Frame | undefined;
      while (!frame) {
        const { position, needed } = parser;
        if (position >= source.size) return undefined;
        while (bytes.length < needed) {
          const length = Math.min(Math.max(needed, likelyLength), source.size - position) - bytes.length;
          if (length <= 0) throw parser.truncated(bytes.length);
          const reading = source.read(position + bytes.length, length);
          const part = plain(reading instanceof Uint8Array ? reading : await reading);
          if (part.length === 0) throw new SequenceFileError('FILE_CHANGED', 'the file shrank after it was opened');
          bytes = bytes.length === 0 ? part : concat([bytes, part]);
        }
        frame = parser.parse(bytes);
        if (!frame) bytes = bytes.subarray(parser.position - position);
      }
      if (frame.kind === 'run') return this.batchOf(frame, frame);
      const expansion = await expand(frame, 0, this.expanding);
      if (expansion.error) throw expansion.error;
      // The stored bytes stay only while values may still need them.
      const batch = this.batchOf(expansion.fill ? frame : { ...frame, buffers: NO_BUFFERS }, expansion);
      this.fills.set(batch, expansion.fill);
      return batch;
    } catch (error) {
      throw locate(error, 'IO_ERROR', { file: this.name });
    }
  }

  private batchOf(frame: Frame, { keys, values }: { keys: Column; values: Column }): RawBatch {
    const { limits } = this.parsing;
    return new RawBatch(keys, values, { frame, skipped: 0, file: this.name, recordsBefore: undefined, limits });
  }
}

function own(bytes: Uint8Array): Column {
  return { bytes: bytes.slice(), bounds: Int32Array.of(0, bytes.length) };
}
