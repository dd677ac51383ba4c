import { SequenceFileError } from '../errors.js';
import type { RawBatch } from '../format/batch.js';
import type { Input } from '../storage/input.js';
import type { BatchSource } from './scanner.js';

const DONE: IteratorReturnResult<undefined> = { done: true, value: undefined };

/** A reader's place in its file. The records from `index` up to `count` of `batch` are ready. */
export class Cursor {
  batch!: RawBatch;
  index = 0;
  count = 0;
  /** Stands for the position while no batch does. */
  private resting: { offset: number; syncSeen: boolean } | undefined;
  private scanner: BatchSource | undefined;
  private filling: Promise<boolean> | undefined;
  private closed = false;
  private hasValues = false;

  constructor(
    private readonly input: Input,
    offset: number,
    private readonly scan: (offset: number, keysOnly: boolean) => Promise<BatchSource>,
  ) {
    this.resting = { offset, syncSeen: false };
  }

  get position(): number {
    return this.resting?.offset ?? this.batch.endOf(this.index - 1);
  }

  get syncSeen(): boolean {
    return this.resting?.syncSeen ?? this.batch.followsSync(this.index - 1);
  }

  isReady(keysOnly: boolean): boolean {
    return this.index < this.count && (this.hasValues || keysOnly);
  }

  /** Makes a record ready, and returns false at the end. An overlapping call may take that record first. */
  async fill(keysOnly: boolean): Promise<boolean> {
    // Calls that overlap take turns, so each record still goes to one of them.
    while (this.filling) await this.filling;
    if (this.closed) throw new SequenceFileError('CLOSED', 'the reader is closed', { file: this.input.name });
    if (this.isReady(keysOnly)) return true;
    this.filling = this.advance(keysOnly);
    try {
      return await this.filling;
    } finally {
      this.filling = undefined;
    }
  }

  /** An iterator that costs one resolved promise a record, which is less than an async generator does. */
  iterate<T>(keysOnly: boolean, decode: (batch: RawBatch, index: number) => T): AsyncIterableIterator<T> {
    let done = false;
    const finish = async () => {
      done = true;
      await this.release();
      return DONE;
    };
    const fail = async (error: unknown) => {
      await finish();
      throw error;
    };
    const resume = (more: boolean) => (more ? next() : finish());
    const next = (): Promise<IteratorResult<T>> => {
      if (done) return Promise.resolve(DONE);
      if (!this.isReady(keysOnly)) return this.fill(keysOnly).then(resume, fail);
      try {
        return Promise.resolve({ done: false, value: decode(this.batch, this.index++) });
      } catch (error) {
        return fail(error);
      }
    };
    const iterator = { next, return: finish, [Symbol.asyncIterator]: () => iterator };
    return iterator;
  }

  async moveTo(offset: number, syncSeen = false): Promise<void> {
    this.index = this.count = 0;
    await this.dropScanner();
    this.index = this.count = 0;
    this.resting = { offset, syncSeen };
  }

  /** Lets go of the file and keeps the place. */
  async release(): Promise<void> {
    this.count = 0;
    // A stream's read may never return until the stream is cancelled.
    if (this.input.size === undefined) this.scanner = undefined;
    const kept = this.scanner?.keepsPlace ? this.scanner : undefined;
    await this.dropScanner();
    this.scanner = kept;
    await this.input.release();
  }

  close(): Promise<void> {
    this.closed = true;
    return this.release();
  }

  private async dropScanner(): Promise<void> {
    if (!this.scanner) return;
    await this.filling?.catch(() => {});
    await this.scanner?.settle();
    this.scanner = undefined;
  }

  private async advance(keysOnly: boolean): Promise<boolean> {
    if (this.resting?.offset === Infinity) return false;
    if (this.scanner?.keepsPlace && !this.resting && this.index < this.batch.count) {
      this.count = this.batch.count;
      return true;
    }
    let skip = 0;
    if (!this.scanner || (this.scanner.options.keysOnly && !keysOnly)) {
      // A block can be entered only at its start, so the records that were already read are passed over again.
      const origin = this.resting ? undefined : this.batch.origin;
      const insideBlock = origin?.frame.kind === 'block' && this.index < this.batch.count;
      if (insideBlock) skip = this.index;
      await this.scanner?.settle();
      this.scanner = await this.scan(insideBlock ? origin.frame.start : this.position, keysOnly);
    }
    const { scanner } = this;
    const batch = await scanner.next();
    if (!batch) {
      this.resting = { offset: scanner.position, syncSeen: this.syncSeen };
      return false;
    }
    this.resting = undefined;
    this.batch = batch;
    this.hasValues = !scanner.options.keysOnly;
    this.index = skip;
    this.count = this.closed ? 0 : batch.count;
    return !this.closed;
  }
}
