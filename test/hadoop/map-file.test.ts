import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  ArrayFileReader,
  ArrayFileWriter,
  BloomMapFileReader,
  BloomMapFileWriter,
  checkMapFile,
  MapFileReader,
  MapFileWriter,
  SequenceFileReader,
  SetFileReader,
  SetFileWriter,
  Text,
} from 'hadoop-seqfile';
import { expect, test } from 'vitest';
import { ROOT } from '../support/process.js';
import { seqfile } from '../support/seqfile.js';
import { tempDir } from '../support/temp.js';
import { collect } from '../unit/support/files.js';
import { prose, times, useHadoop } from './support/suite.js';

const hadoop = useHadoop();
// Of every length modulo four, and with high bytes last, for the tail of Hadoop's Murmur hash.
const keys = times(1500, (i) => `k${String(i).padStart(4, '0')}${['', 'é', 'x序', '🐘x', 'abé'][i % 5]}`);
const values = keys.map((_, i) => prose(40 + (i % 90), i).toString());
const records = keys.map((key, i) => ({ key, value: values[i] }));
const absent = ['', 'k0700!', 'z'];
const none = absent.map(() => null);
const types = { key: Text, value: Text };
const call = (kind: string, path: string, request: object) =>
  hadoop().call<(string | null)[]>('mapFiles', { kind, path, keys, ...request });
const twoPaths = () => ['ours', 'theirs'].map((name) => join(tempDir(), name));

test.each([
  { compression: 'none' },
  { compression: 'record', codec: 'zlib' },
  { compression: 'block', codec: 'zlib', blockSize: 3000 },
  { compression: 'block', codec: 'zlib', blockSize: 25_000 },
  { compression: 'block', codec: 'snappy', blockSize: 12_000 },
] as const)("MapFile $compression $codec $blockSize: each finds the other's keys, by equal indexes", async (layout) => {
  const { compression, codec, blockSize = 1e6 } = layout as { compression: string; codec?: string; blockSize?: number };
  const [ours, theirs] = twoPaths();
  const writer = await MapFileWriter.create(ours, { ...types, ...layout, backend: 'portable' });
  await writer.appendAll(records);
  await writer.close();
  expect(await call('map', ours, { keys: [...keys.toReversed(), ...absent] })).toEqual([
    ...values.toReversed(),
    ...none,
  ]);

  const properties = { 'io.seqfile.compress.blocksize': String(blockSize) };
  const request = { values, properties, compression: compression.toUpperCase() };
  await call('map', theirs, codec === 'snappy' ? { ...request, codec } : request);
  await using reader = await MapFileReader.open(theirs, types);
  expect(await Promise.all(keys.map((key) => reader.get(key)))).toEqual(values);
  expect([await checkMapFile(ours), await checkMapFile(theirs)]).toEqual([[], []]);

  const indexes = await Promise.all(
    [ours, theirs].map(async (path) => {
      const index = await SequenceFileReader.open(join(path, 'index'));
      // Snappy's compressors differ, and so the offsets do.
      const entries = await collect<unknown>(codec === 'snappy' ? index.keys() : index);
      return { ...index.header, sync: undefined, entries };
    }),
  );
  expect(indexes[0]).toEqual(indexes[1]);
  expect(indexes[0].entries.length).toBeGreaterThan(4);
});

test.each([undefined, 500, 401])("BloomMapFile with rows of %s keys has Hadoop's filter", async (bloomSize) => {
  const [ours, theirs] = twoPaths();
  const writer = await BloomMapFileWriter.create(ours, { ...types, bloomSize });
  await writer.appendAll(records);
  await writer.close();
  expect(await call('bloom', ours, { keys: [...keys, ...absent] })).toEqual([...values, ...none]);
  await call('bloom', theirs, { values, properties: bloomSize ? { 'io.mapfile.bloom.size': String(bloomSize) } : {} });
  expect(readFileSync(join(ours, 'bloom')).equals(readFileSync(join(theirs, 'bloom')))).toBe(true);
  await using reader = await BloomMapFileReader.open(theirs, types);
  expect(await Promise.all(keys.map((key) => reader.get(key)))).toEqual(values);
  expect(keys.filter((key) => reader.probablyHas(`${key}?`)).length).toBeLessThan(60);
});

test('SetFile', async () => {
  const [ours, theirs] = twoPaths();
  const writer = await SetFileWriter.create(ours, { key: Text, codec: 'zlib', blockSize: 2000 });
  for (const key of keys) await writer.append(key);
  await writer.close();
  expect(await call('set', ours, { keys: [...keys, ...absent] })).toEqual([...keys, ...none]);
  await call('set', theirs, { values, compression: 'BLOCK' });
  await using reader = await SetFileReader.open(theirs, { key: Text });
  for (const key of [...keys, ...absent]) expect(await reader.has(key)).toBe(!absent.includes(key));
});

test('ArrayFile', async () => {
  const [ours, theirs] = twoPaths();
  const numbers = keys.map((_, i) => String(i));
  const writer = await ArrayFileWriter.create(ours, { value: Text });
  for (const value of values) await writer.append(value);
  await writer.close();
  expect(await call('array', ours, { keys: numbers })).toEqual(values);
  await call('array', theirs, { keys: [], values, compression: 'RECORD' });
  await using reader = await ArrayFileReader.open(theirs);
  expect(await Promise.all(keys.map((_, i) => reader.get(i)))).toEqual(values);
  expect(await reader.length()).toBe(values.length);
});

test("Hadoop finds every key in a job's partitions", async () => {
  const cwd = tempDir({ 'in.txt': keys.join('\n') });
  const job = join(ROOT, 'test/support/map-file-job.ts');
  const settings = ['-D', 'mapreduce.job.reduces=3', '-D', 'mapreduce.fileoutputcommitter.marksuccessfuljobs=false'];
  expect((await seqfile(['run', job, 'in.txt', '-o', 'out', ...settings], { cwd })).status).toBe(0);
  expect(await call('partitions', join(cwd, 'out'), {})).toEqual(keys.map((key) => key.toUpperCase()));
});
