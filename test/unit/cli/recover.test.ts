import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { outputOf, ROOT } from '../../support/process.js';
import { expectFailure, seqfile } from '../../support/seqfile.js';
import { tempDir } from '../../support/temp.js';
import { fileOf } from './fixtures.js';

const values = Array.from({ length: 200 }, (_, i) => `word${i}`);
const lines = values.map((value, key) => `${key}\t${value}\n`).join('');
const headless = (file: Buffer) => file.fill('X', 0, 40);

test.each([
  ['', {}],
  [' --compression record', { compression: 'record' }],
  [' --compression record --codec gzip', { compression: 'record', codec: 'gzip' }],
  [' --codec snappy', { codec: 'snappy' }],
] as const)('--key, --value%s stand in for a damaged header', async (flags, layout) => {
  const cwd = tempDir({ bad: headless(await fileOf(values, { ...layout, blockSize: 500, syncInterval: 500 })) });
  const { status, stderr } = await seqfile(`recover bad -o saved --key long --value text${flags}`, { cwd });
  expect(stderr).toContain('saved 200 records; damaged ranges: 1');
  expect(status).toBe(0);
  expect(await outputOf(seqfile('cat saved', { cwd }))).toBe(lines);
});

test('a damaged header leads to the flags that stand in for it', async () => {
  const cwd = tempDir({ bad: headless(await fileOf(values)) });
  expectFailure(await seqfile('cat bad', { cwd }), 1, /seqfile recover --help/);
  expectFailure(await seqfile('recover bad -o saved', { cwd }), 1, /--key, --value .* --codec/);
});

test('a wrong guess at the header fails, and says what to change', async () => {
  const cwd = tempDir({ bad: headless(await fileOf(values, { codec: 'snappy' })) });
  const { status, stderr } = await seqfile('recover bad -o saved --key long --value text --codec gzip', { cwd });
  expect(stderr).toContain('no record fits; try another');
  expect(status).toBe(1);
});

test('a job fails at damage, and skips it with seqfile.input.recover', async () => {
  const cwd = tempDir({ cut: (await fileOf(['a b', 'b', 'lost'])).subarray(0, -2) });
  const job = ['run', join(ROOT, 'examples/word-count-as-text.ts'), 'cut', '-o', 'out'];
  expectFailure(await seqfile(job, { cwd }), 1, /recover/);
  const { status, stderr } = await seqfile([...job, '-D', 'seqfile.input.recover=true'], { cwd });
  expect(status, stderr).toBe(0);
  expect(stderr).toContain('Damaged ranges skipped=1');
  expect(readFileSync(join(cwd, 'out/part-r-00000'), 'utf8')).toBe('a\t1\nb\t2\n');
});
