import { gzipSync } from 'node:zlib';
import {
  BytesWritable,
  describePayload,
  deserialize,
  encodeSequenceFile,
  guessLayouts,
  NullWritable,
  parseType,
  rawWritable,
  serialize,
  Text,
} from 'hadoop-seqfile';
import { describe, expect, test } from 'vitest';
import { outputOf } from '../support/process.js';
import { seqfile } from '../support/seqfile.js';
import { fromHex, noise } from './support/files.js';
import { isGuessed } from './support/random-structs.js';

const rowsOf = (expression: string, row: (i: number) => unknown) =>
  Array.from({ length: 200 }, (_, i) => serialize(parseType(expression), row(i)));

describe('guessLayouts', () => {
  test('splits at least 80% of random flat structs correctly within three guesses', async () => {
    let found = 0;
    for (let seed = 50_000; seed < 50_100; seed++) if (await isGuessed(seed)) found++;
    expect(found).toBeGreaterThanOrEqual(80);
  }, 120_000);

  test.each<[string, (i: number) => unknown]>([
    [
      'struct(f1:nullable(int),f2:nullable(text),f3:nullable(double))',
      (i) => ({ f1: i * 7, f2: i % 5 ? `name ${i}` : null, f3: i % 3 ? i / 100 : null }),
    ],
    [
      'struct(f1:long,f2:array(double))',
      (i) => ({ f1: i, f2: Array.from({ length: i % 6 }, (_, j) => Math.sin(i + j)) }),
    ],
    ['struct(f1:jutf,f2:optional(long))', (i) => ({ f1: `é${i}`, f2: i % 4 ? 1.6e12 + i * 7919 : null })],
    ['struct(f1:int,f2:text)', (i) => ({ f1: i, f2: 'lorem ipsum '.repeat(100 + i) })],
  ])('finds %s', async (expression, row) => {
    expect((await guessLayouts(rowsOf(expression, row)))[0].expression).toBe(expression);
  });

  test('says what stays ambiguous', async () => {
    const [best] = await guessLayouts(rowsOf('double', Math.sqrt));
    expect(best.ambiguities).toEqual([{ field: 'f1', types: ['double', 'long'] }]);
  });

  test('finds nothing in nothing or in noise', async () => {
    expect(await guessLayouts([])).toEqual([]);
    expect(await guessLayouts([new Uint8Array(0), new Uint8Array(1)])).toEqual([]);
    expect(await guessLayouts(Array.from({ length: 100 }, (_, i) => noise(500 + 13 * i, i + 1)))).toEqual([]);
    await expect(guessLayouts([], { count: 0 })).rejects.toThrow('count must be');
  });

  test.each([0, 1, 0x7f, 0xff])('ends on samples that are all %i, with guesses that read them', async (byte) => {
    for (const length of [24, 5000, 2 ** 21]) {
      const samples = Array(100).fill(new Uint8Array(length).fill(byte));
      const guesses = await guessLayouts(samples);
      expect(guesses.length > 0 || length > 24).toBe(true);
      for (const { expression } of guesses) deserialize(parseType(expression), samples[0]);
    }
  });
});

test.each<[string, Uint8Array | string, string?]>([
  ['image', fromHex('89504e470d0a1a0a00')],
  ['gzip', gzipSync('a')],
  ['java', fromHex('aced000574000161')],
  ['pickle', fromHex('80024b012e')],
  ['json', '{"a":1}', 'json(bytes)'],
  ['text', '{"a":', 'encoded(bytes,utf-8)'],
  ['protobuf', fromHex('0801120161'), 'protobuf(bytes)'],
  ['encoded', Buffer.from('Les élèves sont arrivés à la rentrée', 'latin1')],
  ['binary', fromHex('0000ff')],
  ['empty', ''],
  [
    'hive',
    '1\x01007\x011.5\x022\x01k\x03true\x012020-01-31\x01\\N',
    'hive(bytes,"c1 bigint, c2 string, c3 array<double>, c4 map<string,boolean>, c5 date, c6 string")',
  ],
])('describePayload recognizes %s', async (kind, sample, expression) => {
  const bytes = Buffer.from(sample);
  const found = await describePayload([bytes]);
  expect([found.kind, found.expression]).toEqual([kind, expression]);
  if (expression) deserialize(parseType(expression), serialize(BytesWritable, bytes));
});

describe('info', () => {
  test('prints a guess that cat takes, and does not apply it', async () => {
    const expression = 'struct(f1:int,f2:text)';
    const records = rowsOf(expression, (i) => ({ f1: i, f2: `row ${i}` })).map((value) => ({ key: null, value }));
    const stdin = await encodeSequenceFile(records, { key: NullWritable, value: rawWritable('com.acme.Row') });
    const text = await outputOf(seqfile('info -', { stdin }));
    expect(text).toContain('First value: <10 bytes');
    expect(text).toMatch(/Guess 1: +--value 'struct\(f1:int,f2:text\)'\n +\{"f1":0,"f2":"row 0"\}/);
    const { value } = JSON.parse(await outputOf(seqfile('info - --json', { stdin })));
    expect(value.guesses[0].expression).toBe(expression);
    expect(await outputOf(seqfile(['cat', '-', '--value', expression], { stdin }))).toContain('"f2":"row 199"');
    expect(await outputOf(seqfile(['info', '-', '--value', expression], { stdin }))).not.toContain('Guess');
  });

  test.each(['info -', 'info - --json'])("%s keeps a record's control characters from the terminal", async (args) => {
    const stdin = await encodeSequenceFile([{ key: '\x1b[2J', value: '\x9b2J\x7f' }], { key: Text, value: Text });
    const text = await outputOf(seqfile(args, { stdin }));
    expect(text).toContain('2J');
    expect(text.replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
  });
});
