import http from 'node:http';
import { pipeline, type Readable, type Transform } from 'node:stream';
import zlib from 'node:zlib';
import { SequenceFileError } from '../../../errors.js';
import { connectionError, timedBody, within } from '../body.js';
import { timeoutOf } from '../retry.js';
import type { RemoteOptions, Reply, RequestDetails } from '../types.js';

const DECODERS = new Map<string, () => Transform>([
  ['gzip', zlib.createGunzip],
  ['x-gzip', zlib.createGunzip],
  ['deflate', zlib.createInflate],
  ['br', zlib.createBrotliDecompress],
]);
// The time-out applies to each piece, so that a large body on a slow line does not trip it.
const PIECE = 2 ** 20;

/** One request, on a connection that Node's global agent keeps. It neither follows redirects nor retries. */
export async function request(url: string | URL, details: RequestDetails = {}, policy?: RemoteOptions): Promise<Reply> {
  const timeout = timeoutOf(policy);
  const { method, body, signal } = details;
  const client = /^https:/i.test(String(url)) ? (await import('node:https')).default : http;
  const headers = { ...(body instanceof Uint8Array && { 'content-length': `${body.length}` }), ...details.headers };
  let outgoing: http.ClientRequest;
  try {
    outgoing = client.request(url, { method, headers, signal });
  } catch (error) {
    throw connectionError(error);
  }
  const destroy = () => void outgoing.destroy();
  const replying = new Promise<http.IncomingMessage>((resolve, reject) => {
    outgoing.on('response', resolve).on('error', (error) => reject(connectionError(error)));
  });
  try {
    // A server may refuse before it has the whole body.
    await Promise.race([replying, send(outgoing, body, timeout)]);
  } catch (error) {
    destroy();
    throw error;
  }
  const incoming = await within(timeout, replying, destroy);
  // The reader of the body is told; until there is one, a failure must not end the process.
  incoming.on('error', () => {});
  return {
    status: incoming.statusCode ?? 0,
    header: (name) => incoming.headers[name]?.toString(),
    body: timedBody(decoded(incoming), timeout, () => {
      if (incoming.complete && outgoing.writableEnded) incoming.on('data', () => {}).read();
      else destroy();
    }),
  };
}

async function send(outgoing: http.ClientRequest, body: RequestDetails['body'], timeout: number): Promise<void> {
  for await (const chunk of body instanceof Uint8Array ? [body] : (body ?? [])) {
    for (let at = 0; at < chunk.length; at += PIECE) {
      const writing = new Promise<void>((resolve, reject) => {
        const closed = () => reject(new Error('the server closed it'));
        outgoing.once('close', closed).write(chunk.subarray(at, at + PIECE), (error) => {
          outgoing.off('close', closed);
          if (error) reject(error);
          else resolve();
        });
      });
      await within(timeout, writing, () => outgoing.destroy());
    }
  }
  outgoing.end();
}

function decoded(incoming: http.IncomingMessage): Readable {
  let stream: Readable = incoming;
  for (const encoding of (incoming.headers['content-encoding']?.toLowerCase().match(/[^\s,]+/g) ?? []).reverse()) {
    if (encoding === 'identity' || encoding === 'aws-chunked') continue;
    const decoder = DECODERS.get(encoding);
    if (!decoder) {
      incoming.destroy();
      throw new SequenceFileError('UNSUPPORTED', `the server used the content encoding ${JSON.stringify(encoding)}`);
    }
    stream = pipeline(stream, decoder(), () => {});
  }
  return stream;
}
