import { concat } from '../../bytes/arrays.js';
import { messageOf, SequenceFileError } from '../../errors.js';
import { TransientError } from './retry.js';
import type { Body, Reply } from './types.js';

/** What went wrong on a connection, without the request that the system's error may hold. */
export function connectionError(error: unknown): SequenceFileError {
  if (error instanceof SequenceFileError) return error;
  const code = String((error as { code?: unknown } | undefined)?.code ?? '');
  const advice = /SELF_SIGNED|^UNABLE_TO/.test(code)
    ? '; NODE_EXTRA_CA_CERTS names a file of certificates to trust'
    : '';
  const reason = `the connection failed: ${messageOf(error) || code}${advice}`;
  const isLasting = /CERT|SIGNATURE|^ERR_(TLS|SSL|INVALID)|^EPROTO$|^ENOTFOUND$|^ABORT_ERR$/.test(code);
  return isLasting ? new SequenceFileError('IO_ERROR', reason) : new TransientError(reason, undefined, code);
}

function timedOut(timeout: number): TransientError {
  return new TransientError(`the server sent nothing for ${timeout} ms`, undefined, 'ETIMEDOUT');
}

/** Waits for the server, and calls `giveUp` if that fails or takes too long. */
export function within<T>(timeout: number, waiting: Promise<T>, giveUp: () => void): Promise<T> {
  return new Promise((resolve, reject) => {
    const fail = (error: unknown) => {
      clearTimeout(timer);
      reject(connectionError(error));
      giveUp();
    };
    const timer = setTimeout(() => fail(timedOut(timeout)), timeout);
    waiting.then((value) => {
      clearTimeout(timer);
      resolve(value);
    }, fail);
  });
}

/** The clock runs only while a chunk is awaited, so a slow reader is not taken for a silent server. */
export function timedBody(chunks: AsyncIterable<Uint8Array>, timeout: number, destroy: () => void): Reply['body'] {
  const iterator = chunks[Symbol.asyncIterator]();
  return {
    destroy,
    [Symbol.asyncIterator]: () => ({
      next: () => within(timeout, iterator.next(), destroy),
      async return() {
        destroy();
        return { done: true, value: undefined };
      },
    }),
  };
}

/** A whole body, refused if it is longer than `limit`. */
export async function readBody(body: Body, limit = 64 * 2 ** 20): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size > limit) throw new SequenceFileError('IO_ERROR', `the server's reply is longer than ${limit} bytes`);
    chunks.push(chunk);
  }
  return concat(chunks);
}

export async function readText(body: Body, limit?: number): Promise<string> {
  return new TextDecoder().decode(await readBody(body, limit));
}
