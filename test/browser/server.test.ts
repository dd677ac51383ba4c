import { execFileSync } from 'node:child_process';
import { get, type IncomingMessage } from 'node:http';
import { encodeSequenceFile, IntWritable, Text } from 'hadoop-seqfile';
import { expect, test } from 'vitest';
import { expectFailure, seqfile } from '../support/seqfile.js';
import { tempDir } from '../support/temp.js';
import { startView, useBrowser } from './support/suite.js';

const open = useBrowser();
const part = (value: string) => encodeSequenceFile([{ key: 1, value }], { key: IntWritable, value: Text });
const folder = async () =>
  tempDir({
    'out/part-0': await part('first'),
    'out/part-1': await part('second'),
    'out/_SUCCESS': '',
    secret: 'secret',
  });

test('serves a directory of parts', async () => {
  const page = await open(await startView(['out'], await folder()));
  await page.waitForSelector('#rows :text("first")');
  expect(await page.locator('#files option').allInnerTexts()).toEqual(['out/part-0', 'out/part-1']);
  await page.selectOption('#files', { index: 1 });
  await page.waitForSelector('#rows :text("second")');
});

test('answers only on loopback, to its own name, and for its own paths', async () => {
  const cwd = await folder();
  const { port, hash } = new URL(await startView(['out/part-0'], cwd));
  const files = `/files/${hash.slice(1)}`;
  const ask = (path: string, headers = {}) =>
    new Promise<IncomingMessage>((resolve, reject) =>
      get({ host: '127.0.0.1', port, path, headers }, (reply) => resolve(reply.resume())).on('error', reject),
    );

  const listeners = execFileSync('ss', ['-Hltn', `sport = :${port}`], { encoding: 'utf8' })
    .trim()
    .split('\n');
  expect(listeners.map((line) => line.split(/\s+/)[3])).toEqual([`127.0.0.1:${port}`]);
  expect((await ask(`${files}/0`, { range: 'bytes=0-2' })).headers['content-range']).toMatch(/^bytes 0-2\//);
  expect((await ask('/', { host: `localhost:${port}` })).headers['content-security-policy']).toContain(
    "default-src 'none'",
  );
  for (const path of ['/', `${files}/0`])
    expect((await ask(path, { host: `example.test:${port}` })).statusCode).toBe(403);
  for (const path of [
    `${files}/1`,
    `${files}/../../secret`,
    `${files}/length`,
    '/files/guess/0',
    '/../node/index.js',
    '/secret',
    `${cwd}/secret`,
  ]) {
    expect((await ask(path)).statusCode, path).toBe(404);
  }
  expectFailure(await seqfile(`view --no-open --port ${port}`), 1, /cannot listen on port/);
});
