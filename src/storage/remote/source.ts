import { NO_BYTES } from '../../bytes/arrays.js';
import { locate } from '../../errors.js';
import type { RangeSource } from '../types.js';
import { TransientError, withRetries } from './retry.js';
import type { Body, RemoteOptions } from './types.js';

/** Enough for a header and a few records. */
export const FIRST_RANGE = 256 * 1024;
/** Each request that continues the last asks for more. The first three cover a sample of a file, in under 8 MB. */
const RANGES = [FIRST_RANGE, ...[2, 5, 64, 256].map((megabytes) => megabytes * 2 ** 20)];
/** Reading through a gap of this size costs less than a new request. */
const MAX_SKIP = 2 ** 20;
/** How much of what was read is kept, for seeks backwards. */
const KEPT_BYTES = 4 * 2 ** 20;

export interface RemoteFile {
  /** Already redacted. */
  name: string;
  size: number;
  /** The first bytes, if finding the size has fetched them. */
  head?: Uint8Array;
  policy?: RemoteOptions;
  /** Makes one attempt, and throws a `TransientError` if another is worthwhile. It must notice a changed file. */
  openRange(offset: number, length: number): Promise<Body>;
}

/** A source that serves consecutive reads from one response, and resumes where a dropped one stopped. */
export function remoteSource(file: RemoteFile, policy = file.policy): RangeSource {
  return new RemoteSource(file, policy);
}

class RemoteSource implements RangeSource {
  readonly name: string;
  readonly size: number;
  private response: { body: Body; chunks: AsyncIterator<Uint8Array>; end: number } | undefined;
  /** Consecutive chunks, from `start` up to `end`, where the response continues. */
  private chunks: Uint8Array[] = [];
  private start = 0;
  private end = 0;
  private step = 0;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly file: RemoteFile,
    private readonly policy: RemoteOptions | undefined,
  ) {
    this.name = file.name;
    this.size = file.size;
    if (file.head?.length) {
      this.chunks.push(file.head);
      this.end = file.head.length;
      this.step = 1;
    }
  }

  read(offset: number, length: number): Promise<Uint8Array> {
    const reading = this.queue.then(() => this.readNow(offset, Math.min(offset + length, this.size)));
    this.queue = reading.catch(() => {});
    return reading;
  }

  /** It does not wait for reads ahead, whose server may be stalled. */
  release(): void {
    this.queue = this.queue.then(() => {
      this.hangUp();
      this.step = 0;
    });
  }

  private async readNow(from: number, to: number): Promise<Uint8Array> {
    if (to <= from) return NO_BYTES;
    if (from < this.start || from > Math.min(this.end + MAX_SKIP, this.response?.end ?? this.end)) {
      this.hangUp();
      this.chunks = [];
      this.start = this.end = from;
      this.step = 0;
    }
    try {
      // Each chunk has its own retries, so only attempts without progress count.
      while (this.end < to) await withRetries(this.policy, () => this.receive(to));
    } catch (error) {
      throw locate(error, 'IO_ERROR', { file: this.name, offset: this.end });
    }
    const bytes = new Uint8Array(to - from);
    let at = this.start;
    for (const chunk of this.chunks) {
      if (at < to && at + chunk.length > from) {
        bytes.set(chunk.subarray(Math.max(from - at, 0), to - at), Math.max(at - from, 0));
      }
      at += chunk.length;
    }
    let passed = 0;
    while (this.start + this.chunks[passed].length < to - KEPT_BYTES) this.start += this.chunks[passed++].length;
    this.chunks.splice(0, passed);
    return bytes;
  }

  private async receive(wantedEnd: number): Promise<void> {
    try {
      if (!this.response) {
        const length = Math.min(Math.max(RANGES[this.step], wantedEnd - this.end), this.size - this.end);
        const body = await this.file.openRange(this.end, length);
        this.response = { body, chunks: body[Symbol.asyncIterator](), end: this.end + length };
      }
      const { chunks, end } = this.response;
      const { done, value } = await chunks.next();
      if (done) throw new TransientError('the server ended its reply early');
      const chunk = value.subarray(0, end - this.end);
      this.chunks.push(chunk);
      this.end += chunk.length;
      if (this.end < end) return;
      // A body that is read to its end leaves its connection for the next request.
      await chunks.next().catch(() => {});
      this.hangUp();
      this.step = Math.min(this.step + 1, RANGES.length - 1);
    } catch (error) {
      this.hangUp();
      throw error;
    }
  }

  private hangUp(): void {
    const { response } = this;
    this.response = undefined;
    if (response?.body.destroy) response.body.destroy();
    else response?.chunks.return?.().catch(() => {});
  }
}
