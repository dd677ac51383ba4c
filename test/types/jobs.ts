// Checked by `npm run typecheck`, which fails if any line marked below compiles.

import { IntWritable, LongWritable, NullWritable, Text } from 'hadoop-seqfile';
import { defineJob, sequenceFileInput, sum, textInput, textOutput } from 'hadoop-seqfile/mapreduce';

const words = { input: textInput(), shuffle: { key: Text, value: IntWritable }, output: textOutput() };

defineJob({
  ...words,
  setup: async () => ({ stopWords: new Set<string>() }),
  map(offset, line, emit, { state }) {
    if (offset > 0n && !state.stopWords.has(line)) emit(line, 1);
  },
  combine: sum,
  reduce: sum,
});

defineJob({
  input: sequenceFileInput({ key: Text, value: LongWritable }),
  shuffle: { key: Text, value: LongWritable },
  output: textOutput({ key: LongWritable, value: NullWritable }),
  reduce: (_key, values, emit) => emit([...values][0] + 1n, null),
});

// @ts-expect-error The mapper emits the wrong value.
defineJob({ ...words, map: (_offset, line, emit) => emit(line, 'one') });
// @ts-expect-error The mapper takes the wrong key.
defineJob({ ...words, map: (offset: string, _line: string, emit) => emit(offset, 1) });
// @ts-expect-error Without a mapper, the input does not fit the shuffle.
defineJob({ ...words });
// @ts-expect-error The reducer takes one value instead of the values.
defineJob({ ...words, map() {}, reduce: (_key: string, _value: number) => {} });
// @ts-expect-error The combiner changes the value's type.
defineJob({ ...words, map() {}, combine: (key, _values, emit) => emit(key, null) });
// @ts-expect-error Text cannot be summed.
defineJob({ ...words, shuffle: { key: Text, value: Text }, map() {}, reduce: sum });
// @ts-expect-error The reducer's result does not fit the output.
defineJob({ ...words, output: textOutput({ key: Text, value: Text }), map() {}, reduce: sum });
// @ts-expect-error Without a reducer, the shuffle does not fit the output.
defineJob({ ...words, output: textOutput({ key: Text, value: Text }), map() {} });
// @ts-expect-error The field is misspelt.
defineJob({ ...words, map() {}, reducer: sum });
defineJob({
  shuffle: words.shuffle,
  output: textOutput(),
  // @ts-expect-error One of several mappers emits the wrong key.
  inputs: [{ format: textInput(), map: (k, _v, e) => e(k, 1) }],
});
