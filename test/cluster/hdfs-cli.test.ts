import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decodeSequenceFile, IntWritable, MapFileWriter, SequenceFileReader, Text } from 'hadoop-seqfile';
import { expect, onTestFinished, test, vi } from 'vitest';
import { webHdfsFileSystem } from '../../dist/storage/webhdfs/index.js';
import { startView } from '../browser/support/suite.js';
import { outputOf, ROOT } from '../support/process.js';
import { expectFailure, seqfile, startSeqfile } from '../support/seqfile.js';
import { tempDir } from '../support/temp.js';
import { sharedHadoop } from './support/hadoop.js';
import { namesIn, scratch, writeRecords } from './support/hdfs-files.js';
import { startProxy } from './support/hdfs-proxy.js';

const { hdfs, webhdfs } = sharedHadoop();
const ok = (args: string, stdin?: string) => outputOf(seqfile(args, { stdin }));

test('every command takes HDFS paths', async () => {
  const at = `hdfs://${scratch()}`;
  await ok(`write -o ${at}/a --key text --value text`, 'b\tx y\na\tx\n');
  await ok(`convert ${at}/a -o ${at}/b --codec snappy`);
  await ok(`sort ${at}/b -o ${at}/c`);
  await ok(`recover ${at}/c -o ${at}/d`);
  expect(await ok(`cat ${at}/d`)).toBe('a\tx\nb\tx y\n');
  expect(await ok(`count ${at}/[ab]`)).toMatch(/\b4\b/);
  expect(await ok(`verify ${at}/b`)).toContain('ok, 2 records');
  await ok(`generate -o ${at}/e`);
  expect(JSON.parse(await ok(`info ${at}/e --json`)).records).toBe(10);
  expectFailure(
    await seqfile(`convert ${at}/a -o ${at.replace('hdfs://', webhdfs)}/a --overwrite`),
    2,
    /holds the input/,
  );
  expectFailure(await seqfile(`cat ${at}/missing`), 1, /no such file/);

  const local = tempDir({ 'in/x/y': 'hello' });
  await ok(`pack ${local}/in -o ${at}/packed`);
  await ok(`unpack ${at}/packed -o ${local}/out`);
  expect(readFileSync(join(local, 'out/x/y'), 'utf8')).toBe('hello');

  const map = await MapFileWriter.create(`${at}/map`, { key: IntWritable, value: Text });
  await map.append(7, 'seven');
  await map.close();
  expect(await ok(`get ${at}/map 7`)).toBe('seven\n');

  await ok(`run ${join(ROOT, 'examples/word-count-sequence-file.ts')} ${at}/e -o ${at}/words`);
  expect(await namesIn(`${at}/words`)).toEqual(['_SUCCESS', 'part-r-00000']);
  expect((await namesIn(at)).filter((name) => name.startsWith('.'))).toEqual([]);
});

test('view serves the parts of an HDFS directory by ranges', async () => {
  const at = `hdfs://${scratch()}`;
  await writeRecords(`${at}/part-0`, 3000);
  const { origin, hash } = new URL(await startView([at]));
  const files = `${origin}/files/${hash.slice(1)}/`;
  expect(await (await fetch(files)).json()).toEqual([`${at}/part-0`]);
  const split = { start: 500_000, end: 2_000_000 };
  const expected = await decodeSequenceFile(`${at}/part-0`, { split });
  expect(expected.length).toBeGreaterThan(100);
  expect(await decodeSequenceFile(`${files}0`, { split })).toEqual(expected);
});

test('info and cat --limit fetch at most 8 MB of 1 GB, by way of --hdfs-http', async () => {
  const path = scratch();
  const fileSystem = webHdfsFileSystem();
  await writeRecords(`${hdfs + path}/a`, 30_000);
  // The rest is never read, so it need not be records.
  const sink = await fileSystem.append?.(`${hdfs + path}/a`);
  const filler = new Uint8Array(2 ** 20);
  for (let i = 0; i < 930; i++) await sink?.write(filler);
  await sink?.commit();
  const reader = await SequenceFileReader.open(`${hdfs + path}/a`);
  expect(reader.size).toBeGreaterThan(1e9);
  await reader.close();
  for (const [command, output] of [
    ['info', /Records: +about \d+/],
    ['cat --limit 10', /^(\d\t.*\n){10}$/],
  ] as const) {
    const { address, traffic } = await startProxy(webhdfs);
    expect(await ok(`${command} ${hdfs + path}/a --hdfs-http ${address} --hdfs-user reader`)).toMatch(output);
    expect(traffic.requests[0].url.searchParams.get('user.name')).toBe('reader');
    expect(traffic.bytes).toBeLessThan(8e6);
  }
});

test.each(['generate --size 1G', 'write --key text --value text'])(
  'Ctrl-C during %s stops the upload and leaves nothing',
  async (command) => {
    const folder = hdfs + scratch();
    await webHdfsFileSystem().makeDirectory(folder);
    const { child, outcome } = startSeqfile(`${command} -o ${folder}/a`);
    onTestFinished(() => void child.kill('SIGKILL'));
    child.stdin.write('key\tvalue\n'.repeat(500_000));
    try {
      await vi.waitFor(async () => expect(await namesIn(folder)).toHaveLength(1), 30_000);
    } finally {
      child.kill('SIGINT');
    }
    while (child.exitCode === null && child.signalCode === null)
      for (const { size } of await webHdfsFileSystem().list(folder)) expect(size).toBeLessThan(300e6);
    expect(await outcome).toMatchObject({ status: 130, stderr: '' });
    expect(await namesIn(folder)).toEqual([]);
  },
);
