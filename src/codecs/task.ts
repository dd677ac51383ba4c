import { type Column, ColumnWriter, entryCount, entryOf } from '../bytes/column.js';
import { type ErrorCode, messageOf, SequenceFileError } from '../errors.js';
import type { Backend, Codec, Transform } from './codec.js';

// A few short values can expand to anything, so decompression stops here and the caller continues it later.
const MAX_TASK_OUTPUT = 8 * 2 ** 20;

/** What to do to each entry of a column. Plain data, so that it can go to another thread. */
export interface TaskSettings {
  direction: 'compress' | 'decompress';
  backend: Backend;
  level?: number;
  /** The most bytes that one entry may become. */
  limit: number;
}

export interface TaskResult {
  /** The entries that were finished. There may be fewer than were given. */
  column: Column;
  /** Why the entry after them failed, if it did. */
  failure?: { code: ErrorCode; reason: string };
}

const transforms = new WeakMap<Codec, Map<string, Promise<Transform>>>();

export function loadTransform(codec: Codec, { direction, backend, level }: TaskSettings): Promise<Transform> {
  const loaded = transforms.get(codec) ?? new Map<string, Promise<Transform>>();
  transforms.set(codec, loaded);
  const id = `${direction} ${backend} ${level}`;
  const transform =
    loaded.get(id) ??
    (direction === 'decompress' ? codec.loadDecompressor(backend) : codec.loadCompressor?.(backend, level));
  if (!transform) throw new SequenceFileError('INVALID_OPTION', `the codec ${codec.name} can be read but not written`);
  loaded.set(id, transform);
  return transform;
}

// Each thread reuses one, because allocating for every task makes the engine collect the caller's whole heap.
const result = new ColumnWriter();

/** Copies a task's output, which is about to be overwritten, to where it will stay. */
export type Keep = (bytes: Uint8Array) => Uint8Array;

export function runTask(
  codec: Codec,
  transform: Transform,
  settings: TaskSettings,
  input: Column,
  keep?: Keep,
): TaskResult {
  const count = entryCount(input);
  const decompressing = settings.direction === 'decompress';
  try {
    for (let i = 0; i < count && !(decompressing && result.output.length >= MAX_TASK_OUTPUT); i++) {
      transform(entryOf(input, i), result.output, settings.limit);
      result.endEntry();
    }
    return { column: result.take(keep) };
  } catch (error) {
    const overLimit = error instanceof SequenceFileError && error.code === 'LIMIT_EXCEEDED';
    const code = overLimit ? error.code : decompressing ? 'BAD_COMPRESSED_DATA' : 'INVALID_VALUE';
    const summary = decompressing ? `the ${codec.name} data is damaged` : `${codec.name} compression failed`;
    const reason = overLimit ? error.reason : `${summary} (${messageOf(error)})`;
    return { column: result.take(keep), failure: { code, reason } };
  }
}
