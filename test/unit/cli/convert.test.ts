import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import {
  decodeSequenceFile,
  encodeSequenceFile,
  type LayoutOptions,
  rawWritable,
  SequenceFileReader,
  Text,
} from 'hadoop-seqfile';
import { expect, test } from 'vitest';
import { expectFailure, seqfile } from '../../support/seqfile.js';
import { tempDir } from '../../support/temp.js';

const records = (count: number) =>
  Array.from({ length: count }, (_, i) => ({ key: `k${i}`, value: new Uint8Array(90).fill(i) }));
const file = (count: number, layout: LayoutOptions = {}, className = 'com.acme.Unknown') =>
  encodeSequenceFile(records(count), { key: Text, value: rawWritable(className), ...layout });
const read = (...path: string[]) => decodeSequenceFile(readFileSync(join(...path)));

test.each([
  ['', 'record', /Snappy/],
  [' --codec zstd', 'record', /ZStandard/],
  [' --compression block', 'block', /Snappy/],
  [' --compression none', 'none', /undefined/],
])('convert%s keeps classes, bytes and metadata', async (options, compression, codec) => {
  const layout = { compression: 'record', codec: 'snappy', metadata: [['raw', Uint8Array.of(0xff)]] } as const;
  const cwd = tempDir({ a: await file(3, layout) });
  const outcome = await seqfile(`convert a - -o out${options}`, { cwd, stdin: await file(2, layout) });
  expect(outcome).toMatchObject({ status: 0, stderr: '' });
  const { header } = await SequenceFileReader.open(readFileSync(join(cwd, 'out')));
  expect(header).toMatchObject({ compression, valueClass: 'com.acme.Unknown' });
  expect(String(header.codecClass)).toMatch(codec);
  expect([...header.metadataBytes[0][1]]).toEqual([0xff]);
  expect(await read(cwd, 'out')).toEqual([...records(3), ...records(2)]);
});

test('says what it does with differing metadata', async () => {
  const cwd = tempDir({
    a: await file(1, { metadata: { v: '1', w: '1' } }),
    b: await file(1, { metadata: { v: '2', w: '2' } }),
  });
  const { stderr } = await seqfile('convert a b -o out --metadata w=3', { cwd });
  expect(stderr).toBe('seqfile: the inputs differ in the metadata "v"; kept the value in a\n');
  expect((await SequenceFileReader.open(readFileSync(join(cwd, 'out')))).header.metadata).toEqual({ v: '1', w: '3' });
});

test('rolls into parts, and replaces them only when told to', async () => {
  const cwd = tempDir({ a: await file(250) });
  await seqfile('convert a -o out --roll-size 10K', { cwd });
  const parts = readdirSync(join(cwd, 'out'));
  expect(parts).toEqual(['part-00000', 'part-00001', 'part-00002']);
  expect(statSync(join(cwd, 'out', parts[0])).size).toBeLessThan(10_300);
  expect((await Promise.all(parts.map((part) => read(cwd, 'out', part)))).flat()).toEqual(records(250));
  expectFailure(await seqfile('convert a -o out --roll-size 1M', { cwd }), 1, /overwrite/);
  await seqfile('convert a -o out --roll-size 1M --overwrite', { cwd });
  expect(readdirSync(join(cwd, 'out'))).toEqual(['part-00000']);
});

test('does not replace a directory that holds more than parts', async () => {
  const cwd = tempDir({ a: await file(1), 'out/notes.txt': 'mine' });
  expectFailure(await seqfile('convert a -o out --roll-size 1M --overwrite', { cwd }), 1, /notes.txt/);
  expect(readdirSync(join(cwd, 'out'))).toEqual(['notes.txt']);
});

test.each([
  ['a other -o -', 1, /other: it holds .*Other, but a holds/],
  ['a cut -o out', 1, /cut, byte offset/],
  ['a cut -o out --roll-size 1K', 1, /cut, byte offset/],
  ['a cut -o out.parquet --row-group-size 5', 1, /cut, byte offset/],
  ['a -o . --roll-size 1K --overwrite', 2, /is or holds the input/],
  ['a -o out.parquet --codec zstd', 2, /--codec does not apply/],
  ['a -o out --limit 1', 2, /--limit does not apply/],
  ['a -o out.json', 2, /--format/],
] as const)('convert %s fails and leaves nothing', async (args, status, message) => {
  const cwd = tempDir({ a: await file(50), cut: (await file(50)).subarray(0, -5), other: await file(1, {}, 'Other') });
  const outcome = await seqfile(`convert ${args}`, { cwd });
  expectFailure(outcome, status, message);
  expect(outcome.stdout).toBe('');
  expect(readdirSync(cwd)).toEqual(['a', 'cut', 'other']);
});
