import { concat, NO_BYTES, plain } from '../../bytes/arrays.js';
import { type Column, sliceColumn } from '../../bytes/column.js';
import { codecs as builtin, requireCodec } from '../../codecs/builtin.js';
import type { Piece, Piecemeal } from '../../codecs/piecemeal.js';
import { CodecRunner } from '../../codecs/runner.js';
import { locate, messageOf, SequenceFileError } from '../../errors.js';
import { RawBatch } from '../../format/batch.js';
import { type ExpandOptions, expand } from '../../format/expand.js';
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
  /** For a block whose values are still in the file, their pieces and the offset that those count from. */
  private readonly stored = new WeakMap<RawBatch, { pieces: readonly Piece[]; base: number }>();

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
    const piecemeal = codec === builtin.snappy ? (await import('../../codecs/snappy.js')).piecemeal() : undefined;
    const allowEmpty = () => canBeEmpty(keyType) && canBeEmpty(valueType);
    const parsing = { header, limits, allowEmpty, size: source.size };
    return new DataFile(source, name, parsing, { decompressor, keysOnly: false, limits, piecemeal }, cache);
  }

  /** The frame at `start`, which probably ends by `end`. Its keys can be read; its values need `record`. */
  frameAt(start: number, end: number): Promise<RawBatch | undefined> {
    if (this.parsing.header.compression !== 'block') return this.load(start, Math.min(end - start, MAX_RUN_READ));
    return this.cache.blocks.get(`${start} ${this.name}`, () =>
      this.load(start, Math.min(end - start, MAX_BLOCK_READ)),
    );
  }

  /** One record of a frame, as a batch whose bytes are the caller's to keep or change. */
  async record(batch: RawBatch, index: number): Promise<RawBatch> {
    const { frame } = batch.origin;
    const origin = { ...batch.origin, skipped: index };
    if (frame.kind === 'block') {
      return new RawBatch(own([batch.keyBytes(index)]), own(await this.valueParts(batch, index)), origin);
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

  private async valueParts(batch: RawBatch, index: number): Promise<Uint8Array[]> {
    const stored = this.stored.get(batch);
    if (!stored) return [batch.valueBytes(index)];
    const [start, end] = batch.values.bounds.subarray(2 * index);
    const parts = [];
    for (const piece of stored.pieces) {
      if (piece.end <= start || piece.start >= end) continue;
      const offset = stored.base + piece.storedStart;
      const bytes = await this.cache.pieces.get(`${offset} ${this.name}`, () => this.loadPiece(offset, piece, batch));
      parts.push(bytes.subarray(Math.max(start - piece.start, 0), end - piece.start));
    }
    return parts;
  }

  private async loadPiece(offset: number, piece: Piece, { origin }: RawBatch): Promise<Uint8Array> {
    const length = piece.storedEnd - piece.storedStart;
    let chunk = NO_BYTES;
    try {
      while (chunk.length < length)
        chunk = extended(chunk, await this.source.read(offset + chunk.length, length - chunk.length));
    } catch (error) {
      throw locate(error, 'IO_ERROR', { file: this.name });
    }
    try {
      return (this.expanding.piecemeal as Piecemeal).decompress(chunk, piece.end - piece.start).slice();
    } catch (error) {
      const reason = `the compressed data is damaged (${messageOf(error)})`;
      throw new SequenceFileError('BAD_COMPRESSED_DATA', reason, { file: this.name, offset: origin.frame.start });
    }
  }

  private async load(start: number, likelyLength: number): Promise<RawBatch | undefined> {
    const { size } = this.source;
    const parser = new BodyParser(this.parsing, start);
    try {
      let bytes = NO_BYTES;
      let frame: Frame | undefined;
      while (!frame) {
        const { position, needed } = parser;
        if (position >= size) return undefined;
        if (needed > size - position) throw parser.truncated(size - position);
        while (bytes.length < needed) {
          const length = Math.min(Math.max(needed, likelyLength), size - position) - bytes.length;
          const part = this.source.read(position + bytes.length, length);
          // A local file answers at once, and a lookup is short enough for one promise to matter.
          bytes = extended(bytes, part instanceof Uint8Array ? part : await part);
        }
        frame = parser.parse(bytes);
        if (!frame) bytes = bytes.subarray(parser.position - position);
      }
      if (frame.kind === 'run') return this.batchOf(frame, frame);
      const { error, pieces, ...columns } = await expand(frame, 0, this.expanding);
      if (error) throw error;
      const batch = this.batchOf({ ...frame, buffers: NO_BUFFERS }, columns);
      if (pieces) this.stored.set(batch, { pieces, base: frame.start + frame.buffers.bounds[6] });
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

function extended(bytes: Uint8Array, part: Uint8Array): Uint8Array {
  if (part.length === 0) throw new SequenceFileError('FILE_CHANGED', 'the file shrank after it was opened');
  return bytes.length === 0 ? plain(part) : concat([bytes, part]);
}

function own(parts: Uint8Array[]): Column {
  const bytes = concat(parts);
  return { bytes, bounds: Int32Array.of(0, bytes.length) };
}
