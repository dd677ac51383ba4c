import { concat, isBytes, NO_BYTES, plain } from '../bytes/arrays.js';
import { ByteWriter } from '../bytes/byte-writer.js';
import { locate, SequenceFileError } from '../errors.js';
import { redact } from '../redact.js';
import type { ByteStream, RangeSource } from './types.js';

// Reads start small, for callers that want a header or one record, and grow while reading stays sequential.
const FIRST_READ = 64 * 1024;
const MAX_READ = 2 ** 20;
const READS_AHEAD = 2;
const JOIN_EXTRA = 256;
/** Memory that holds more than this is never used again. */
export const MAX_LENT_BYTES = 2 * MAX_READ;

/** A moving window on a source, which presents whatever range a parser needs as one array. */
export abstract class Input {
  /** Fit to be shown, so not always a path that can be opened. */
  readonly name: string | undefined;
  /** Reading will probably stop here, so nothing after it is fetched ahead. */
  likelyEnd = Infinity;
  /** From this offset on, whoever reads is done with a range before asking for the next, so memory can be used again. */
  lentFrom = Infinity;
  /** Consecutive chunks, from `start` up to `end`. */
  private chunks: Uint8Array[] = [];
  private readonly seam = new ByteWriter();
  private start = 0;
  protected end = 0;

  constructor(
    name: string | undefined,
    /** Known only for a source that can seek. */
    readonly size: number | undefined,
  ) {
    this.name = name && redact(name);
  }

  /** At least `count` bytes from `position` on, if they are at hand. What lies before `position` may be dropped. */
  peek(position: number, count: number): Uint8Array | undefined {
    return position >= this.start && position + count <= this.end ? this.contiguous(position, count) : undefined;
  }

  /** Like `peek`, but it waits. It gives fewer bytes only at the end of the source. */
  async fill(position: number, count: number): Promise<Uint8Array> {
    try {
      if (position < this.start || position > this.end) this.restart(this.moveTo(position));
      while (this.end < position + count) {
        const chunk = await this.nextChunk(position + count - this.end);
        if (!chunk) break;
        if (this.end <= position) this.restart(this.end);
        this.chunks.push(chunk);
        this.end += chunk.length;
      }
    } catch (error) {
      throw locate(error, 'IO_ERROR', { file: this.name });
    }
    return position >= this.end ? NO_BYTES : this.contiguous(position, Math.min(count, this.end - position));
  }

  /** Gives up the file or connection. A source that can seek takes it again when it is next read. */
  abstract release(): Promise<void>;

  /** Prepares to continue at or before `position`, and returns where. */
  protected abstract moveTo(position: number): number;

  protected abstract nextChunk(wanted: number): Promise<Uint8Array | undefined>;

  protected recycle(_chunk: Uint8Array): void {}

  private restart(position: number): void {
    this.drop(this.chunks.length);
    this.start = this.end = position;
  }

  private contiguous(position: number, count: number): Uint8Array {
    const { chunks } = this;
    let passed = 0;
    for (let end = this.start; passed < chunks.length - 1; passed++) {
      end += chunks[passed].length;
      if (end > position) break;
    }
    if (passed > 0) this.drop(passed);
    const first = chunks[0].subarray(position - this.start);
    if (first.length >= count) return first;
    // Only the record on the seam is copied.
    const parts = [first];
    let missing = count + JOIN_EXTRA - first.length;
    while (missing > 0 && parts.length < chunks.length) {
      parts.push(chunks[parts.length].subarray(0, missing));
      missing -= parts[parts.length - 1].length;
    }
    if (position < this.lentFrom || count + JOIN_EXTRA > MAX_LENT_BYTES) return concat(parts);
    this.seam.length = 0;
    for (const part of parts) this.seam.writeBytes(part);
    return this.seam.written();
  }

  private drop(count: number): void {
    for (const chunk of this.chunks.splice(0, count)) {
      if (this.start >= this.lentFrom && chunk.length <= MAX_LENT_BYTES) this.recycle(chunk);
      this.start += chunk.length;
    }
  }
}

export class RangeInput extends Input {
  declare readonly size: number;
  private ahead: Promise<{ bytes: Uint8Array; isShort: boolean }>[] = [];
  /** The offset after the last read that was started. */
  private requested = 0;
  private readSize = FIRST_READ;

  constructor(
    private readonly source: RangeSource,
    name = source.name,
  ) {
    super(name, source.size);
  }

  async release(): Promise<void> {
    this.moveTo(this.end);
    await this.source.release?.();
  }

  protected override recycle(chunk: Uint8Array): void {
    this.source.recycle?.(chunk);
  }

  protected moveTo(position: number): number {
    this.ahead = [];
    this.readSize = FIRST_READ;
    this.requested = position;
    return position;
  }

  protected async nextChunk(wanted: number): Promise<Uint8Array | undefined> {
    if (this.end >= this.size) return undefined;
    const reading = this.ahead.shift() ?? this.request(wanted);
    const aheadEnd = Math.min(this.size, this.likelyEnd);
    while (this.readSize === MAX_READ && this.ahead.length < READS_AHEAD && this.requested < aheadEnd) {
      const next = this.request(0);
      next.catch(() => {});
      this.ahead.push(next);
    }
    try {
      const { bytes, isShort } = await reading;
      if (isShort) this.moveTo(this.end + bytes.length);
      return bytes;
    } catch (error) {
      this.moveTo(this.end);
      throw error;
    }
  }

  /** It ends short at damage, so that the intact bytes are used first. */
  private async request(wanted: number): Promise<{ bytes: Uint8Array; isShort: boolean }> {
    const offset = this.requested;
    const usual = Math.min(this.readSize, Math.max(this.likelyEnd - offset, 0) + FIRST_READ);
    const length = Math.min(Math.max(usual, wanted), this.size - offset);
    this.requested += length;
    this.readSize = Math.min(2 * this.readSize, MAX_READ);
    const parts: Uint8Array[] = [];
    for (let count = 0; count < length; count += parts[parts.length - 1].length) {
      let part: Uint8Array;
      try {
        part = await this.source.read(offset + count, length - count);
      } catch (error) {
        if (count > 0 && error instanceof SequenceFileError && error.isDamage) break;
        throw error;
      }
      if (part.length === 0) {
        const reason = `the data ends before its stated size of ${this.size} bytes; it may have changed while it was read`;
        throw new SequenceFileError('FILE_CHANGED', reason, { offset: offset + count });
      }
      parts.push(plain(part).subarray(0, length - count));
    }
    const bytes = parts.length === 1 ? parts[0] : concat(parts);
    return { bytes, isShort: bytes.length < length };
  }
}

export class StreamInput extends Input {
  private readonly next: () => Promise<{ done?: boolean; value?: unknown }>;
  private readonly cancel: () => unknown;
  private state: 'open' | 'ended' | 'released' = 'open';

  constructor(stream: ByteStream, name: string | undefined) {
    super(name, undefined);
    if ('getReader' in stream) {
      const reader = stream.getReader();
      this.next = () => reader.read();
      this.cancel = () => reader.cancel();
    } else {
      const iterator = stream[Symbol.asyncIterator]();
      this.next = () => iterator.next();
      // A Node stream's iterator would first wait for the chunk that it has been asked for.
      this.cancel = () => (stream as { destroy?(): unknown }).destroy?.() ?? iterator.return?.();
    }
  }

  async release(): Promise<void> {
    if (this.state !== 'open') return;
    this.state = 'released';
    // Not awaited: the producer may be stalled, and has nothing left to give us.
    Promise.resolve(this.cancel()).catch(() => {});
  }

  protected moveTo(position: number): number {
    if (position > this.end) return this.end;
    throw new SequenceFileError('UNSUPPORTED', 'a stream cannot seek backwards; open a path, a Blob or a Uint8Array');
  }

  protected async nextChunk(): Promise<Uint8Array | undefined> {
    if (this.state === 'released')
      throw new SequenceFileError('CLOSED', 'the stream was released when a loop over it ended');
    const { done, value } = this.state === 'ended' ? { done: true, value: undefined } : await this.next();
    if (done) {
      if (this.state === 'open') this.state = 'ended';
      return undefined;
    }
    if (!isBytes(value))
      throw new SequenceFileError('INVALID_OPTION', 'the stream must give bytes; do not set an encoding on it');
    // A copy, because a producer may reuse its buffer while our records still point into it.
    return new Uint8Array(value);
  }
}
