import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { outputOf, ROOT, run } from '../support/process.js';
import { runReadmeExamples } from '../support/readme.js';
import { pack, snapshot } from './support/sources.js';
import { useCommands, useLibrary, useViewer } from './support/usage.js';

const scratch = mkdtempSync(join(tmpdir(), 'seqfile-package-'));
const repository = join(scratch, 'repository');
let tarball: string;

beforeAll(async () => {
  await snapshot(repository);
  tarball = await pack(repository);
});
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

const tool = (name: string, args: string[], cwd = scratch) =>
  outputOf(run(join(ROOT, 'node_modules/.bin', name), args, { cwd }));

async function install(from: string, optional: boolean): Promise<string> {
  const cwd = join(mkdtempSync(join(scratch, 'user-')), 'project');
  mkdirSync(cwd);
  writeFileSync(join(cwd, 'package.json'), '{ "type": "module" }');
  // Only a git URL needs a script, which builds it.
  const source = from === 'a git URL' ? [`git+${pathToFileURL(repository)}`] : [tarball, '--ignore-scripts'];
  const flags = ['--no-audit', '--no-fund', '--prefer-offline', optional ? '--include=optional' : '--omit=optional'];
  await outputOf(run('npm', ['install', ...flags, ...source], { cwd }));
  return cwd;
}

test.concurrent.each([
  { from: 'a git URL', optional: true },
  { from: 'a git URL', optional: false },
  { from: 'the tarball', optional: true },
  { from: 'the tarball', optional: false },
])('works from $from, with optional packages: $optional', async ({ from, optional }) => {
  const cwd = await install(from, optional);
  for (const name of ['snappy', 'lz4-napi', '@esbuild']) {
    expect(existsSync(join(cwd, 'node_modules', name)), name).toBe(optional);
  }
  await runReadmeExamples(cwd);
  await useLibrary(cwd);
  await useCommands(cwd);
  await useViewer(cwd);
});

test('passes publint', async () => {
  expect(await tool('publint', ['run', tarball, '--strict'])).toContain('All good');
});

test('passes attw', async () => {
  const report = await tool('attw', [tarball, '--profile', 'esm-only', '--no-definitely-typed']);
  expect(report).toContain('hadoop-seqfile/mapreduce');
});

test('ships only what users need', async () => {
  const files = (await outputOf(run('tar', ['-tzf', tarball]))).trim().split('\n');
  const wanted = /^package\/(package\.json|[A-Z]+(\.md)?|docs\/.+\.(md|png|svg)|dist\/site\/.+|dist\/.+\.(js|d\.ts))$/;
  const needless = /\.test\.|^package\/dist\/(cli\/|viewer\/|mapreduce\/.*\.js$)/;
  expect(files).toContain('package/dist/index.js');
  expect(files.filter((name) => !wanted.test(name) || needless.test(name))).toEqual([]);
});

test("a strict project checks the declarations without Node's types, and a bundler keeps what is needed", async () => {
  const cwd = await install('the tarball', false);
  const source = `
    import { decodeSequenceFile, encodeSequenceFile, IntWritable, Text } from 'hadoop-seqfile';
    const types = { key: Text, value: IntWritable };
    const bytes = await encodeSequenceFile([{ key: 'a', value: 3 }], { ...types, codec: 'zstd' });
    const value: number = (await decodeSequenceFile(bytes, types))[0].value;
    console.log(String(value));`;
  writeFileSync(join(cwd, 'use.ts'), source);
  writeFileSync(join(cwd, 'jobs.cts'), "import jobs = require('hadoop-seqfile/mapreduce'); jobs.tokens('a');");
  const strict = ['--strict', '--exactOptionalPropertyTypes', '--skipLibCheck', 'false', '--noEmit'];
  expect(await tool('tsc', [...strict, '--module', 'nodenext', 'use.ts', 'jobs.cts'], cwd)).toBe('');

  // The bundler drops whatever `sideEffects` lets it.
  for (const platform of ['browser', 'node']) {
    const flags = ['--bundle', '--format=esm', `--platform=${platform}`, '--external:@aws-sdk/*', '--outfile=out.mjs'];
    await tool('esbuild', ['use.ts', ...flags], cwd);
    expect(await outputOf(run(process.execPath, ['out.mjs'], { cwd })), platform).toBe('3\n');
  }
});
