import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { decodeSequenceFile, SequenceFileReader } from 'hadoop-seqfile';
import { describe, expect, test } from 'vitest';
import { outputOf, ROOT, run } from '../../support/process.js';
import { COMMAND, expectFailure, seqfile, startSeqfile } from '../../support/seqfile.js';
import { tempDir } from '../../support/temp.js';

const TEXTS = '--key text --value text';

async function written(args: string, stdin?: string | Uint8Array, cwd = tempDir()): Promise<unknown[][]> {
  await outputOf(seqfile(`write -o new ${args}`, { cwd, stdin }));
  return (await decodeSequenceFile(join(cwd, 'new'))).map(({ key, value }) => [key, value]);
}

describe('formats', () => {
  test.each([
    [
      TEXTS,
      'a\tb\tc\n\td',
      [
        ['a', 'b\tc'],
        ['', 'd'],
      ],
    ],
    ['--key text --value int --skip-lines 1', '\ufeffword\tcount\r\né\t-3\r\n\r\n', [['é', -3]]],
    ['--key bytes --value double', '00 ff\t1.5E3\n', [[Uint8Array.of(0, 255), 1500]]],
    [
      '--key long --value text --from jsonl',
      '{"key":9007199254740993,"value":"a\\nb"}\n\n',
      [[2n ** 53n + 1n, 'a\nb']],
    ],
    [
      '--key long --value text --from lines',
      'a\tb\n\nc',
      [
        [0n, 'a\tb'],
        [1n, ''],
        [2n, 'c'],
      ],
    ],
    ['--key int --value text --from raw', '{"key":"AAAABw==","value":"A2Zvbw=="}', [[7, 'foo']]],
    [`${TEXTS} --encoding windows-1252`, Buffer.from('a\t\xe9\x80', 'latin1'), [['a', 'é€']]],
    [`${TEXTS} --encoding utf-16le`, Buffer.from('\ufeffa\té\r\n', 'utf16le'), [['a', 'é']]],
    [TEXTS, '', []],
  ])('%s', async (args, stdin, records) => {
    expect(await written(args, stdin)).toEqual(records);
  });

  test.each(['in', 'in/*.txt', 'in/a.txt in/b.txt', 'in/a.txt -'])('numbers lines across %s', async (paths) => {
    const cwd = tempDir({ 'in/b.txt': 'b\n', 'in/a.txt': 'a', 'in/_SUCCESS': '' });
    expect(await written(`${paths} --key int --value text --from lines`, 'b', cwd)).toEqual([
      [0, 'a'],
      [1, 'b'],
    ]);
  });

  test.each(['jsonl', 'raw'])("cat and write through %s rebuild Hadoop's file", async (format) => {
    const path = join(ROOT, 'test-data/golden/none.seq');
    const { sync } = JSON.parse(await outputOf(seqfile(['info', path, '--json'])));
    const stdin = await outputOf(seqfile(['cat', path, '--format', format]));
    const args = `write -o - --key long --value text --from ${format} --sync ${sync} --sync-interval 1000`;
    expect((await seqfile(args, { stdin })).bytes).toEqual(readFileSync(path));
  });

  test('text that is not UTF-8 survives text-bytes and a raw round trip', async () => {
    const line = Buffer.from('6109ffd800800a', 'hex');
    const first = await seqfile('write -o - --key text --value text-bytes', { stdin: line });
    const raw = await seqfile('cat - --format raw', { stdin: first.bytes });
    const second = await seqfile(`write -o - ${TEXTS} --from raw`, { stdin: raw.bytes });
    expect((await seqfile('cat -', { stdin: second.bytes })).bytes).toEqual(line);
  });

  test('layout options reach the header', async () => {
    const args = `write -o - ${TEXTS} --compression record --codec zstd --level 5 --metadata a=b=c --metadata d=`;
    await using reader = await SequenceFileReader.open((await seqfile(args, { stdin: 'a\tb' })).bytes);
    expect(reader.header).toMatchObject({
      compression: 'record',
      codecClass: expect.stringContaining('ZStandard'),
      metadata: { a: 'b=c', d: '' },
    });
  });
});

test.each([
  [TEXTS, 'a\tb\na,b\n', /line 2: .*no tab/],
  ['--key text --value int', 'a\t2147483648', /line 1: .*IntWritable/],
  ['--key text --value int', 'a\t', /line 1: .*IntWritable/],
  ['--key text --value double', 'a\t1,5', /line 1: .*DoubleWritable/],
  [TEXTS, Buffer.from('a\t\xe9', 'latin1'), /line 1: .*--encoding/],
  ['--key int --value text --from lines', Buffer.from('\ufeffa\n', 'utf16le'), /--encoding/],
  [`${TEXTS} --from jsonl`, '{"key":"a"', /line 1: .*JSON/],
  [`${TEXTS} --from jsonl`, '{"key":"a","value":"b","at":1}', /"at" would be lost/],
  ['--key int --value text --from raw', '{"key":"AA==","value":"AA=="}', /line 1: /],
])('bad input is named and leaves no file: %s, %s', async (args, stdin, message) => {
  const cwd = tempDir();
  expectFailure(await seqfile(`write -o new ${args}`, { cwd, stdin }), 1, message);
  expect(readdirSync(cwd)).toEqual([]);
});

describe('existing files', () => {
  test('are replaced only with --overwrite, and only by a complete file', async () => {
    const cwd = tempDir({ new: 'old', '.new.crc': 'stale' });
    expectFailure(await seqfile(`write -o new ${TEXTS}`, { cwd }), 1, /overwrite/);
    expectFailure(await seqfile(`write -o new ${TEXTS} --overwrite`, { cwd, stdin: 'bad' }), 1, /no tab/);
    expect(readFileSync(join(cwd, 'new'), 'utf8')).toBe('old');
    expect(await written(`${TEXTS} --overwrite`, 'a\tb', cwd)).toEqual([['a', 'b']]);
    expect(readdirSync(cwd)).toEqual(['new']);
  });

  test.each(['in/a -o in/a', 'in -o ./in/../in/a', 'link -o in/a', 'in/a -o in', '-o in/a < in/a'])(
    'are never replaced when they are an input: %s',
    async (args) => {
      const cwd = tempDir({ 'in/a': 'a\tb\n' });
      symlinkSync('in/a', join(cwd, 'link'));
      const script = `"$0" "$1" write ${args} ${TEXTS} --overwrite`;
      expectFailure(await run('sh', ['-c', script, process.execPath, COMMAND], { cwd }), 2, /input/);
      expect(readFileSync(join(cwd, 'in/a'), 'utf8')).toBe('a\tb\n');
    },
  );
});

test.each([
  ['SIGINT', 130],
  ['SIGTERM', 143],
] as const)('%s leaves nothing behind', async (signal, status) => {
  const cwd = tempDir();
  const { child, outcome } = startSeqfile(`write -o new ${TEXTS}`, { cwd });
  child.stdin.write('key\tvalue\n'.repeat(200_000));
  await expect.poll(() => readdirSync(cwd), { timeout: 30_000 }).toEqual([expect.stringMatching(/^\./)]);
  child.kill(signal);
  expect(await outcome).toMatchObject({ status, stderr: '' });
  expect(readdirSync(cwd)).toEqual([]);
});
