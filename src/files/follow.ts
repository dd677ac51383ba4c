import { matchesAt, NO_BYTES } from '../bytes/arrays.js';
import { integerOption, SequenceFileError } from '../errors.js';
import { MAX_INT } from '../limits.js';
import { openInput } from '../storage/open.js';
import type { StorageOptions } from '../storage/types.js';
import { SequenceFileReader } from './reader.js';
import type { KeyValue, ReaderOptions } from './reader-options.js';

const STEP_BYTES = 2 ** 20;
const REMEMBERED_BYTES = 4096;

/** Options of `followFile` and `followRecords`. */
export interface FollowOptions extends StorageOptions {
  /** Milliseconds between looks at a file that has not grown. Default 100. */
  pollInterval?: number;
  /** Ends the following. */
  signal?: AbortSignal;
}

/** A growing file's records, each once, waiting for more until the loop breaks or `signal` aborts. */
export async function* followRecords<K = unknown, V = unknown>(
  path: string | URL,
  options: ReaderOptions<K, V> & FollowOptions = {},
): AsyncGenerator<KeyValue<K, V>, void> {
  try {
    for await (const record of await SequenceFileReader.open(followFile(path, options), {
      name: String(path),
      ...options,
    })) {
      if (options.signal?.aborted) return;
      yield record;
    }
  } catch (error) {
    if (!options.signal?.aborted) throw error;
  }
}

/**
 * A growing file as an endless stream, which any reader takes. It fails with `FILE_CHANGED` if the file is cut,
 * replaced or removed, and with the reason of `signal` once that aborts.
 */
export function followFile(path: string | URL, options: FollowOptions = {}): ReadableStream<Uint8Array> {
  const { signal } = options;
  const pollInterval = integerOption('pollInterval', options.pollInterval ?? 100, 1, MAX_INT);
  const growth = new Growth(path, options);
  let cancelled = false;
  let wake = () => {};
  const pause = () =>
    new Promise<void>((resolve) => {
      const timer = setTimeout(() => wake(), pollInterval);
      wake = () => {
        clearTimeout(timer);
        signal?.removeEventListener('abort', wake);
        resolve();
      };
      signal?.addEventListener('abort', wake);
    });
  return new ReadableStream<Uint8Array>(
    {
      async pull(controller) {
        while (!cancelled) {
          signal?.throwIfAborted();
          const bytes = await growth.next();
          if (cancelled) return;
          if (bytes.length > 0) return controller.enqueue(bytes);
          if (!signal?.aborted) await pause();
        }
      },
      cancel() {
        cancelled = true;
        wake();
      },
    },
    { highWaterMark: 0 },
  );
}

/** Reads what a file has gained. It knows the file by its first and latest bytes, which works on any file system. */
class Growth {
  private position = 0;
  private first: Uint8Array = NO_BYTES;
  private latest: Uint8Array = NO_BYTES;

  constructor(
    private readonly path: string | URL,
    private readonly options: StorageOptions,
  ) {}

  async next(): Promise<Uint8Array> {
    const { position, latest } = this;
    const seen = await this.look();
    if (!seen) return NO_BYTES;
    if (seen.size < position) throw this.changed(`cut to ${seen.size} bytes`);
    if (!matchesAt(seen.first, 0, this.first) || !matchesAt(seen.rest, 0, latest)) throw this.changed('replaced');
    this.first = seen.first;
    this.latest = seen.rest.slice(-REMEMBERED_BYTES);
    this.position += seen.rest.length - latest.length;
    return seen.rest.subarray(latest.length);
  }

  /** Gives nothing if the file changed during the look itself; the next one shows how. */
  private async look(): Promise<{ size: number; first: Uint8Array; rest: Uint8Array } | undefined> {
    const { path, position, latest } = this;
    try {
      // Hadoop's side file lags behind a file that is still open.
      const input = await openInput(path, { ...this.options, checksums: false });
      try {
        const { size } = input;
        if (size === undefined) {
          throw new SequenceFileError('INVALID_OPTION', 'only a regular file can be followed', { file: String(path) });
        }
        input.likelyEnd = 0;
        const first = (await input.fill(0, REMEMBERED_BYTES)).slice(0, REMEMBERED_BYTES);
        return { size, first, rest: await input.fill(position - latest.length, latest.length + STEP_BYTES) };
      } finally {
        await input.release();
      }
    } catch (error) {
      const code = error instanceof SequenceFileError ? error.code : undefined;
      if (code === 'FILE_CHANGED') return undefined;
      throw code === 'NOT_FOUND' && position > 0 ? this.changed('removed') : error;
    }
  }

  private changed(how: string): SequenceFileError {
    const reason = `the file was ${how} while it was followed; start again to read what it now holds`;
    return new SequenceFileError('FILE_CHANGED', reason, { file: String(this.path) });
  }
}
