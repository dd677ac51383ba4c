import {
  BytesWritable,
  defineWritable,
  IntWritable,
  LongAsNumber,
  LongWritable,
  NullWritable,
  Text,
} from 'hadoop-seqfile';
import { defineJob, sum, testJob, textInput, textOutput, tokens } from 'hadoop-seqfile/mapreduce';
import { describe, expect, test } from 'vitest';
import secondarySort from '../../../examples/secondary-sort.js';
import wordCount from '../../../examples/word-count.js';
import { fault } from '../support/files.js';

const lines = (...texts: string[]) => texts.map((value, index) => ({ key: BigInt(index), value }));
const pairs = (records) => records.map(({ key, value }) => [key, value]);
const words = {
  input: textInput(),
  shuffle: { key: Text, value: IntWritable },
  output: textOutput(),
  map: (_offset, line, emit) => tokens(line).forEach((word) => void emit(word, 1)),
};
const failure = (message: RegExp) => ({ code: 'JOB_FAILED', message: expect.stringMatching(message) });

test('word count gives sorted counts and the standard counters', async () => {
  const { records, counters } = await testJob(wordCount, lines('b a b', '', 'c b'));
  expect(pairs(records)).toEqual([
    ['a', 1],
    ['b', 3],
    ['c', 1],
  ]);
  expect(counters['Map-Reduce Framework']).toMatchObject({
    'Map input records': 3,
    'Map output records': 5,
    'Map output bytes': 30,
    'Reduce input groups': 3,
    'Reduce input records': 3,
    'Reduce output records': 3,
  });
});

test("keys go to Hadoop's partition, negative hashes included", async () => {
  const job = defineJob({
    ...words,
    shuffle: { key: IntWritable, value: NullWritable },
    map: (_, line, emit) => emit(Number(line), null),
  });
  const { parts } = await testJob(job, lines('-2147483648', '-1', '9'), { reducers: 7 });
  expect(parts.map((part) => part.map(({ key }) => key))).toEqual([[-2147483648], [-1], [9], [], [], [], []]);
});

test('a partitioner sees the value, and its records stay apart through the combiner', async () => {
  const job = defineJob({
    ...words,
    map: (_, line, emit) => emit('n', Number(line)),
    partition: (_key, value) => value % 2,
    combine: sum,
    reduce: sum,
  });
  const { parts } = await testJob(job, lines('1', '2', '3', '4'), { reducers: 2 });
  expect(parts.map(pairs)).toEqual([[['n', 6]], [['n', 4]]]);
  await expect(testJob(job, lines('-1'), { reducers: 2 })).rejects.toMatchObject(failure(/partition must give/));
});

test('secondary sort', async () => {
  const readings = [
    ['b', '1'],
    ['a', '-3'],
    ['b', '7'],
    ['a', '5'],
    ['b', '7'],
  ].map(([key, value]) => ({ key, value }));
  expect(pairs((await testJob(secondarySort, readings)).records)).toEqual([
    ['a', '5,-3'],
    ['b', '7,7,1'],
  ]);
});

test('async functions, state, late emits and counters', async () => {
  const calls: string[] = [];
  const job = defineJob({
    ...words,
    async setup({ phase }) {
      calls.push(`setup ${phase}`);
      return { seen: 0 };
    },
    async map(_offset, line, emit, { state }) {
      await new Promise((resolve) => setTimeout(resolve, 1));
      emit(line, ++state.seen);
    },
    afterMap: (emit, { state }) => emit('total', state.seen),
    async reduce(key, values, emit, context) {
      for (const value of values) emit(key, await value);
      context.counter('mine', 'keys').increment();
    },
    afterReduce: (emit) => emit('end', 0),
    cleanup: ({ phase }) => void calls.push(`cleanup ${phase}`),
  });
  const { records, counters } = await testJob(job, lines('x', 'x'));
  expect(pairs(records)).toEqual([
    ['total', 2],
    ['x', 1],
    ['x', 2],
    ['end', 0],
  ]);
  expect(calls).toEqual(['setup map', 'cleanup map', 'setup reduce', 'cleanup reduce']);
  expect(counters.mine).toEqual({ keys: 2 });
});

test('a map-only job keeps the order of its input', async () => {
  const { records } = await testJob(defineJob(words), lines('b a'), { config: { 'mapred.reduce.tasks': 0 } });
  expect(pairs(records)).toEqual([
    ['b', 1],
    ['a', 1],
  ]);
});

test('one call may emit more than is held in memory, and kept bytes stay intact', async () => {
  const kept: Uint8Array[] = [];
  const job = defineJob({
    ...words,
    shuffle: { key: NullWritable, value: BytesWritable },
    map(_offset, _line, emit) {
      const reused = new Uint8Array(1000);
      for (let i = 0; i < 5000; i++) emit(null, reused.fill(i));
    },
    reduce(key, values, emit) {
      for (const value of values) emit(key, kept[kept.push(value) - 1]);
    },
  });
  const { records } = await testJob(job, lines(''));
  const expected = Array.from({ length: 5000 }, (_, i) => i & 255);
  expect(records.map(({ value }) => value[999])).toEqual(expected);
  expect(kept.map((value) => value[0])).toEqual(expected);
});

describe('sum', () => {
  const total = async (value, ...numbers) => {
    const job = defineJob({ ...words, shuffle: { key: Text, value }, map: (_, n, emit) => emit('k', n), reduce: sum });
    return (await testJob(job, lines(...numbers))).records[0].value;
  };

  test('fails on overflow', async () => {
    await expect(total(IntWritable, 2 ** 31 - 1, 1)).rejects.toMatchObject(failure(/key "k".*2147483648/));
    await expect(total(LongWritable, 2n ** 63n - 1n, 1)).rejects.toMatchObject(failure(/9223372036854775808/));
  });

  test('is exact where a partial total is not a safe integer', async () => {
    expect(await total(LongAsNumber, Number.MAX_SAFE_INTEGER, 2, -5)).toBe(Number.MAX_SAFE_INTEGER - 3);
  });
});

test.each([
  ['a combiner that changes the key', { combine: (_key, _values, emit) => emit('z', 1) }, /must emit the key/],
  ['an async combiner', { combine: async () => {} }, /must be synchronous/],
  ['a second pass over the values', { reduce: (_key, values) => void [...values, ...values] }, /only once/],
  [
    'a throwing reducer',
    { reduce: () => JSON.parse('{') },
    /reduce failed on the key "a" at .*jobs\.test\.ts.*SyntaxError/,
  ],
])('%s fails the job', async (_name, fields, message) => {
  await expect(testJob(defineJob({ ...words, ...fields }), lines('a a'))).rejects.toMatchObject(failure(message));
});

test('the original exception is the cause', async () => {
  const cause = new Error('no');
  const job = defineJob({ ...words, map: () => Promise.reject(cause) });
  await expect(testJob(job, lines('a'))).rejects.toSatisfy((error) => error.cause === cause);
});

test.each([
  [{ reducer: sum }, /no field `reducer`/],
  [{ reduce: 'sum' }, /`reduce` must be a function/],
  [{ *map() {} }, /not be a generator/],
  [{ shuffle: undefined, reduce: sum }, /needs `shuffle/],
  [{ input: textInput }, /must be a format/],
  [{ shuffle: { key: defineWritable({ className: 'a.B', read() {}, write() {} }), value: Text } }, /no order/],
])('a wrong definition is refused at once: %o', (fields, message) => {
  expect(() => defineJob({ ...words, ...fields })).toThrow(message);
});

test('several reducers need a hash or a partitioner', async () => {
  const key = defineWritable({ className: 'a.B', read() {}, write() {}, compare: () => 0 });
  await expect(
    testJob(defineJob({ ...words, shuffle: { key, value: Text } }), [], { reducers: 2 }),
  ).rejects.toMatchObject(fault('INVALID_JOB'));
});
