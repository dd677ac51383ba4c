import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import {
  decodeSequenceFile,
  encodeSequenceFile,
  IntWritable,
  named,
  SequenceFileReader,
  sortFiles,
  Text,
  TextAsBytes,
  VLongWritable,
} from 'hadoop-seqfile';
import { expect, test } from 'vitest';
import { outputOf } from '../support/process.js';
import { expectFailure, seqfile } from '../support/seqfile.js';
import { tempDir } from '../support/temp.js';

const types = { key: VLongWritable, value: IntWritable };
const scattered = (count: number, first = 0) =>
  Array.from({ length: count }, (_, i) => ({ key: BigInt(((i * 7919) % 1001) - 500), value: first + i }));

test.each([100, 2 ** 24])('sorts several files stably, with a buffer of %i bytes', async (bufferSize) => {
  const [a, b] = [scattered(3000), scattered(2000, 3000)];
  const folder = tempDir();
  const sources = await Promise.all(
    [a, b].map((records) => encodeSequenceFile(records, { ...types, codec: 'snappy', metadata: { from: 'test' } })),
  );
  const target = join(folder, 'sorted');
  expect(await sortFiles(sources, target, { bufferSize, tempDirectory: folder })).toEqual({ records: 5000 });
  expect(await decodeSequenceFile(target)).toEqual([...a, ...b].sort((x, y) => Number(x.key - y.key)));
  await using reader = await SequenceFileReader.open(target);
  expect(reader.header).toMatchObject({ compression: 'block', metadata: { from: 'test' } });
  expect(readdirSync(folder)).toEqual(['sorted']);
});

test('takes a comparator', async () => {
  const target = join(tempDir(), 'sorted');
  const records = scattered(50);
  const compare = (a: bigint, b: bigint) => Number((b % 3n) - (a % 3n));
  await sortFiles([await encodeSequenceFile(records, types)], target, { key: VLongWritable, compare, bufferSize: 500 });
  expect(await decodeSequenceFile(target)).toEqual(records.toSorted((x, y) => compare(x.key, y.key)));
});

test('the command passes any bytes through, and writes a MapFile', async () => {
  const keys = [Uint8Array.of(0xff, 0xd8, 0, 0x80), Uint8Array.of(0x61)];
  const cwd = tempDir({
    in: await encodeSequenceFile(
      keys.map((key, value) => ({ key, value })),
      { key: TextAsBytes, value: IntWritable },
    ),
  });
  await outputOf(seqfile('sort in -o out --map-file', { cwd }));
  expect((await decodeSequenceFile(join(cwd, 'out/data'), { key: TextAsBytes })).map(({ key }) => key)).toEqual(
    keys.toReversed(),
  );
  expect(await outputOf(seqfile('get out a', { cwd }))).toBe('1\n');
});

test('keys of an unknown class need a type, and a cut input leaves nothing', async () => {
  const file = await encodeSequenceFile(
    [
      { key: 'b', value: 1 },
      { key: 'a', value: 2 },
    ],
    { key: named('com.acme.Key', Text), value: IntWritable },
  );
  const cwd = tempDir({ in: file, cut: file.subarray(0, -1) });
  expectFailure(await seqfile('sort in -o out', { cwd }), 2, /com.acme.Key have no order/);
  expectFailure(await seqfile('sort cut -o out --key com.acme.Key=text --temp-dir .', { cwd }), 1, /cut, byte offset/);
  expect(readdirSync(cwd).sort()).toEqual(['cut', 'in']);
  await outputOf(seqfile('sort in -o out --key com.acme.Key=text', { cwd }));
  expect(await outputOf(seqfile('cat out --key com.acme.Key=text', { cwd }))).toBe('a\t2\nb\t1\n');
});
