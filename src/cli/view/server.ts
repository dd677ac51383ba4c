import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import rangeParser from 'range-parser';
import { openSource, type RangeSource, redact, SequenceFileError } from '../../index.js';
import { notify } from '../terminal.js';

const HOST = '127.0.0.1';
const READ_BYTES = 2 ** 20;
const SITE = new URL('../site/', import.meta.url);
const MEDIA_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
};

/** Serves the viewer and these files on loopback, and returns the page's URL. A request names a file only by its number. */
export async function serve(paths: readonly string[] | undefined, port: number): Promise<string> {
  // Other users of this machine can reach loopback too.
  const key = randomBytes(16).toString('base64url');
  const assets = new Map(readdirSync(SITE).map((name) => [`/${name}`, readFileSync(new URL(name, SITE))]));
  const policy = /content="(default-src[^"]*)"/.exec(String(assets.get('/index.html')))?.[1];
  const sources = new Map<number, Promise<RangeSource>>();

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const send = (status: number, body: string | Buffer, type = 'text/plain') =>
      void response.writeHead(status, { 'content-type': type }).end(body);
    // The worker has no page of its own to carry the policy.
    response.setHeader('content-security-policy', `${policy}; frame-ancestors 'none'`);
    response.setHeader('x-content-type-options', 'nosniff');
    response.setHeader('cross-origin-resource-policy', 'same-origin');
    response.setHeader('cache-control', 'no-store');
    // A page elsewhere can point its own name at loopback.
    const ownHosts = [HOST, 'localhost'].map((name) => new URL(`http://${name}:${request.socket.localPort}`).host);
    if (!ownHosts.includes(request.headers.host ?? ''))
      return send(403, 'This server answers only to its own address.');
    if (request.method !== 'GET' && request.method !== 'HEAD') return send(405, 'This server only reads.');
    const path = request.url === '/' ? '/index.html' : (request.url ?? '');
    const asset = assets.get(path);
    if (asset) return send(200, asset, MEDIA_TYPES[extname(path)]);
    if (paths && path === `/files/${key}/`)
      return send(200, JSON.stringify(paths.map((each) => redact(each))), 'application/json');
    const index = path.startsWith(`/files/${key}/`)
      ? Number(/\/(\d+)$/.exec(path.slice(`/files/${key}`.length))?.[1])
      : Number.NaN;
    if (paths?.[index] === undefined) return send(404, 'Not found.');
    if (!sources.has(index)) sources.set(index, openRanges(paths[index]));
    await sendRange(await (sources.get(index) as Promise<RangeSource>), request, response);
  }

  const server = createServer((request, response) => {
    answer(request, response).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== 'ERR_STREAM_PREMATURE_CLOSE') notify(error.message);
      if (response.headersSent) response.destroy();
      else response.writeHead(422).end();
    });
  });
  await once(server.listen(port, HOST), 'listening').catch((cause) => {
    throw new SequenceFileError(
      'IO_ERROR',
      `cannot listen on port ${port} (${cause.code}); choose another with --port`,
      { cause },
    );
  });
  return `http://${HOST}:${(server.address() as AddressInfo).port}/${paths ? `#${key}` : ''}`;
}

async function openRanges(path: string): Promise<RangeSource> {
  // The page finds the damage itself, and shows what is intact.
  const source = await openSource(path, { checksums: false });
  if ('size' in source) return source;
  throw new SequenceFileError(
    'UNSUPPORTED',
    'the viewer needs a file that can be read at any offset; save a copy first',
    { file: redact(path) },
  );
}

async function sendRange(source: RangeSource, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const ranges = request.headers.range === undefined ? undefined : rangeParser(source.size, request.headers.range);
  if (typeof ranges === 'number')
    return void response.writeHead(416, { 'content-range': `bytes */${source.size}` }).end();
  const { start, end } = ranges?.[0] ?? { start: 0, end: source.size - 1 };
  response.writeHead(ranges ? 206 : 200, {
    'content-type': 'application/octet-stream',
    'content-length': end + 1 - start,
    'accept-ranges': 'bytes',
    ...(ranges && { 'content-range': `bytes ${start}-${end}/${source.size}` }),
  });
  await pipeline(async function* () {
    for (let at = start; at <= end && request.method === 'GET'; ) {
      const bytes = await source.read(at, Math.min(READ_BYTES, end + 1 - at));
      if (bytes.length === 0)
        throw new SequenceFileError('FILE_CHANGED', 'the file shrank while it was viewed', { file: source.name });
      yield bytes;
      at += bytes.length;
    }
  }, response);
}
