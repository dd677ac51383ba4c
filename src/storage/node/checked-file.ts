import { crc32 } from 'node:zlib';
import { matchesAt, NO_BYTES, viewOf } from '../../bytes/arrays.js';
import { SequenceFileError } from '../../errors.js';
import type { RangeSource } from '../types.js';

const MAGIC = [0x63, 0x72, 0x63, 0];
const HEADER_BYTES = 8;
const MAX_CHUNK_BYTES = 2 ** 24;
const SCAN_BYTES = 2 ** 20;
// Below this many chunks, building the table for joining sums would cost more than it saves.
const MIN_JOINED_CHUNKS = 256;

/** Checks `data` against its side file. Like Hadoop, it passes over a side file that has no valid header. */
export async function withChecksums(data: RangeSource, sums: RangeSource): Promise<RangeSource> {
  try {
    const header = await sums.read(0, HEADER_BYTES);
    const chunkBytes = header.length === HEADER_BYTES && matchesAt(header, 0, MAGIC) ? viewOf(header).getInt32(4) : 0;
    return chunkBytes > 0 && chunkBytes <= MAX_CHUNK_BYTES ? new CheckedFile(data, sums, chunkBytes) : data;
  } finally {
    await sums.release?.();
  }
}

/** Gives only bytes that match their CRC-32. A read stops short of a bad chunk, and one that starts there fails. */
export class CheckedFile implements RangeSource {
  readonly size: number;
  readonly name: string | undefined;
  private shifts: Int32Array | undefined;

  constructor(
    private readonly data: RangeSource,
    private readonly sums: RangeSource,
    private readonly chunkBytes: number,
  ) {
    this.size = data.size;
    this.name = data.name;
  }

  async read(offset: number, length: number): Promise<Uint8Array> {
    const start = offset - (offset % this.chunkBytes);
    const { bytes, bad } = await this.check(start, offset + length);
    const end = Math.min(bad[0] ?? Infinity, offset + length);
    if (bad[0] !== start) return bytes.subarray(offset - start, end - start);
    const advice = 'if the file was changed on purpose, delete the side file; otherwise run `seqfile recover`';
    const reason = `the data does not match its checksum in ${this.sums.name}; ${advice}`;
    throw new SequenceFileError('BAD_CHECKSUM', reason, { file: this.name, offset: start });
  }

  recycle(bytes: Uint8Array): void {
    this.data.recycle?.(bytes);
  }

  async release(): Promise<void> {
    await Promise.all([this.data.release?.(), this.sums.release?.()]);
  }

  /** Every range that fails its checksums, with neighbours joined. */
  async faults(): Promise<{ start: number; end: number }[]> {
    const ranges: { start: number; end: number }[] = [];
    const step = Math.ceil(SCAN_BYTES / this.chunkBytes) * this.chunkBytes;
    for (let from = 0; from < this.size; from += step) {
      for (const start of (await this.check(from, from + step)).bad) {
        const end = Math.min(start + this.chunkBytes, this.size);
        const last = ranges.at(-1);
        if (last?.end === start) last.end = end;
        else ranges.push({ start, end });
      }
    }
    return ranges;
  }

  /** Reads whole chunks from `start` to at least `end`, and lists the offsets of the bad ones. */
  private async check(start: number, end: number): Promise<{ bytes: Uint8Array; bad: number[] }> {
    const { chunkBytes } = this;
    const count = Math.ceil((Math.min(end, this.size) - start) / chunkBytes);
    if (count <= 0) return { bytes: NO_BYTES, bad: [] };
    // Both reads start at once, so that neither reopens its file after a `release`.
    const [bytes, stored] = await Promise.all([
      readFrom(this.data, start, Math.min(count * chunkBytes, this.size - start)),
      readFrom(this.sums, HEADER_BYTES + 4 * (start / chunkBytes), 4 * count).catch(unlessRemoved),
    ]);
    const bad: number[] = [];
    if (!stored) return { bytes, bad };
    const sums = viewOf(stored);
    const whole = Math.min(Math.floor(bytes.length / chunkBytes), stored.length >> 2);
    const passed = whole >= MIN_JOINED_CHUNKS && this.allMatch(bytes, sums, whole) ? whole : 0;
    for (let i = passed; i * chunkBytes < bytes.length; i++) {
      const sum = crc32(bytes.subarray(i * chunkBytes, (i + 1) * chunkBytes));
      if (4 * i + 4 > stored.length || sum !== sums.getUint32(4 * i)) bad.push(start + i * chunkBytes);
    }
    return { bytes, bad };
  }

  /** A CRC is linear, so the stored sums join into that of all the chunks, which takes only one native call. */
  private allMatch(bytes: Uint8Array, sums: DataView, count: number): boolean {
    this.shifts ??= shiftTable(this.chunkBytes);
    const { shifts } = this;
    let sum = 0;
    for (let i = 0; i < count; i++) {
      const low = shifts[sum & 255] ^ shifts[256 + ((sum >>> 8) & 255)];
      sum = low ^ shifts[512 + ((sum >>> 16) & 255)] ^ shifts[768 + (sum >>> 24)] ^ sums.getInt32(4 * i);
    }
    return sum >>> 0 === crc32(bytes.subarray(0, count * this.chunkBytes));
  }
}

async function readFrom(source: RangeSource, offset: number, length: number): Promise<Uint8Array> {
  return source.read(offset, length);
}

/** An append removes the side file, and leaves the bytes before it as they were. */
function unlessRemoved(error: unknown): undefined {
  if (error instanceof SequenceFileError && error.code === 'NOT_FOUND') return undefined;
  throw error;
}

/** What each value of each of a CRC's four bytes contributes once `length` more bytes have followed. */
function shiftTable(length: number): Int32Array {
  const zeros = new Uint8Array(length);
  const base = crc32(zeros);
  const table = new Int32Array(1024);
  for (let bit = 0; bit < 32; bit++) {
    const shifted = crc32(zeros, 2 ** bit) ^ base;
    const row = 256 * (bit >> 3);
    const mask = 1 << (bit & 7);
    for (let low = 0; low < mask; low++) table[row + mask + low] = table[row + low] ^ shifted;
  }
  return table;
}
