import { integerOption, SequenceFileError } from '../../errors.js';
import type { RemoteOptions } from './types.js';

const FIRST_PAUSE = 100;
const MAX_PAUSE = 5000;

/** A failure that another attempt may not meet: a dropped connection, a time-out or a 5xx reply. */
export class TransientError extends SequenceFileError {
  constructor(
    reason: string,
    file?: string,
    /** Such as `ECONNREFUSED`. The system's own error is not kept, since it may hold the request. */
    readonly errno?: string,
  ) {
    super('IO_ERROR', reason, { file });
  }
}

export function timeoutOf(policy: RemoteOptions = {}): number {
  return integerOption('remote.timeout', policy.timeout ?? 60_000, 1, 2 ** 31 - 1);
}

export function retriesOf(policy: RemoteOptions = {}): number {
  return integerOption('remote.retries', policy.retries ?? 4, 0);
}

export function isTransientStatus(status: number): boolean {
  return status === 408 || status === 429 || (status >= 500 && status !== 501);
}

/** Runs `attempt`, numbered from 0, until it ends otherwise than in a `TransientError` or the retries are used up. */
export async function withRetries<T>(
  policy: RemoteOptions | undefined,
  attempt: (turn: number) => Promise<T>,
): Promise<T> {
  const retries = retriesOf(policy);
  for (let turn = 0; ; turn++) {
    try {
      return await attempt(turn);
    } catch (error) {
      if (!(error instanceof TransientError) || retries === 0) throw error;
      if (turn === retries) {
        // No longer transient, so that an outer loop does not multiply the attempts.
        throw new SequenceFileError('IO_ERROR', `${error.reason} (tried ${turn + 1} times)`, { file: error.file });
      }
    }
    const pause = Math.min(FIRST_PAUSE * 3 ** turn, MAX_PAUSE) * (0.5 + Math.random() / 2);
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}
