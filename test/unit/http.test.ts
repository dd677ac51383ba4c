import { execFile } from 'node:child_process';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { inspect, promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import { decodeSequenceFile, listFiles, redact, SequenceFileWriter } from 'hadoop-seqfile';
import { describe, expect, onTestFinished, test } from 'vitest';
import { redirectTarget } from '../../dist/storage/http/fetch-file.js';
import { httpFileSystem } from '../../dist/storage/http/index.js';
import { request as fetchRequest } from '../../dist/storage/remote/request.js';
import { encodeRows, fault, noise, readUntilError, rows, scratchDirectory, TYPES } from './support/files.js';

const ROWS = rows(30_000);
const FILE = await encodeRows(ROWS);
const MB = 2 ** 20;

type Handler = (request: IncomingMessage, response: ServerResponse, turn: number) => unknown;

async function serve(handle: Handler) {
  const requests: IncomingMessage[] = [];
  const server = createServer((request, response) => handle(request, response, requests.push(request) - 1));
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close().closeAllConnections());
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  const url = `http://${host}/a.seq`;
  return { host, url, signed: `http://me:SECRET@${host}/a.seq?sig=SECRET*`, requests };
}

function file(
  bytes: Uint8Array,
  { ranges = true, headers = { etag: '"1"' } as object, cutAt = Infinity } = {},
): Handler {
  return (request, response) => {
    if (request.method !== 'GET') return response.writeHead(403).end();
    const range = ranges && /(\d+)-(\d+)/.exec(request.headers.range ?? '');
    const start = range ? Number(range[1]) : 0;
    const body = range ? bytes.subarray(start, Number(range[2]) + 1) : bytes;
    if (range && body.length === 0) return response.writeHead(416).end();
    if (range) response.setHeader('content-range', `bytes ${start}-${start + body.length - 1}/${bytes.length}`);
    response.writeHead(range ? 206 : 200, { ...headers, 'content-length': body.length });
    if (body.length <= cutAt) return response.end(body);
    return response.write(body.subarray(0, cutAt), () => setTimeout(() => response.destroy(), 20));
  };
}

/** Each request goes to the next handler, and the last takes the rest. */
const inTurn =
  (...handlers: Handler[]): Handler =>
  (request, response, turn) =>
    handlers[Math.min(turn, handlers.length - 1)](request, response, turn);
const status =
  (code: number, headers = {}): Handler =>
  (request, response) =>
    response.writeHead(code, headers).end(request.url);

async function seqfile(...args: string[]) {
  const running = promisify(execFile)(process.execPath, ['dist/node/seqfile.js', ...args], { maxBuffer: 64 * MB });
  const { stdout, stderr, code = 0 } = await running.catch((error) => error);
  return { code, output: stdout + stderr };
}

describe('reading', () => {
  test.each<[string, Handler]>([
    ['ranges', file(FILE)],
    ['ranges ignored', file(FILE, { ranges: false })],
    ['gzip', file(gzipSync(FILE), { ranges: false, headers: { 'content-encoding': 'gzip' } })],
    ['ranges of gzip', file(gzipSync(FILE), { headers: { 'content-encoding': 'gzip' } })],
    ['every range dropped', inTurn(file(FILE), file(FILE, { cutAt: 70_001 }))],
    ['a dropped first reply', inTurn(file(FILE, { cutAt: 100 }), file(FILE))],
    ['a dropped stream', inTurn(file(FILE, { ranges: false, cutAt: 70_001 }), file(FILE, { ranges: false }))],
    ['5xx replies', inTurn(status(503), file(FILE), status(500), status(429), file(FILE))],
  ])('gives every record once with %s', async (_, handler) => {
    const { url } = await serve(handler);
    expect(JSON.stringify(await decodeSequenceFile(url, TYPES))).toBe(JSON.stringify(ROWS));
  });

  test('scans in few requests on one connection, and seeks nearby in none', async () => {
    const bytes = Buffer.from(noise(24 * MB));
    const { url, requests } = await serve(file(bytes));
    const source = await httpFileSystem({}).open(url);
    if (!('read' in source)) throw new Error('expected ranges');
    const check = async (at: number, length: number) =>
      expect(bytes.subarray(at, at + length).equals(await source.read(at, length))).toBe(true);
    for (let at = 0; at < 8 * MB; at += MB) await check(at, MB);
    const before = requests.length;
    await check(7 * MB - 5, 100);
    await check(8.5 * MB, 100);
    expect(requests.length).toBe(before);
    for (let at = 9 * MB; at < bytes.length; at += MB) await check(at, MB);
    expect(requests.length).toBe(4);
    expect(new Set(requests.map(({ socket }) => socket)).size).toBe(1);
    await check(MB, 10);
    await source.release?.();
  });

  test('the client for browsers reads a range', async () => {
    const reply = await fetchRequest((await serve(file(FILE))).url, { headers: { range: 'bytes=0-2' } });
    let text = '';
    for await (const chunk of reply.body) text += Buffer.from(chunk);
    expect([reply.status, reply.header('etag'), text]).toEqual([206, '"1"', 'SEQ']);
  });
});

describe('failures', () => {
  const dated = (date: string) => file(FILE, { headers: { 'last-modified': date } });
  const stream = (headers: object, cutAt?: number) => file(FILE, { ranges: false, headers, cutAt });
  test.each<[string, Handler, Parameters<typeof fault>[0], RegExp]>([
    ['a new ETag', inTurn(file(FILE), file(FILE, { headers: { etag: '"2"' } })), 'FILE_CHANGED', /changed/],
    ['a new date', inTurn(dated('1 Jan 2020'), dated('2 Jan 2020')), 'FILE_CHANGED', /changed/],
    ['a new size', inTurn(file(FILE), file(FILE.subarray(1))), 'FILE_CHANGED', /changed/],
    ['a removed file', inTurn(file(FILE), status(404)), 'FILE_CHANGED', /changed/],
    ['a changed stream', inTurn(stream({ etag: '"1"' }, 999), stream({ etag: '"2"' })), 'FILE_CHANGED', /changed/],
    ['a stream that cannot resume', stream({}, 999), 'IO_ERROR', /cannot resume/],
    ['a missing file', status(404), 'NOT_FOUND', /no such file/],
    ['an empty file', file(new Uint8Array()), 'EMPTY_FILE', /empty/],
    ['a refusal', status(403), 'IO_ERROR', /denied/],
    ['lasting 5xx', status(503), 'IO_ERROR', /503 \(tried 2 times/],
    ['silence', () => {}, 'IO_ERROR', /nothing for 500 ms/],
    ['a stalled body', (_, response) => response.writeHead(200).flushHeaders(), 'IO_ERROR', /nothing for 500 ms/],
    ['a redirect loop', status(302, { location: '/b?sig=SECRET' }), 'IO_ERROR', /redirects more/],
    ['a cut file', file(FILE.subarray(0, -3)), 'TRUNCATED', /a\.seq/],
  ])('%s is explained, without secrets', async (_, handler, code, message) => {
    const { signed, url } = await serve(handler);
    const { error } = await readUntilError(signed, { remote: { retries: 1, timeout: 500 } });
    expect(error).toMatchObject({ ...fault(code), file: url, message: expect.stringMatching(message) });
    expect(inspect(error, { depth: 9 })).not.toContain('SECRET');
  });

  test('a query is no glob, and nothing can be written', async () => {
    const { signed, requests } = await serve(status(404));
    await expect(listFiles(signed)).rejects.toThrow('no such file');
    await expect(SequenceFileWriter.create(signed, TYPES)).rejects.toMatchObject(fault('UNSUPPORTED'));
    expect(requests.map(({ url }) => url)).toEqual(['/a.seq?sig=SECRET*']);
  });
});

describe('secrets', () => {
  test('a password follows a redirect within its origin only', async () => {
    const other = await serve(file(FILE));
    const own = await serve((request, response) =>
      response.writeHead(307, { location: request.url === '/b' ? other.url : '/b' }).end(),
    );
    expect(await decodeSequenceFile(own.signed, TYPES)).toHaveLength(ROWS.length);
    expect([...new Set(own.requests.map(({ headers }) => headers.authorization))]).toEqual([
      `Basic ${btoa('me:SECRET')}`,
    ]);
    expect([...new Set(other.requests.map(({ url, headers }) => headers.authorization ?? url))]).toEqual(['/a.seq']);
  });

  test.each(['http://127.0.0.1/a', 'file:///a'])('a redirect from https to %s is refused', (location) => {
    expect(() => redirectTarget(new URL('https://127.0.0.1/a'), location)).toThrow('not safe');
  });

  test.each([
    ['https://u:p@ss@host/a?sig=1#b', 'https://host/a'],
    ['s3a://id:se/cret@bucket/a?b', 's3a://bucket/a?b'],
    ['s3://bucket/a:b@c?.seq', 's3://bucket/a:b@c?.seq'],
    ['webhdfs://host:1/a?op=OPEN&delegation=1', 'webhdfs://host:1/a'],
    ['a?b', 'a?b'],
  ])('%s is shown as %s', (location, shown) => expect(redact(location)).toBe(shown));

  test.each(['info', 'info --json', 'verify', 'verify --json', 'cat --format jsonl --source-path --limit 1'])(
    '%s names the file without them',
    async (command) => {
      const { signed, url } = await serve(file(FILE));
      const { code, output } = await seqfile(...command.split(' '), signed);
      expect(output).toContain(url);
      expect(output).not.toContain('SECRET');
      expect(code).toBe(0);
    },
  );

  test('a job sees the extension of a signed URL', async () => {
    const { host } = await serve(file(gzipSync('to be or not to be\n')));
    const out = `${scratchDirectory()}/out`;
    const { output } = await seqfile('run', 'examples/word-count.ts', `http://${host}/a.gz?sig=SECRET`, '-o', out);
    expect(output).toMatch(/Reduce output records\W+4/);
    expect(output).not.toContain('SECRET');
  });
});
