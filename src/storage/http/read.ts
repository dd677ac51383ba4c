import { NO_BYTES } from '../../bytes/arrays.js';
import { SequenceFileError } from '../../errors.js';
import { fileChanged } from '../errors.js';
import {
  type Body,
  FIRST_RANGE,
  type RemoteOptions,
  type Reply,
  readBody,
  redact,
  remoteSource,
  TransientError,
  withRetries,
} from '../remote/index.js';
import type { RangeSource } from '../types.js';
import { fetchFile } from './fetch-file.js';

const VALIDATORS = ['etag', 'last-modified'];

const isMissing = ({ status }: Reply) => status === 404 || status === 410;
const isEncoded = (reply: Reply) => (reply.header('content-encoding') ?? 'identity') !== 'identity';

/** Where a partial reply lies in the file. Its offsets are of no use if it is encoded. */
function rangeOf(reply: Reply): { start: number; size: number } | undefined {
  const match = /^bytes (\d{1,15})-\d+\/(\d{1,15})$/i.exec(reply.header('content-range') ?? '');
  if (!match || reply.status !== 206 || isEncoded(reply)) return undefined;
  return { start: Number(match[1]), size: Number(match[2]) };
}

/** A file on a web server: a source with ranges if the server gives them, a stream if not, nothing if it is missing. */
export function openHttp(url: string, policy?: RemoteOptions, headBytes = FIRST_RANGE) {
  return withRetries(policy, async (): Promise<RangeSource | Body | undefined> => {
    let first = await fetchFile(url, `0-${headBytes - 1}`, policy);
    const range = rangeOf(first);
    if (range?.start === 0) {
      const head = await readBody(first.body, range.size);
      return rangedFile(url, first, range.size, head, policy);
    }
    // The file is empty, or the range is encoded, or a browser hides where it lies.
    if (first.status === 206 || first.status === 416) {
      first.body.destroy();
      first = await fetchFile(url, undefined, policy);
    }
    if (first.status !== 200) {
      first.body.destroy();
      if (isMissing(first)) return undefined;
      throw new SequenceFileError('IO_ERROR', `the server answered HTTP ${first.status} when asked for the whole file`);
    }
    if (isEncoded(first) || !(Number(first.header('content-length')) <= FIRST_RANGE)) {
      return streamedFile(url, first, policy);
    }
    const whole = await readBody(first.body);
    return rangedFile(url, first, whole.length, whole, policy);
  });
}

/** Validators are compared here, because `If-Match` fails on weak ETags and needs a browser to ask first. */
function checkUnchanged(first: Reply, reply: Reply, isSameSize: boolean): void {
  const validator = VALIDATORS.find((name) => first.header(name) && reply.header(name));
  const differs = validator !== undefined && first.header(validator) !== reply.header(validator);
  if (isSameSize && !differs && (reply.status === 200 || reply.status === 206)) return;
  reply.body.destroy();
  throw fileChanged();
}

function rangedFile(url: string, first: Reply, size: number, head: Uint8Array, policy?: RemoteOptions): RangeSource {
  async function openRange(offset: number, length: number): Promise<Body> {
    const reply = await fetchFile(url, `${offset}-${offset + length - 1}`, policy);
    const range = rangeOf(reply);
    checkUnchanged(first, reply, (range?.size ?? size) === size);
    if (range?.start === offset) return reply.body;
    reply.body.destroy();
    throw new TransientError('the server did not send the range that was asked for');
  }
  return remoteSource({ name: redact(url), size, head, policy, openRange });
}

/** After a dropped connection it fetches the file again and passes over what it has given. */
function streamedFile(url: string, first: Reply, policy?: RemoteOptions): Body {
  let { body } = first;
  let chunks: AsyncIterator<Uint8Array> | undefined = body[Symbol.asyncIterator]();
  let given = 0;
  let received = 0;
  let isClosed = false;

  async function reopen(): Promise<AsyncIterator<Uint8Array>> {
    if (given > 0 && !VALIDATORS.some((name) => first.header(name))) {
      const reason = 'the connection was lost, and without ranges or an ETag the read cannot resume; download the file';
      throw new SequenceFileError('IO_ERROR', reason);
    }
    const reply = await fetchFile(url, undefined, policy);
    checkUnchanged(first, reply, reply.header('content-length') === first.header('content-length'));
    body = reply.body;
    if (isClosed) body.destroy();
    received = 0;
    return body[Symbol.asyncIterator]();
  }

  async function next(): Promise<IteratorResult<Uint8Array>> {
    try {
      while (!isClosed) {
        chunks ??= await reopen();
        const { done, value = NO_BYTES } = await chunks.next();
        if (done && received < given) throw fileChanged();
        if (done) break;
        received += value.length;
        if (received <= given) continue;
        const fresh = value.subarray(value.length - (received - given));
        given = received;
        return { value: fresh };
      }
      return { done: true, value: undefined };
    } catch (error) {
      chunks = undefined;
      throw error;
    }
  }

  return {
    [Symbol.asyncIterator]: () => ({ next: () => withRetries(policy, next) }),
    destroy() {
      isClosed = true;
      body.destroy();
    },
  };
}
