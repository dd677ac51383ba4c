import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { outputOf, ROOT, run } from '../support/process.js';
import { tempDir } from '../support/temp.js';

const WRITABLE_CODECS = ['zlib', 'deflate', 'gzip', 'snappy', 'lz4', 'zstd', 'bzip2'];

// Large enough to start the worker threads, whose file must be in the package too.
const ROUND_TRIPS = `
async function main() {
  const records = Array.from({ length: 20000 }, (_, key) => ({ key, value: \`value \${key} \`.repeat(8) }));
  for (const codec of ${JSON.stringify(WRITABLE_CODECS)}) {
    const file = await library.encodeSequenceFile(records, { key: library.IntWritable, value: library.Text, codec });
    console.log(codec, JSON.stringify(await library.decodeSequenceFile(file)) === JSON.stringify(records));
  }
}
main();`;

/** A repository of the work tree's files, so that building it leaves our own dist/ alone. */
async function snapshot(): Promise<string> {
  const cwd = tempDir();
  const list = ['ls-files', '-z', '--cached', '--others', '--exclude-standard'];
  for (const name of (await outputOf(run('git', list, { cwd: ROOT }))).split('\0')) {
    if (name && existsSync(join(ROOT, name))) cpSync(join(ROOT, name), join(cwd, name));
  }
  const author = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
  for (const args of [['init'], ['add', '.'], [...author, 'commit', '-m', 'Snapshot']]) {
    await outputOf(run('git', args, { cwd }));
  }
  return cwd;
}

async function tarball(): Promise<string> {
  const cwd = await snapshot();
  cpSync(join(ROOT, 'node_modules'), join(cwd, 'node_modules'), { recursive: true, verbatimSymlinks: true });
  const output = await outputOf(run('npm', ['pack', '--silent'], { cwd }));
  return join(cwd, output.trim().split('\n').at(-1) as string);
}

const gitUrl = async () => `git+${pathToFileURL(await snapshot())}`;

test.each([
  { from: 'the tarball', source: tarball, flags: ['--ignore-scripts'], native: true },
  { from: 'the tarball', source: tarball, flags: ['--ignore-scripts', '--omit=optional'], native: false },
  { from: 'a git URL', source: gitUrl, flags: [], native: true },
])('installs from $from with $flags', async ({ source, flags, native }) => {
  const cwd = tempDir({
    'package.json': '{ "private": true }',
    'import.mjs': `import * as library from 'hadoop-seqfile';${ROUND_TRIPS}`,
    'require.cjs': `const library = require('hadoop-seqfile');${ROUND_TRIPS}`,
  });
  await outputOf(
    run('npm', ['install', '--no-audit', '--no-fund', '--prefer-offline', ...flags, await source()], { cwd }),
  );
  expect(existsSync(join(cwd, 'node_modules/snappy'))).toBe(native);
  expect(existsSync(join(cwd, 'node_modules/hadoop-seqfile/dist/index.d.ts'))).toBe(true);

  for (const script of ['import.mjs', 'require.cjs']) {
    const expected = WRITABLE_CODECS.map((codec) => `${codec} true\n`).join('');
    expect(await outputOf(run(process.execPath, [script], { cwd })), script).toBe(expected);
  }

  const installed = (args: string[], stdin?: string) =>
    outputOf(run(join(cwd, 'node_modules/.bin/seqfile'), args, { cwd, stdin }));
  for (const codec of WRITABLE_CODECS) {
    await installed(['write', '-o', codec, '--key', 'text', '--value', 'int', '--codec', codec], `${codec}\t1\n`);
  }
  expect(await installed(['cat', ...WRITABLE_CODECS])).toBe(WRITABLE_CODECS.map((codec) => `${codec}\t1\n`).join(''));
  const golden = (name: string) => installed(['cat', join(ROOT, 'test-data/golden', name)]);
  expect(await golden('block-lzo.seq')).toBe(await golden('none.seq'));
});
