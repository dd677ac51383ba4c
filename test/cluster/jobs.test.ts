import { randomUUID } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { LongWritable, SequenceFileReader, SequenceFileWriter, Text } from 'hadoop-seqfile';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { joinLines, strings } from '../hadoop/support/jobs.js';
import { type Outcome, outputOf, ROOT, run } from '../support/process.js';
import { expectFailure, seqfile, startSeqfile } from '../support/seqfile.js';
import { blobs } from './jobs/blob.js';
import { sharedHadoop } from './support/hadoop.js';
import { get, list, put } from './support/plain-webhdfs.js';

const { hdfs } = sharedHadoop();
const LETTERS = ['a', 'b', 'Z', 'é', '日本', '\uff5e', '😀', '\0'];
const ON_HADOOP = ['--on', 'hadoop', '-D', 'mapreduce.map.maxattempts=1', '-D', 'mapreduce.reduce.maxattempts=1'];
const SMALL_SPLITS = ['-D', 'mapreduce.input.fileinputformat.split.maxsize=20000'];

const scratch = mkdtempSync(join(tmpdir(), 'seqfile-test-'));
afterAll(() => rmSync(scratch, { recursive: true }));

const example = (name: string) => join(ROOT, `examples/${name}.ts`);
const fixture = (name: string) => join(ROOT, `test/cluster/jobs/${name}.ts`);
const newFolder = () => `/tmp/jobs-${randomUUID()}`;
const hadoopText = (url: string) => outputOf(run('hadoop', ['fs', '-text', url]));
const sentences = (seed: number) => strings([...LETTERS, ' ', ' ', '\t'], 3000, 14, seed);

async function sentenceFile(): Promise<Buffer> {
  const path = join(scratch, randomUUID());
  const writer = await SequenceFileWriter.create(path, { key: LongWritable, value: Text, syncInterval: 500 });
  await writer.appendAll(sentences(1).map((value, key) => ({ key, value })));
  await writer.close();
  return readFileSync(path);
}

const texts = () => [joinLines(sentences(1)), joinLines(sentences(2)), ''];
const sequenceFiles = async () => [await sentenceFile()];
const keyed = (separator: string, values: unknown[]) =>
  joinLines(strings(LETTERS, values.length, 2).map((key, index) => [key, values[index], 'rest'].join(separator)));
const fields = () => [keyed('|', sentences(1)), keyed('\x01', sentences(2))];
const readings = () => [
  keyed(
    '\t',
    Array.from({ length: 3000 }, (_, index) => ((index * 7919) % 201) - 100),
  ),
];

/** Each file's bytes. A SequenceFile's marker is random, so it is blanked. */
async function filesIn(folder: string): Promise<Record<string, string>> {
  const files: Record<string, string> = {};
  for (const name of await list(folder)) {
    const bytes = await get(`${folder}/${name}`);
    files[name] = bytes.toString('latin1');
    if (!files[name].startsWith('SEQ\x06')) continue;
    const { header } = await SequenceFileReader.open(bytes);
    files[name] = files[name].replaceAll(Buffer.from(header.sync as Uint8Array).toString('latin1'), '');
  }
  return files;
}

/** Runs a job from HDFS to HDFS, here and on YARN, and expects the same files and counts. */
async function runBothWays(
  job: string,
  contents: (string | Uint8Array)[],
  flags: string[],
  clusterFlags: string[] = [],
) {
  const folder = `${newFolder()}/数据 50%+`;
  const inputs = await Promise.all(contents.map((content, index) => put(`${folder}/in-${index}`, content)));
  const runInto = async (name: string, more: string[]) => {
    const outcome = seqfile(['run', job, ...inputs, '-o', `${hdfs}${folder}/${name}`, ...flags, ...more]);
    await outputOf(outcome);
    return { files: await filesIn(`${folder}/${name}`), log: (await outcome).stderr };
  };
  const local = await runInto('local', []);
  const yarn = await runInto('yarn', [...ON_HADOOP, ...clusterFlags]);
  expect(yarn.log).toMatch(/Running job: job_/);
  expect(yarn.files).toEqual(local.files);
  const counts = (log: string) => log.match(/(Map input|Map output|Reduce output) records=\d+/g)?.sort();
  expect(counts(yarn.log)).toEqual(counts(local.log));
  expect((await list(folder)).slice(inputs.length)).toEqual(['local', 'yarn']);
  return { ...yarn, output: `${folder}/yarn` };
}

/** Runs a job on YARN that must fail and leave nothing, and gives the explanation. */
async function explanationOf(job: string, content: string | Uint8Array, env = {}): Promise<string> {
  const folder = newFolder();
  const input = await put(`${folder}/input`, content);
  const { status, stderr } = await seqfile(['run', job, input, '-o', `${hdfs}${folder}/out`, ...ON_HADOOP], { env });
  expect(stderr).toMatch(/Running job: job_/);
  expect(status).toBe(1);
  expect(await list(folder)).toEqual(['input']);
  expect(stderr).not.toMatch(/^\s+at /m);
  return stderr.trimEnd().split('\n').at(-1) as string;
}

test('Hadoop reads back the Forduxie loop', async () => {
  const url = `${hdfs}${newFolder()}/sf1`;
  const lines = Array.from({ length: 10 }, (_, i) => `${i}\t${i}=_=\n`).join('');
  const program = ['--import', 'tsx', example('forduxie'), url];
  expect(await outputOf(run(process.execPath, program, { cwd: ROOT }))).toBe(lines);
  expect(await hadoopText(url)).toBe(lines);
});

describe.concurrent('on YARN', () => {
  test.each([
    ['word-count', 3, texts],
    ['word-count-sequence-file', 1, sequenceFiles],
    ['multiple-inputs', 1, fields],
    ['dedup', 1, texts],
    ['secondary-sort', 2, readings],
  ])('%s with %i reducers gives the local part files', async (name, reducers, contents) => {
    const { files } = await runBothWays(example(name), await contents(), [
      '--reducers',
      `${reducers}`,
      ...SMALL_SPLITS,
    ]);
    const { _SUCCESS, ...parts } = files;
    expect(_SUCCESS).toBe('');
    expect(Object.keys(parts)).toHaveLength(reducers);
    for (const part of Object.values(parts)) expect(part.split('\n').length).toBeGreaterThan(20);
  });

  test('word-count-as-text writes a SequenceFile, with a shipped Node', async () => {
    const flags = ['--output-format', 'sequence-file'];
    // The wrapper leaves a mark, which shows that the node's own Node was not the one that ran.
    const [node, mark] = [join(scratch, 'node'), join(scratch, 'shipped-node-ran')];
    writeFileSync(node, `#!/bin/sh\necho "$0" >> '${mark}'\nexec '${process.execPath}' "$@"\n`, { mode: 0o755 });
    const job = example('word-count-as-text');
    const { output } = await runBothWays(job, await sequenceFiles(), flags, ['--ship-node', node]);
    expect(readFileSync(mark, 'utf8')).not.toContain(scratch);
    const part = `${hdfs}${output}/part-r-00000`;
    expect(await hadoopText(part)).toBe(await outputOf(seqfile(['cat', part])));
  });

  test('a map-only job gives the local part files, with this Node shipped', async () => {
    const flags = ['--reducers', '0', ...SMALL_SPLITS];
    const { files } = await runBothWays(example('word-count'), texts(), flags, ['--ship-node']);
    expect(Object.keys(files)).toContain('part-m-00002');
  });

  test('every byte passes a printing mapper, in RECORD + BZip2 and a class that the cluster lacks', async () => {
    const everyByte = Uint8Array.from({ length: 256 }, (_, byte) => byte);
    const records = Array.from(everyByte, (byte) => ({ key: Uint8Array.of(byte), value: everyByte.slice(byte) }));
    const [path, sideFile] = [join(scratch, 'blobs'), join(scratch, 'counter-name.txt')];
    const writer = await SequenceFileWriter.create(path, { ...blobs, compression: 'record', codec: 'bzip2' });
    await writer.appendAll(records.toReversed());
    await writer.close();
    writeFileSync(sideFile, 'Blobs seen');

    const { output, log } = await runBothWays(fixture('noisy-identity'), [readFileSync(path)], ['--files', sideFile]);
    const reader = await SequenceFileReader.open(await get(`${output}/part-r-00000`), blobs);
    expect(reader.header).toMatchObject({ valueClass: 'example.NotOnTheCluster', compression: 'record' });
    expect(reader.header.codecClass).toMatch(/BZip2Codec$/);
    const found: typeof records = [];
    for await (const { key, value } of reader) found.push({ key: Uint8Array.from(key), value: Uint8Array.from(value) });
    expect(found).toEqual(records);
    expect(log).toMatch(/Mine\n\s+Blobs seen=256\n/);
    expect(log).not.toMatch(/noise|Forged/);
  });

  test('a cut input fails the job', async () => {
    const cut = (await sentenceFile()).subarray(0, -3);
    expect(await explanationOf(example('word-count-sequence-file'), cut)).toMatch(/\/input\b.*(cut|truncated|ends)/);
  });

  test('a throwing mapper names the file, the offset and the source line', async () => {
    const explanation = await explanationOf(fixture('faulty'), 'first line\nthrow\n');
    for (const part of [/this line is no good/, /\/input\b/, /(offset|byte) 11\b/, /faulty\.ts:9\b/]) {
      expect(explanation).toMatch(part);
    }
  });

  test('a node without Node says what to do', async () => {
    expect(await explanationOf(example('dedup'), 'a\n', { SEQFILE_NODE: '/missing' })).toMatch(/no Node.*--ship-node/);
  });

  test('Ctrl-C kills the job and leaves nothing', async () => {
    const folder = newFolder();
    const input = await put(`${folder}/input`, 'wait\n');
    const { child, outcome } = startSeqfile([
      'run',
      fixture('faulty'),
      input,
      '-o',
      `${hdfs}${folder}/out`,
      ...ON_HADOOP,
    ]);
    let log = '';
    child.stderr.on('data', (text) => {
      log += text;
    });
    const patiently = { timeout: 120_000, interval: 500 };
    const jobId = await vi.waitUntil(() => /Running job: (job_\w+)/.exec(log)?.[1], patiently);
    const status = () => outputOf(run('mapred', ['job', '-status', jobId]));
    await vi.waitUntil(async () => (await status()).includes('Job state: RUNNING'), { ...patiently, interval: 5000 });
    child.kill('SIGINT');
    const ended: Outcome = await outcome;
    expect(ended.status === 130 || child.signalCode === 'SIGINT', ended.stderr).toBe(true);
    expect(await status()).toContain('Job state: KILLED');
    expect(await list(folder)).toEqual(['input']);
  });
});

test('--dry-run prints the command and writes nothing', async () => {
  const folder = newFolder();
  const input = await put(`${folder}/input`, 'a\n');
  const command = ['run', example('dedup'), input, '-o', `${hdfs}${folder}/out`, ...ON_HADOOP, '--dry-run'];
  expect(await outputOf(seqfile(command))).toMatch(
    /^\S+\/bin\/hadoop jar \S+hadoop-streaming\S+ .* -io rawbytes .*\n$/,
  );
  expect(await list(folder)).toEqual(['input']);
});

test('a local path is refused, with the URL to use', async () => {
  const outcome = await seqfile(['run', example('dedup'), 'README.md', '-o', `${hdfs}${newFolder()}`, ...ON_HADOOP]);
  expectFailure(outcome, 2, /local path.*hdfs:\/\/\/user\/\S+\/README\.md/);
});
