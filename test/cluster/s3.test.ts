import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type IncomingMessage, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { inspect, promisify } from 'node:util';
import {
  BytesWritable,
  decodeSequenceFile,
  IntWritable,
  listFiles,
  MapFileReader,
  MapFileWriter,
  SequenceFileWriter,
  type WriterOptions,
} from 'hadoop-seqfile';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { locatePath } from '../../dist/storage/locate.js';
import { forEach } from '../../dist/storage/s3/node/objects.js';
import { StagedDirectory } from '../../dist/storage/staged-directory.js';
import { collect, fault, noise, openRows, type Row, readUntilError, rows, TYPES } from '../unit/support/files.js';
import { startSeaweed } from './support/seaweed.js';

const Bucket = 'archive';
const ROOT = `s3://${Bucket}`;
const MB = 2 ** 20;
let seaweed: Awaited<ReturnType<typeof startSeaweed>>;

beforeAll(async () => {
  seaweed = await startSeaweed(Bucket);
  for (const [name, value] of Object.entries(seaweed.env)) vi.stubEnv(name, value);
  vi.stubEnv('AWS_PROFILE', undefined);
});
afterAll(() => seaweed?.stop());

async function seqfile(args: string[], env = {}) {
  const options = { env: { ...process.env, ...env }, timeout: 30_000 };
  return promisify(execFile)(process.execPath, ['dist/node/seqfile.js', ...args], options);
}

async function write(path: string, records: Row[], options: Partial<WriterOptions<number, string>> = {}) {
  const writer = await SequenceFileWriter.create(path, { ...TYPES, ...options });
  for (const { key, value } of records) await writer.append(key, value);
  await writer.close();
}

async function startLarge(path: string, megabytes: number, options = {}) {
  const writer = await SequenceFileWriter.create(path, {
    key: IntWritable,
    value: BytesWritable,
    compression: 'none',
    ...options,
  });
  const value = noise(MB / 64);
  for (let key = 0; key < 64 * megabytes; key++) await writer.append(key, value);
  return writer;
}

const put = (Key: string, Body = 'x') => seaweed.s3.putObject({ Bucket, Key, Body });
const text = async (Key: string) => (await seaweed.s3.getObject({ Bucket, Key })).Body?.transformToString();
const uploads = async () => (await seaweed.s3.listMultipartUploads({ Bucket })).Uploads ?? [];
async function keys(Prefix: string) {
  const { Contents = [] } = await seaweed.s3.listObjectsV2({ Bucket, Prefix });
  return Contents.map(({ Key = '' }) => Key.slice(Prefix.length)).sort();
}

/** Stands before the server to count bytes and inject faults. */
async function proxy(faultFor: (request: IncomingMessage) => 'refuse' | 'drop' | false = () => false) {
  const seen = { bytes: 0, requests: [] as string[] };
  const server = createServer((incoming, response) => {
    const { method, url: path, headers } = incoming;
    seen.requests.push(`${method} ${path}`);
    const injected = faultFor(incoming);
    if (injected === 'refuse') return void incoming.resume().on('end', () => response.writeHead(503).end());
    const forward = request({ host: '127.0.0.1', port: seaweed.port, method, path, headers }, (reply) => {
      // What was asked for, whether or not it is read.
      if (method === 'GET') seen.bytes += Number(reply.headers['content-length'] ?? 0);
      response.writeHead(reply.statusCode ?? 500, reply.headers).on('close', () => reply.destroy());
      if (injected === 'drop')
        reply.once('data', (chunk) => response.write(chunk.subarray(0, 999), () => response.destroy()));
      else reply.pipe(response);
    });
    incoming.pipe(forward.on('error', () => response.destroy()));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { seen, endpoint: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

test('odd names are written, listed, matched and read', async () => {
  const names = ['a b', 'a%20b', 'a+b', 'a?b', 'a#b', '数据'].map((name) => `${name}.seq`).sort();
  for (const name of names) await write(`${ROOT}/odd/${name}`, [{ key: 1, value: name }]);
  expect(await keys('odd/')).toEqual(names);
  const values = [];
  for (const { path } of await listFiles(`s3a://${Bucket}/odd`)) values.push((await decodeSequenceFile(path))[0].value);
  expect(values).toEqual(names);
  expect(await listFiles(`${ROOT}/o*/a?b.seq`)).toHaveLength(4);
  expect(await decodeSequenceFile(new URL(`${ROOT}/odd/a%20b.seq`))).toEqual([{ key: 1, value: 'a b.seq' }]);
});

test('a listing goes on past its first page', async () => {
  const names = Array.from({ length: 1003 }, (_, i) => `part-${10_000 + i}`);
  await forEach(names, (name) => put(`many/${name}`));
  expect((await listFiles(`${ROOT}/many/`)).map(({ name }) => name)).toEqual(names);
});

test('an object is replaced only on request, even by a writer that began first', async () => {
  const path = `${ROOT}/once.seq`;
  const early = [await SequenceFileWriter.create(path, TYPES), await startLarge(path, 9)];
  await write(path, rows(1));
  for (const writer of early) await expect(writer.close()).rejects.toMatchObject(fault('ALREADY_EXISTS'));
  await expect(write(path, rows(2))).rejects.toMatchObject(fault('ALREADY_EXISTS'));
  await write(path, rows(3), { overwrite: true });
  expect(await decodeSequenceFile(path)).toEqual(rows(3));
  expect(await uploads()).toEqual([]);
});

test('an upload that is aborted or fails leaves nothing', async () => {
  const writer = await startLarge(`${ROOT}/gone/a`, 27);
  // The writer runs a little ahead of the upload.
  await expect.poll(uploads, { timeout: 30_000 }).toHaveLength(1);
  await writer.abort();
  // These end while the upload is being opened, and while parts are on their way.
  for (const megabytes of [9, 17, 27]) await (await startLarge(`${ROOT}/gone/a`, megabytes)).abort();
  const { endpoint } = await proxy(({ url }) => /partNumber=2/.test(url ?? '') && 'refuse');
  const failing = startLarge(`${ROOT}/gone/b`, 17, { s3: { endpoint }, remote: { retries: 1 } });
  await expect(failing.then((second) => second.close())).rejects.toThrow('503');
  expect([await uploads(), await keys('gone/')]).toEqual([[], []]);
});

test('info and cat --limit fetch little of a large object', async () => {
  const path = `${ROOT}/large.seq`;
  await (await startLarge(path, 64)).close();
  expect((await seqfile(['count', path])).stdout.trim()).toBe('4096');
  for (const command of [['info'], ['cat', '--limit', '10']]) {
    const { seen, endpoint } = await proxy();
    await seqfile([...command, path], { AWS_ENDPOINT_URL_S3: endpoint });
    expect(seen.bytes).toBeGreaterThan(0);
    expect(seen.bytes).toBeLessThanOrEqual(8e6);
  }
});

test('a read survives drops and 5xx, and notices a change', async () => {
  const path = `${ROOT}/read.seq`;
  const records = rows(30_000);
  await write(path, records, { compression: 'none' });
  const faults = ['drop', 'refuse', 'drop'] as const;
  let turn = 0;
  const { endpoint } = await proxy(({ method }) => method === 'GET' && faults[turn++]);
  expect(await decodeSequenceFile(path, { s3: { endpoint } })).toEqual(records);
  expect(turn).toBeGreaterThan(faults.length);
  const reader = await openRows(path);
  await write(path, records, { compression: 'none', overwrite: true });
  await expect(collect(reader)).rejects.toMatchObject(fault('FILE_CHANGED'));
});

test('mistakes are explained, without secrets', async () => {
  expect((await readUntilError(`${ROOT}/absent`)).error).toMatchObject(fault('NOT_FOUND'));
  expect((await readUntilError('s3://absent/a')).error).toMatchObject(fault('NOT_FOUND'));
  const credentials = { accessKeyId: 'test-id', secretAccessKey: 'hush', sessionToken: 'hush' };
  const denied = (await readUntilError(`${ROOT}/ready`, { s3: { credentials } })).error;
  const inUrl = (await readUntilError(`s3://id:hush/hush@${Bucket}/ready`)).error;
  expect([denied?.reason, inUrl?.code]).toEqual([expect.stringContaining('denied'), 'INVALID_OPTION']);
  expect(inspect([denied, inUrl], { depth: 9 })).not.toContain('hush');
  await expect(StagedDirectory.prepare(ROOT, [], { overwrite: true })).rejects.toMatchObject(fault('INVALID_OPTION'));
});

test('a job reads and writes S3, and replaces its output only once it has succeeded', async () => {
  await write(`${ROOT}/job/in/a`, rows(7));
  await put('job/text', 'to be or not to be\n');
  const output = ['-o', `${ROOT}/job/out`, '--quiet'];
  const count = ['run', 'examples/word-count.ts', `${ROOT}/job/text`, ...output];
  await seqfile([...count, '--reducers', '2']);
  const before = ['in/a', 'out/_SUCCESS', 'out/part-r-00000', 'out/part-r-00001', 'text'];
  expect(await keys('job/')).toEqual(before);
  await expect(seqfile(count)).rejects.toThrow('already exists');
  await put('job/in/b', (await text('job/in/a'))?.slice(0, 90));
  const failing = ['run', 'examples/word-count-sequence-file.ts', `${ROOT}/job/in`, ...output, '--overwrite'];
  await expect(seqfile(failing)).rejects.toThrow('job/in/');
  await seaweed.s3.deleteObject({ Bucket, Key: 'job/in/b' });
  expect(await keys('job/')).toEqual(before);

  const { seen, endpoint } = await proxy();
  await seqfile([...count, '--overwrite'], { AWS_ENDPOINT_URL_S3: endpoint });
  expect(await keys('job/')).toEqual(before.filter((key) => !key.endsWith('1')));
  expect(await text('job/out/part-r-00000')).toBe('be\t2\nnot\t1\nor\t1\nto\t2\n');
  expect(seen.requests.findLast((line) => /^(PUT|POST|DELETE) \S*\/out\//.test(line))).toMatch(/^PUT .*_SUCCESS/);
});

test.each([
  ['while copying keeps the old output', /^PUT .*out\/b\?/, true, ['out/a']],
  ['while finishing a new output leaves nothing', /^POST .*out\/b\?uploadId/, false, []],
  ['while replacing keeps the staged files', /^POST .*out\/b\?uploadId/, true, ['staged/a', 'staged/b', 'out/a']],
])('a commit that fails %s', async (title, refused, exists, left) => {
  const prefix = `${title.replaceAll(' ', '-')}/`;
  if (exists) await put(`${prefix}out/a`);
  const { endpoint } = await proxy(({ method, url }) => refused.test(`${method} ${url}`) && 'refuse');
  const options = { s3: { endpoint }, remote: { retries: 0 }, overwrite: true };
  const staged = await StagedDirectory.prepare(`${ROOT}/${prefix}out`, [], options);
  const filling = staged.fill(() => forEach(['a', 'b'], (name) => write(`${staged.path}/${name}`, rows(1))));
  await expect(filling).rejects.toThrow(left.length > 1 ? staged.path : '503');
  expect((await keys(prefix)).map((key) => key.replace(/^\..*tmp/, 'staged'))).toEqual(left);
  if (left.length === 1) expect(await text(`${prefix}out/a`)).toBe('x');
  expect(await uploads()).toEqual([]);
});

test('a MapFile is written and searched, and removing a directory aborts its uploads', async () => {
  const path = `${ROOT}/maps/a +%数`;
  const writer = await MapFileWriter.create(path, TYPES);
  for (const { key, value } of rows(500)) await writer.append(key, value);
  await writer.close();
  expect(await keys('maps/')).toEqual(['a +%数/data', 'a +%数/index']);
  const reader = await MapFileReader.open(path, TYPES);
  expect(await reader.get(350)).toBe('row 350 ');
  await reader.close();
  await seaweed.s3.createMultipartUpload({ Bucket, Key: 'maps/left' });
  await (await locatePath(path)).fileSystem.remove(`${ROOT}/maps`);
  expect([await uploads(), await keys('maps/')]).toEqual([[], []]);
});
