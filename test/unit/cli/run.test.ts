import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { outputOf, ROOT, run } from '../../support/process.js';
import { COMMAND, expectFailure, seqfile, startSeqfile } from '../../support/seqfile.js';
import { tempDir } from '../../support/temp.js';

const example = (name: string) => join(ROOT, 'examples', `${name}.ts`);
const reference = (path: string) => join(ROOT, 'test-data/reference-jobs', path);
const text = (...path: string[]) => readFileSync(join(...path), 'utf8');
const listing = (folder: string) => readdirSync(folder, { recursive: true }).sort();

/** A module whose fields begin on line 4. */
const job = (fields: string) => `import { IntWritable, Text } from 'hadoop-seqfile';
import * as mr from 'hadoop-seqfile/mapreduce'; import { readFileSync } from 'node:fs';
export default mr.defineJob({ input: mr.textInput(), shuffle: { key: Text, value: IntWritable }, output: mr.textOutput(),
${fields} });`;
const COUNT = job('map: (_: bigint, line: string, emit) => emit(line, 1), reduce: mr.sum');

test.each([
  ['word-count-sequence-file', ['../forduxie/sf1']],
  ['word-count-as-text', ['seq1']],
  ['multiple-inputs', ['path1', 'path3']],
  ['dedup', ['in']],
  ['word-count', ['in1', 'in2']],
])("%s gives Hadoop's output", async (name, inputs) => {
  const cwd = tempDir();
  const { status, stderr } = await seqfile(
    ['run', example(name), ...inputs.map((path) => reference(`${name}/${path}`)), '-o', 'out'],
    { cwd },
  );
  expect(status, stderr).toBe(0);
  expect(stderr).toMatch(/Reduce output records=\d+/);
  expect(listing(cwd)).toEqual(['out', 'out/_SUCCESS', 'out/part-r-00000']);
  expect(text(cwd, 'out/part-r-00000')).toBe(text(reference(`${name}/expected.txt`)));
});

test('--output-format writes a SequenceFile', async () => {
  const cwd = tempDir();
  await outputOf(
    seqfile(['run', example('dedup'), reference('dedup/in'), '-o', 'out', '--output-format', 'sequence-file'], { cwd }),
  );
  expect(await outputOf(seqfile('cat out', { cwd }))).toBe(
    text(reference('dedup/expected.txt')).replaceAll('\n', '\t(null)\n'),
  );
});

test('-D, -conf, side files, own imports and printing', async () => {
  const cwd = tempDir({
    in: 'x\n',
    'side.txt': 'side',
    'lib/beside.txt': 'beside',
    'lib/helper.ts': `import { readFileSync } from 'node:fs';
      export const beside: string = readFileSync(new URL('./beside.txt', import.meta.url), 'utf8');`,
    'conf.xml':
      '<configuration><property><name>a</name><value>1</value></property><property><name>b</name><value>1</value></property></configuration>',
    'job.ts': `import { beside } from './lib/helper.js';${job(`map(_, line, emit, context) {
      console.log('printed');
      emit([context.config.get('a'), context.config.get('b'), readFileSync(context.sideFile('side.txt')), beside].join(), 1) }`)}`,
  });
  const flags = '-conf conf.xml -Db=2 -D mapred.reduce.tasks=0 -files side.txt';
  expect(await outputOf(seqfile(`run job.ts in -o out ${flags}`, { cwd }))).toBe('printed\n');
  expect(text(cwd, 'out/part-m-00000')).toBe('1,2,side,beside\t1\n');
});

test('a chain keeps only its last output, and many tiny files share a task', async () => {
  const cwd = tempDir({
    ...Object.fromEntries(Array.from({ length: 100 }, (_, i) => [`in/${i}`, i % 10 ? 'a\n' : 'b\n'])),
    'count.ts': COUNT,
    'job.ts': `import count from './count.ts'; import { IntWritable, Text } from 'hadoop-seqfile'; import * as mr from 'hadoop-seqfile/mapreduce';
      export default mr.defineChain(count, mr.defineJob({ input: mr.keyValueTextInput(), shuffle: { key: IntWritable, value: Text },
        map: (word, count, emit) => emit(Number(count), word), output: mr.textOutput() }));`,
  });
  await outputOf(seqfile('run job.ts in -o a/out -D mapred.textoutputformat.separator=:', { cwd }));
  expect(listing(join(cwd, 'a'))).toEqual(['out', 'out/_SUCCESS', 'out/part-r-00000']);
  expect(text(cwd, 'a/out/part-r-00000')).toBe('10:b\n90:a\n');
  await outputOf(seqfile('run count.ts in -o maps --reducers 0', { cwd }));
  expect(listing(join(cwd, 'maps'))).toEqual(['_SUCCESS', 'part-m-00000']);
});

describe('an existing output', () => {
  const files = { 'in/a': 'x\n', 'out/old': 'old\n', 'job.ts': COUNT, 'bad.ts': job('map() { throw 1 }') };

  test('is refused before any work', async () => {
    expectFailure(await seqfile('run bad.ts in -o out', { cwd: tempDir(files) }), 1, /out: it already exists/);
  });

  test('is replaced only by a job that succeeds', async () => {
    const cwd = tempDir(files);
    const before = listing(cwd);
    expectFailure(await seqfile('run bad.ts in -o out --overwrite', { cwd }), 1, /map failed/);
    expect(listing(cwd)).toEqual(before);
    await outputOf(seqfile('run job.ts in -o out/ --overwrite', { cwd }));
    expect(listing(cwd).filter((name) => !before.includes(name))).toEqual(['out/_SUCCESS', 'out/part-r-00000']);
    expect(existsSync(join(cwd, 'out/old'))).toBe(false);
  });

  test.each([
    ['in -o in', /input/],
    ['in/a -o in', /input/],
    ['in,o*/old -o out', /input/],
    ['in -o job.ts', /input/],
    ['in -o .', /working directory/],
    ['in -o ..', /working directory/],
  ])('is never replaced in: %s', async (paths, message) => {
    const parent = tempDir(
      Object.fromEntries(Object.entries(files).map(([name, content]) => [`work/${name}`, content])),
    );
    const before = listing(parent);
    expectFailure(await seqfile(`run job.ts ${paths} --overwrite`, { cwd: join(parent, 'work') }), 2, message);
    expect(listing(parent)).toEqual(before);
  });
});

test.each(['run', 'run job.ts', 'run job.ts in'])('%s prints usage', async (line) => {
  expect(await seqfile(line)).toMatchObject({ status: 2, stderr: expect.stringContaining('Usage: seqfile run') });
});

describe('a job that does not finish leaves nothing', () => {
  const RUN = 'run job.ts in -o out --temp-dir . --reducers 2 -D io.sort.mb=0.01';
  const folder = (module: string) => tempDir({ in: 'first\nsecond\n', 'job.ts': module });
  const MANY = 'map(_, line, emit) { for (let i = 0; i < 20000; i++) emit(line + i, 1) }';

  test.each([
    [
      'a mapper throws',
      job("map(_, line) {\n  if (line === 'second') throw new Error('boom') }"),
      /in, byte offset 6: map failed at .*job\.ts:5:\d+: boom/,
    ],
    [
      'a mapper emits a wrong value',
      job("map: (_, line, emit) => emit(line, 'x')"),
      /offset 0: map failed at .*job\.ts:4:.*IntWritable/,
    ],
    [
      'a reducer throws',
      job(`${MANY}, reduce(key, _, emit) { if (key === 'second7') throw new Error('boom'); emit(key, 1) }`),
      /key "second7" at .*job\.ts:4/,
    ],
    ['the job exits', job('map() { process.exit(0) }'), /ended its thread/],
    ['a promise that was not returned fails', job("map() { Promise.reject(new Error('boom')) }"), /job\.ts:4:.*boom/],
    ['a field is misspelt', job('mapper() {}'), /job\.ts:3:.*no field `mapper`/],
    ['the module has a syntax error', job('map( {'), /job\.ts:4:/],
    ['the module exports no job', 'export const job = 1;', /export default/],
  ])('%s', async (_name, module, message) => {
    const cwd = folder(module);
    expectFailure(await seqfile(RUN, { cwd }), 1, message);
    expect(listing(cwd)).toEqual(['in', 'job.ts']);
  });

  test('Ctrl-C', async () => {
    const cwd = folder(
      job(`${MANY}, async reduce() { console.log('busy'); await new Promise((go) => setTimeout(go, 50)); for (;;); }`),
    );
    const { child, outcome } = startSeqfile(RUN, { cwd });
    await once(child.stdout, 'data');
    expect(listing(cwd).join()).toMatch(/part-r.*spill/);
    child.kill('SIGINT');
    expect((await outcome).status).toBe(130);
    expect(listing(cwd)).toEqual(['in', 'job.ts']);
  });

  test.each([
    ['spill', MANY],
    ['part', "map: (_, line, emit) => emit(line, 1), reduce(key, _, emit) { emit('x'.repeat(1e6), 1) }"],
  ])('the disk takes no more of a %s file', async (name, fields) => {
    const cwd = folder(job(fields));
    const limited = await run('bash', ['-c', `ulimit -f 100; exec "$0" "$1" ${RUN}`, process.execPath, COMMAND], {
      cwd,
    });
    expectFailure(limited, 1, new RegExp(`${name}-.*largest size`));
    expect(listing(cwd)).toEqual(['in', 'job.ts']);
  });
});
