import { encodeSequenceFile, LongWritable, Text, TextAsBytes } from 'hadoop-seqfile';
import { describe, expect, test } from 'vitest';
import { outputOf } from '../../support/process.js';
import { expectFailure, seqfile, startSeqfile } from '../../support/seqfile.js';
import { tempDir } from '../../support/temp.js';
import { fileOf, renamed } from './fixtures.js';

async function jobOutput(): Promise<string> {
  return tempDir({
    'out/part-1': await fileOf(['c'], { codec: 'snappy' }),
    'out/part-0': await fileOf(['a', 'b']),
    'out/part-2/data': await fileOf(['d'], { compression: 'record' }),
    'out/part-2/index': await fileOf(['index']),
    'out/_SUCCESS': '',
    'out/_logs/history': 'text',
    'out/.part-0.crc': 'crc',
  });
}

describe('paths', () => {
  test.each([
    ['out/part-0', '0\ta\n1\tb\n'],
    ['out', '0\ta\n1\tb\n0\tc\n0\td\n'],
    ['out/*-[12]', '0\tc\n0\td\n'],
    ['-', '0\tpiped\n'],
    ['out/part-1 - out/part-2', '0\tc\n0\tpiped\n0\td\n'],
  ])('cat, count and info read %s', async (paths, text) => {
    const options = { cwd: await jobOutput(), stdin: await fileOf(['piped'], { codec: 'gzip' }) };
    const records = text.split('\n').length - 1;
    expect(await seqfile(`cat ${paths}`, options)).toMatchObject({ status: 0, stdout: text, stderr: '' });
    expect(await outputOf(seqfile(`count ${paths}`, options))).toBe(`${records}\n`);
    const reports = (await outputOf(seqfile(`info --json ${paths}`, options))).trim().split('\n');
    expect(reports.reduce((sum, line) => sum + JSON.parse(line).records, 0)).toBe(records);
  });

  test('an empty file in a directory is named and passed over', async () => {
    const cwd = tempDir({ 'd/a': '', 'd/b.gz': await fileOf(['x']) });
    expect(await seqfile('count d', { cwd })).toMatchObject({
      status: 0,
      stdout: '1\n',
      stderr: expect.stringContaining('d/a'),
    });
  });
});

describe('cat', () => {
  test.each([
    ['--format text', '9007199254740993\té"\t\n'],
    ['--format jsonl', '{"key":9007199254740993,"value":"é\\"\\t"}\n'],
    ['--format jsonl --longs-as-strings', '{"key":"9007199254740993","value":"é\\"\\t"}\n'],
    ['--format raw', '{"key":"ACAAAAAAAAE=","value":"BMOpIgk="}\n'],
  ])('%s', async (flags, expected) => {
    const stdin = await encodeSequenceFile([{ key: 2n ** 53n + 1n, value: 'é"\t' }], {
      key: LongWritable,
      value: Text,
    });
    expect(await outputOf(seqfile(`cat - ${flags}`, { stdin }))).toBe(expected);
  });

  test.each([
    [0, ''],
    [3, '0\ta\n1\tb\n0\tc\n'],
  ])('--limit %i counts across files', async (limit, expected) => {
    expect(await outputOf(seqfile(`cat out --limit ${limit}`, { cwd: await jobOutput() }))).toBe(expected);
  });

  test('text that is not UTF-8 passes through, or is decoded on request', async () => {
    const value = Buffer.from('d6d0cec4', 'hex');
    const stdin = await encodeSequenceFile([{ key: 0, value }], { key: LongWritable, value: TextAsBytes });
    expect((await seqfile('cat -', { stdin })).bytes.toString('hex')).toBe('3009d6d0cec40a');
    expectFailure(await seqfile('cat - --format jsonl', { stdin }), 1, /UTF-8.*encoding/);
    expect(await outputOf(seqfile('cat - --encoding gbk', { stdin }))).toBe('0\t中文\n');
    expect(await outputOf(seqfile('cat - --format jsonl --value text-lossy', { stdin }))).toContain('\ufffd');
  });

  test('an unknown class prints as bytes', async () => {
    const stdin = renamed(await fileOf(['foo']), 'io.Text', 'io.Acme');
    expect(await outputOf(seqfile('cat -', { stdin }))).toBe('0\t03 66 6f 6f\n');
  });

  test('a closed pipe ends it quietly', async () => {
    const cwd = tempDir({ big: await fileOf(Array(50_000).fill('x'.repeat(100))) });
    const { child, outcome } = startSeqfile('cat big', { cwd });
    child.stdout.once('data', () => child.stdout.destroy());
    expect(await outcome).toMatchObject({ status: 0, stderr: '' });
  });

  test('--limit does not wait for the end of standard input', async () => {
    const { child, outcome } = startSeqfile('cat - --limit 1');
    child.stdin.write(await fileOf(['a', 'b']));
    expect(await outcome).toMatchObject({ status: 0, stdout: '0\ta\n' });
  });
});

describe('info', () => {
  test('shows the header and statistics, with control characters made visible', async () => {
    const stdin = await fileOf(['a', 'bcd'], { codec: 'lz4', metadata: { by: '\x1b[2J' }, sync: 'ab'.repeat(16) });
    const text = await outputOf(seqfile('info -', { stdin }));
    for (const part of ['io.LongWritable', 'io.Text', 'Lz4Codec (lz4)', 'by=\\x1b[2J', 'ab'.repeat(16), '2 to 4']) {
      expect(text).toContain(part);
    }
    expect(JSON.parse(await outputOf(seqfile('info - --json', { stdin })))).toMatchObject({
      size: stdin.length,
      version: 6,
      compression: 'block',
      metadata: { by: '\x1b[2J' },
      records: 2,
    });
  });

  test('names an unknown codec and class', async () => {
    const file = renamed(await fileOf(['a'], { codec: 'gzip' }), 'GzipCodec', 'AcmeCodec');
    const stdin = renamed(file, 'io.Text', 'io.Blob');
    expect(await outputOf(seqfile('info -', { stdin }))).toMatch(/io\.Blob.*AcmeCodec \(unknown\)/s);
  });

  test('shows the header of a damaged file, and fails', async () => {
    const outcome = await seqfile('info -', { stdin: (await fileOf(['a', 'b'])).subarray(0, -1) });
    expect(outcome.stdout).toContain('1 are intact');
    expectFailure(outcome, 1, /ends/);
  });
});
