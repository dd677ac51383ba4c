import { schedule } from '#codec-threads';
import { type Column, entryCount, entryOf, sliceColumn } from '../bytes/column.js';
import { BufferPool } from '../bytes/pool.js';
import { SequenceFileError } from '../errors.js';
import type { Codec, Transform } from './codec.js';
import { loadTransform, runTask, type TaskResult, type TaskSettings } from './task.js';

/** Compresses or decompresses each entry of a column, on whichever thread is free. */
export class CodecRunner {
  /** Holds what it compresses. What it decompresses is the caller's for good. */
  readonly pool = new BufferPool();

  private constructor(
    private readonly codec: Codec,
    private readonly transform: Transform,
    private readonly settings: TaskSettings,
    private readonly mayShare: boolean,
  ) {}

  static async load(codec: Codec, settings: TaskSettings, mayShare = true): Promise<CodecRunner> {
    return new CodecRunner(codec, await loadTransform(codec, settings), settings, mayShare);
  }

  /** Does as many entries as succeed and fit one task. `input` may be overwritten as soon as this returns. */
  async some(input: Column): Promise<{ column: Column; error?: SequenceFileError }> {
    const keep = this.settings.direction === 'compress' ? (bytes: Uint8Array) => this.pool.copyOf(bytes) : undefined;
    const run = (column: Column): TaskResult => runTask(this.codec, this.transform, this.settings, column, keep);
    const { column, failure } = this.mayShare
      ? await schedule(this.codec, this.settings, input, run, keep)
      : run(input);
    return { column, error: failure && new SequenceFileError(failure.code, failure.reason) };
  }

  /** Does a few large entries, or fails. Only decompression needs `input` to last. */
  async all(input: Column): Promise<Uint8Array[]> {
    const results: Uint8Array[] = [];
    while (results.length < entryCount(input)) {
      const { column, error } = await this.some(sliceColumn(input, results.length));
      if (error) throw error;
      for (let i = 0; i < entryCount(column); i++) results.push(entryOf(column, i));
    }
    return results;
  }
}
