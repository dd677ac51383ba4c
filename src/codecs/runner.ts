import { schedule } from '#codec-threads';
import { type Column, entryCount, entryOf, sliceColumn } from '../bytes/column.js';
import { SequenceFileError } from '../errors.js';
import type { Codec, Transform } from './codec.js';
import { loadTransform, runTask, type TaskResult, type TaskSettings } from './task.js';

/** Compresses or decompresses each entry of a column, on whichever thread is free. */
export class CodecRunner {
  private constructor(
    private readonly codec: Codec,
    private readonly transform: Transform,
    private readonly settings: TaskSettings,
  ) {}

  static async load(codec: Codec, settings: TaskSettings): Promise<CodecRunner> {
    return new CodecRunner(codec, await loadTransform(codec, settings), settings);
  }

  /** Does as many entries as succeed and fit one task. */
  async some(input: Column): Promise<{ column: Column; error?: SequenceFileError }> {
    const runHere = (): TaskResult => runTask(this.codec, this.transform, this.settings, input);
    const { column, failure } = await schedule(this.codec, this.settings, input, runHere);
    return { column, error: failure && new SequenceFileError(failure.code, failure.reason) };
  }

  /** Does every entry, or fails. */
  async all(input: Column): Promise<Column[]> {
    const parts: Column[] = [];
    for (let rest = input; entryCount(rest) > 0; ) {
      const { column, error } = await this.some(rest);
      if (error) throw error;
      parts.push(column);
      rest = sliceColumn(rest, entryCount(column));
    }
    return parts;
  }

  /** Like `all`, for a few large entries. */
  async buffers(input: Column): Promise<Uint8Array[]> {
    const parts = await this.all(input);
    return parts.flatMap((part) => Array.from({ length: entryCount(part) }, (_, i) => entryOf(part, i)));
  }
}
