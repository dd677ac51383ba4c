import { readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import {
  ArrayFileReader,
  ArrayFileWriter,
  BloomMapFileReader,
  BloomMapFileWriter,
  BytesWritable,
  checkMapFile,
  IntWritable,
  isMapFile,
  LongWritable,
  MapFileReader,
  MapFileWriter,
  PartitionedMapFileReader,
  SequenceFileReader,
  SequenceFileWriter,
  SetFileReader,
  SetFileWriter,
  serialize,
  Text,
} from 'hadoop-seqfile';
import { sequenceFileInput } from 'hadoop-seqfile/mapreduce';
import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../dist/writables/random.js';
import { ROOT } from '../support/process.js';
import { expectFailure, seqfile } from '../support/seqfile.js';
import { tempDir } from '../support/temp.js';
import { collect, noise } from './support/files.js';

const types = { key: IntWritable, value: Text };
const upTo = (count: number) => Array.from({ length: count }, (_, i) => i);
const recordsOf = (keys: number[]) => keys.map((key, i) => ({ key, value: `value ${i}` }));
const needsRecovery = { code: 'BAD_INDEX', message: expect.stringContaining('seqfile recover') };

async function write(keys: number[], options = {}, Writer: Pick<typeof MapFileWriter, 'create'> = MapFileWriter) {
  const path = join(tempDir(), 'map');
  const writer = await Writer.create(path, { ...types, ...options });
  await writer.appendAll(recordsOf(keys));
  await writer.close();
  return path;
}

async function rewrite(path: string, change: (records) => unknown[], options = {}) {
  const reader = await SequenceFileReader.open(path);
  const records = change(await collect(reader));
  const { keyType: key, valueType: value } = reader;
  const writer = await SequenceFileWriter.create(path, { key, value, overwrite: true, ...options });
  await writer.appendAll(records as never);
  await writer.close();
}

describe.each([
  { compression: 'none', syncInterval: 100 },
  { compression: 'record', syncInterval: 100 },
  { compression: 'block', blockSize: 200 },
  { compression: 'block', codec: 'snappy', blockSize: 30 },
])('$compression $codec', (layout) => {
  test.each([0, 1, 2, 3, 4, 5])('agrees with a sorted array, seed %i', async (seed) => {
    const random = seededRandom(seed);
    const below = (bound: number) => Math.floor(random() * bound);
    const spread = [1, 1, 20, 2000, 300, 300][seed];
    const compare = seed === 5 ? (a: number, b: number) => b - a : undefined;
    const order = compare ?? ((a: number, b: number) => a - b);
    const keys = upTo([0, 1, 500][Math.min(seed, 2)])
      .map(() => below(spread) - 10)
      .sort(order);
    const records = recordsOf(keys);
    const path = await write(keys, { ...layout, compare, indexInterval: 1 + below(40) });
    expect(await checkMapFile(path, { compare })).toEqual([]);
    await using reader = await MapFileReader.open(path, { ...types, compare, cacheBytes: seed % 2 ? 4000 : undefined });
    const first = (key?: number) => records.find((record) => record.key === key);
    const check = async (key: number) => {
      expect(await reader.get(key)).toBe(first(key)?.value);
      expect(await reader.has(key)).toBe(keys.includes(key));
      expect(await reader.closestAfter(key)).toEqual(first(keys.find((other) => order(other, key) >= 0)));
      expect(await reader.closestBefore(key)).toEqual(first(keys.findLast((other) => order(other, key) <= 0)));
    };
    await Promise.all(upTo(100).map(() => check(below(spread + 10) - 15)));
    for (const _ of upTo(5)) {
      const [start, end] = [below(spread) - 10, below(spread) - 10].sort(order);
      const within = records.filter(({ key }) => order(key, start) >= 0 && order(key, end) < 0);
      expect(await collect(reader.range({ start, end }))).toEqual(within);
    }
    expect(await collect(reader)).toEqual(records);
  });

  test('a refused record leaves the writer and its index right', async () => {
    const path = join(tempDir(), 'map');
    const writer = await MapFileWriter.create(path, { ...types, ...(layout as object), indexInterval: 1 });
    await writer.append(10, 'a');
    await expect(writer.append(9, 'b')).rejects.toMatchObject({ code: 'KEY_ORDER' });
    await expect(writer.append(50, 5 as never)).rejects.toMatchObject({ code: 'INVALID_VALUE' });
    await expect(writer.appendRaw(Uint8Array.of(1), Uint8Array.of(0))).rejects.toMatchObject({ code: 'INVALID_VALUE' });
    await writer.appendRaw(serialize(IntWritable, 20), serialize(Text, 'c'));
    await writer.close();
    await using reader = await MapFileReader.open(path);
    expect((await collect(reader)).map(({ key }) => key)).toEqual([10, 20]);
    expect(await checkMapFile(path)).toEqual([]);
  });
});

test('the closest key before is right in any order of queries', async () => {
  await using reader = await MapFileReader.open(await write([10, 20, 30], { codec: 'zlib' }));
  const found = [];
  for (const key of [25, 5, 35, 25, 35, 5]) found.push((await reader.closestBefore(key))?.key);
  expect(found).toEqual([20, undefined, 30, 20, 30, undefined]);
});

test('1,000 random lookups in many snappy blocks', async () => {
  await using reader = await MapFileReader.open(await write(upTo(20_000), { codec: 'snappy', blockSize: 4000 }));
  const random = seededRandom(1);
  for (const key of upTo(1000).map(() => Math.floor(random() * 20_000))) {
    expect(await reader.get(key)).toBe(`value ${key}`);
  }
});

test.each([0, 300_000, undefined])(
  'snappy values across chunks are whole, with a cache of %s bytes',
  async (cacheBytes) => {
    const path = join(tempDir(), 'array');
    const values = [90_000, 0, 200_000, 1, 500_000, 146_841, 70_000, 300_000].map((size, i) => noise(size, i + 1));
    const writer = await ArrayFileWriter.create(path, { value: BytesWritable, codec: 'snappy' });
    for (const value of values) await writer.append(value);
    await writer.close();
    await using reader = await ArrayFileReader.open(path, { value: BytesWritable, cacheBytes });
    for (const round of upTo(2)) {
      const found = await Promise.all(values.map((_, i) => reader.get(i)));
      expect(found.map((value, i) => Buffer.compare(value as Uint8Array, values[i]))).toEqual(values.map(() => 0));
      for (const value of found) value?.fill(round);
    }
  },
);

test('a comparator sees each Text key as it was given', async () => {
  const path = join(tempDir(), 'map');
  const options = { key: Text, value: IntWritable, compare: (a: string, b: string) => b.localeCompare(a) };
  const keys = ['ff', 'ee', 'dd', 'cc', 'bb'];
  const writer = await MapFileWriter.create(path, options);
  for (const [i, key] of keys.entries()) await writer.append(key, i);
  await expect(writer.append('bc', 9)).rejects.toMatchObject({ code: 'KEY_ORDER' });
  await writer.close();
  await using reader = await MapFileReader.open(path, options);
  for (const [i, key] of keys.entries()) expect(await reader.get(key)).toBe(i);
});

test('a large value is found, changing it does not change the cache, and a closed reader refuses', async () => {
  for (const compression of ['none', 'block'] as const) {
    const path = join(tempDir(), 'array');
    const writer = await ArrayFileWriter.create(path, { value: BytesWritable, compression });
    await expect(writer.append('text' as never)).rejects.toMatchObject({ code: 'INVALID_VALUE' });
    for (const i of upTo(3)) await writer.append(new Uint8Array(400_000).fill(i));
    await writer.close();
    const reader = await ArrayFileReader.open(path, { value: BytesWritable });
    (await reader.get(2))?.fill(9);
    expect([(await reader.get(2))?.[399_999], await reader.get(3), await reader.length()]).toEqual([2, undefined, 3]);
    await reader.close();
    await expect(reader.get(0)).rejects.toMatchObject({ code: 'CLOSED' });
  }
});

test('SetFile', async () => {
  const path = join(tempDir(), 'set');
  const writer = await SetFileWriter.create(path, { key: LongWritable });
  for (const key of [-5, 1, 7]) await writer.append(key);
  await writer.close();
  await using set = await SetFileReader.open(path);
  expect([await set.has(1), await set.has(2), await set.closestBefore(0), await set.closestAfter(2)]).toEqual([
    true,
    false,
    -5n,
    7n,
  ]);
  expect(await collect(set.range({ start: 0 }))).toEqual([1n, 7n]);
});

test('the directory appears only on close, and abort keeps what it would have replaced', async () => {
  const path = await write([1]);
  await expect(MapFileWriter.create(path, types)).rejects.toMatchObject({ code: 'ALREADY_EXISTS' });
  const writer = await MapFileWriter.create(path, { ...types, overwrite: true });
  await writer.append(2, 'new');
  await writer.abort();
  await expect(writer.close()).rejects.toMatchObject({ code: 'CLOSED' });
  expect(readdirSync(dirname(path))).toEqual(['map']);
  expect([await isMapFile(path), await isMapFile(dirname(path))]).toEqual([true, false]);
  await using reader = await MapFileReader.open(path);
  expect(await collect(reader)).toEqual(recordsOf([1]));
});

describe('damage', () => {
  test.each(['none', 'record'])('an index in the layout %s is read', async (compression) => {
    const path = await write(upTo(1000));
    await rewrite(join(path, 'index'), (entries) => entries, { compression });
    await using reader = await MapFileReader.open(path);
    expect(await reader.get(777)).toBe('value 777');
  });

  test('an index that is cut anywhere, or missing, names the remedy', async () => {
    const path = await write(upTo(1000));
    const index = join(path, 'index');
    for (let size = statSync(index).size - 1; size >= -1; size--) {
      if (size < 0) rmSync(index);
      else truncateSync(index, size);
      await expect(MapFileReader.open(path), `${size} bytes`).rejects.toMatchObject(needsRecovery);
      expect(await checkMapFile(path)).toMatchObject([needsRecovery]);
    }
  });

  test('the check finds lost entries, wrong entries and keys out of order', async () => {
    const [short, wrong, unsorted] = await Promise.all(upTo(3).map(() => write(upTo(1000))));
    await rewrite(join(short, 'index'), (entries) => entries.slice(0, 3));
    await rewrite(join(wrong, 'index'), (entries) => entries.map(({ key, value }) => ({ key: key - 50, value })));
    await rewrite(join(unsorted, 'data'), (all) => all.with(5, { ...all[5], key: 900 }));
    expect(await checkMapFile(short)).toMatchObject([needsRecovery]);
    expect(await checkMapFile(wrong)).toMatchObject([needsRecovery]);
    expect(await checkMapFile(unsorted)).toMatchObject([{ code: 'KEY_ORDER' }]);
    await using reader = await MapFileReader.open(wrong);
    await expect(reader.get(100)).rejects.toMatchObject(needsRecovery);
  });

  test('cut data is not taken for absent keys', async () => {
    const path = await write(upTo(1000));
    const data = join(path, 'data');
    truncateSync(data, statSync(data).size - 3);
    await using reader = await MapFileReader.open(path);
    await expect(reader.get(999)).rejects.toMatchObject({ code: 'TRUNCATED' });
    truncateSync(data, 500);
    await expect(MapFileReader.open(path)).rejects.toMatchObject(needsRecovery);
  });

  test('lookups do without a cut or missing Bloom filter', async () => {
    const path = await write(upTo(100), { bloomSize: 40 }, BloomMapFileWriter);
    const bloom = join(path, 'bloom');
    const bytes = readFileSync(bloom);
    const state = async () => {
      await using reader = await BloomMapFileReader.open(path);
      return [await reader.get(99), reader.probablyHas(-1), (await checkMapFile(path)).length];
    };
    expect(await state()).toEqual(['value 99', false, 0]);
    writeFileSync(bloom, bytes.fill(0, bytes.length - 50));
    expect(await checkMapFile(path)).toMatchObject([{ file: bloom }]);
    truncateSync(bloom, 60);
    expect(await state()).toEqual(['value 99', true, 1]);
    rmSync(bloom);
    expect(await state()).toEqual(['value 99', true, 0]);
  });
});

test("a job's MapFiles serve lookups, the command and the next job", async () => {
  const words = upTo(300).map((i) => `w${1000 + 2 * i}`);
  const cwd = tempDir({ 'in.txt': words.join('\n') });
  const out = join(cwd, 'out');
  const job = join(ROOT, 'test/support/map-file-job.ts');
  expect((await seqfile(['run', job, 'in.txt', '-o', 'out', '-D', 'mapreduce.job.reduces=3'], { cwd })).status).toBe(0);
  await using reader = await PartitionedMapFileReader.open(out);
  expect(await Promise.all(words.map((word) => reader.get(word)))).toEqual(words.map((word) => word.toUpperCase()));
  expect([await reader.has('w1101'), await reader.closestAfter('w1101')]).toEqual([
    false,
    { key: 'w1102', value: 'W1102' },
  ]);
  const splits = await sequenceFileInput().getSplits([out]);
  expect(splits.map(({ path }) => path)).toEqual(upTo(3).map((i) => join(out, `part-r-0000${i}`, 'data')));

  const get = async (line: string) => String((await seqfile(`get ${line}`, { cwd })).stdout);
  expect(await get('out w1100')).toBe('W1100\n');
  expect(await get('out w1101 --closest before')).toBe('w1100\tW1100\n');
  expect(await get('out w1100 --format jsonl')).toBe('{"key":"w1100","value":"W1100"}\n');
  expectFailure(await seqfile('get out/part-r-00001 w1101', { cwd }), 1, /no key "w1101"/);
  expectFailure(await seqfile('get in.txt w', { cwd }), 1, /no MapFile/);
  rmSync(join(out, 'part-r-00001'), { recursive: true });
  await expect(PartitionedMapFileReader.open(out)).rejects.toThrow(/part 1 is missing/);
});
