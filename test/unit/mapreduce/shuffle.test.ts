import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { BytesWritable, DoubleWritable, IntWritable, Text, VLongWritable } from 'hadoop-seqfile';
import { defineJob, runJob, textInput, textOutput } from 'hadoop-seqfile/mapreduce';
import { expect, test } from 'vitest';
import { tempDir } from '../../support/temp.js';

const byLength = (a: string, b: string) => a.length - b.length;
const fewBytes = fc.array(fc.constantFrom(0, 1, 255), { maxLength: 9 }).map((bytes) => Uint8Array.from(bytes));

test.each([
  ['Text', Text, fc.string({ unit: fc.constantFrom('a', '\0', '～', '😀'), maxLength: 6 }), undefined],
  ['Bytes', BytesWritable, fewBytes, undefined],
  ['VLong', VLongWritable, fc.oneof(fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n), fc.bigInt(-200n, 200n)), undefined],
  ['Double', DoubleWritable, fc.double(), undefined],
  ['a comparator that ties different keys', Text, fc.string({ unit: 'grapheme-ascii', maxLength: 4 }), byLength],
])('the shuffle is a stable sort at any budget: %s', async (_name, type, arbitrary, sort) => {
  const folder = tempDir({ in: 'x' });
  const property = fc.asyncProperty(
    fc.array(arbitrary, { maxLength: 1500, size: 'max' }),
    fc.constantFrom(0.001, 0.02, 10),
    async (keys, megabytes) => {
      const groups: number[][] = [];
      const job = defineJob({
        input: textInput(),
        shuffle: { key: type, value: IntWritable },
        output: textOutput(),
        sort,
        map: (_offset, _line, emit) => keys.forEach((key, index) => void emit(key, index)),
        reduce: (_key, values) => void groups.push([...values]),
      });
      await runJob(job, {
        input: join(folder, 'in'),
        output: join(folder, 'out'),
        overwrite: true,
        config: { 'io.sort.mb': megabytes },
      });
      const compare = (a: number, b: number) => (sort ?? type.compare)(keys[a], keys[b]);
      const sorted = [...keys.keys()].sort(compare);
      expect(groups.flat()).toEqual(sorted);
      expect(groups.map(([first]) => first)).toEqual(
        sorted.filter((index, at) => at === 0 || compare(index, sorted[at - 1]) !== 0),
      );
    },
  );
  await fc.assert(property, { seed: 3, numRuns: 12 });
});

test.each([0.002, 10])('keys and values that repeat keep their order and their counts, in %d MB', async (megabytes) => {
  const folder = tempDir({ in: 'x' });
  // The low byte of š is that of a.
  const key = fc.string({ unit: fc.constantFrom('a', 'a', 'a', 'a', '\0', 'š'), maxLength: 12 });
  const series = fc.tuple(fc.array(key, { maxLength: 300, size: 'max' }), fc.constantFrom(0, -0, 1));
  const property = fc.asyncProperty(fc.array(series, { minLength: 2, maxLength: 6 }), async (all) => {
    const records = all.flatMap(([keys, value]) => keys.map((word) => [word, value] as const));
    const found: (readonly [string, number])[] = [];
    const job = defineJob({
      input: textInput(),
      shuffle: { key: Text, value: DoubleWritable },
      output: textOutput(),
      map: (_offset, _line, emit) => records.forEach((record) => void emit(...record)),
      reduce: (word, values) => void found.push(...Array.from(values, (value) => [word, value] as const)),
    });
    const paths = { input: join(folder, 'in'), output: join(folder, 'out') };
    const { counters } = await runJob(job, { ...paths, overwrite: true, config: { 'io.sort.mb': megabytes } });
    expect(found).toEqual(records.toSorted(([a], [b]) => Text.compare(a, b)));
    const bytes = records.reduce((sum, [word]) => sum + 9 + Buffer.byteLength(word), 0);
    expect(counters['Map-Reduce Framework']['Map output bytes']).toBe(bytes);
  });
  await fc.assert(property, { seed: 5, numRuns: 20 });
});

test('results do not depend on workers, budget or splits, and values keep their order', async () => {
  const text = Array.from({ length: 30_000 }, (_, i) => `k${(i * i) % 97} hot`).join('\n');
  const folder = tempDir({
    'in/a': text,
    'in/b': text,
    // Joining is associative but not commutative, so any change of order shows.
    'job.ts': `import { Text } from 'hadoop-seqfile';
      import { basename } from 'node:path';
      import { defineJob, textInput, textOutput, tokens } from 'hadoop-seqfile/mapreduce';
      const join = (key, values, emit) => emit(key, [...values].join(' '));
      export default defineJob({
        input: textInput(), shuffle: { key: Text, value: Text }, output: textOutput(), reducers: 3,
        map(offset, line, emit, { inputFile }) { for (const word of tokens(line)) emit(word, basename(inputFile) + offset); },
        combine: join, reduce: join,
      });`,
  });
  const parts = async (workers: number, config: Record<string, number>) => {
    const output = join(folder, 'out');
    await runJob(join(folder, 'job.ts'), { input: join(folder, 'in'), output, overwrite: true, workers, config });
    return readdirSync(output).map((name) => readFileSync(join(output, name), 'utf8'));
  };
  const plain = await parts(0, {});
  const offsets = [...text.matchAll(/^/gm)].map(({ index }) => index);
  expect(plain.join('')).toContain(
    `hot\t${['a', 'b'].flatMap((file) => offsets.map((offset) => file + offset)).join(' ')}\n`,
  );
  expect(await parts(1, { 'io.sort.mb': 0.05 })).toEqual(plain);
  expect(await parts(3, { 'io.sort.mb': 0.2, 'mapred.max.split.size': 10_000 })).toEqual(plain);
});
