import { compareWords, NO_BYTES, viewOf } from '../bytes/arrays.js';
import { ByteReader } from '../bytes/byte-reader.js';
import { type Column, entryCount, entryOf, sliceColumn } from '../bytes/column.js';
import { vintLength } from '../bytes/vint.js';
import type { Piece, Piecemeal } from '../codecs/piecemeal.js';
import type { CodecRunner } from '../codecs/runner.js';
import { locate, SequenceFileError } from '../errors.js';
import { type Limits, limitExceeded } from '../limits.js';
import { recordOffset } from './batch.js';
import type { Block, Frame, Run } from './parser.js';

const NO_ENTRIES: Column = { bytes: NO_BYTES, bounds: new Int32Array(0) };
const BOUNDS_BYTES_PER_RECORD = 16;

/** The records of a frame, decompressed. A run may come in several parts. */
export interface Expansion {
  readonly keys: Column;
  readonly values: Column;
  /** Comes after these records. */
  readonly error?: SequenceFileError;
  /** If present, the values have only their bounds, and these hold their bytes. */
  readonly pieces?: readonly Piece[];
}

export interface ExpandOptions {
  readonly decompressor: CodecRunner | undefined;
  readonly keysOnly: boolean;
  /** Leaves a block's values to be decompressed as they are needed. */
  readonly piecemeal?: Piecemeal;
  readonly limits: Limits;
}

export function frameCount(frame: Frame): number {
  return frame.kind === 'block' ? frame.count : entryCount(frame.keys);
}

/** Decompresses a frame, passing over the first `done` records of a run. It reports a failure in its result, never by rejecting. */
export async function expand(frame: Frame, done: number, options: ExpandOptions): Promise<Expansion> {
  try {
    return await (frame.kind === 'block' ? expandBlock(frame, options) : expandRun(frame, done, options));
  } catch (error) {
    return {
      keys: NO_ENTRIES,
      values: NO_ENTRIES,
      error: locate(error, 'BAD_COMPRESSED_DATA', { offset: frame.start }),
    };
  }
}

async function expandRun(run: Run, done: number, { decompressor, keysOnly }: ExpandOptions): Promise<Expansion> {
  if (keysOnly || !decompressor) return { keys: run.keys, values: keysOnly ? NO_ENTRIES : run.values };
  const { column: values, error } = await decompressor.some(sliceColumn(run.values, done));
  const end = done + entryCount(values);
  const keys = sliceColumn(run.keys, done, end);
  return { keys, values, error: error && locate(error, error.code, { offset: recordOffset(run, end) }) };
}

async function expandBlock(
  block: Block,
  { decompressor, keysOnly, limits, piecemeal }: ExpandOptions,
): Promise<Expansion> {
  if (!decompressor) throw new TypeError('a block needs a decompressor');
  const pieces = piecemeal?.cut(entryOf(block.buffers, 3), limits.maxDecompressedBytes);
  const [keyLengths, keys, valueLengths, values = NO_BYTES] = await decompressor.all(
    sliceColumn(block.buffers, 0, keysOnly ? 2 : pieces ? 3 : 4),
  );
  const { count } = block;
  const valuesSize = pieces?.at(-1)?.end ?? values.length;
  return {
    keys: { bytes: keys, bounds: boundsOf(keyLengths, keys.length, count, limits) },
    values: keysOnly ? NO_ENTRIES : { bytes: values, bounds: boundsOf(valueLengths, valuesSize, count, limits) },
    pieces,
  };
}

function boundsOf(lengths: Uint8Array, total: number, count: number, limits: Limits): Int32Array {
  const mismatch = () =>
    new SequenceFileError('BAD_LENGTH', `the lengths in a block of ${count} records do not match its data`);
  if (count > lengths.length) throw mismatch();
  if (count * BOUNDS_BYTES_PER_RECORD > limits.maxDecompressedBytes) {
    throw limitExceeded(
      `the memory for a block of ${count} records`,
      'maxDecompressedBytes',
      limits.maxDecompressedBytes,
    );
  }
  if (lengths.length === count && total === count * lengths[0] && isUniform(lengths))
    return evenBounds(lengths[0], count);
  const bounds = new Int32Array(2 * count);
  if (!fillBounds(bounds, lengths, total)) throw mismatch();
  return bounds;
}

function isUniform(lengths: Uint8Array): boolean {
  const view = viewOf(lengths);
  return lengths[0] < 0x80 && compareWords(view, 0, lengths.length - 1, view, 1, lengths.length) === 0;
}

// The bounds of numbers take more memory than the numbers do, and are the same in every block.
const sharedBounds = new Map<number, WeakRef<Int32Array>>();

/** The bounds of entries that all have one size. */
function evenBounds(size: number, count: number): Int32Array {
  let bounds = sharedBounds.get(size)?.deref();
  if (!bounds || bounds.length < 2 * count) {
    bounds = new Int32Array(2 * (count + (count >> 3)));
    for (let i = 0; i < bounds.length; i++) bounds[i] = size * ((i + 1) >> 1);
    sharedBounds.set(size, new WeakRef(bounds));
  }
  return bounds.subarray(0, 2 * count);
}

/** Returns whether the lengths are exactly enough for `bounds`, and add up to `total`. */
function fillBounds(bounds: Int32Array, lengths: Uint8Array, total: number): boolean {
  const input = new ByteReader(lengths);
  let at = 0;
  let end = 0;
  for (let i = 0; i < bounds.length; i += 2) {
    if (at >= lengths.length) return false;
    let length = lengths[at++];
    if (length > 127) {
      input.position = at - 1;
      at = input.position + vintLength(length - 256);
      length = at > lengths.length ? -1 : Number(input.readVLongCompact());
    }
    if (length < 0 || length > total - end) return false;
    bounds[i] = end;
    bounds[i + 1] = end += length;
  }
  return at === lengths.length && end === total;
}
