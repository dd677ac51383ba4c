// Usage: seqfile run examples/word-count.ts TEXT... -o OUT

import { IntWritable, Text } from 'hadoop-seqfile';
import { defineJob, sum, textInput, textOutput, tokens } from 'hadoop-seqfile/mapreduce';

export default defineJob({
  input: textInput(),
  shuffle: { key: Text, value: IntWritable },
  map(_offset, line, emit) {
    for (const word of tokens(line)) emit(word, 1);
  },
  combine: sum,
  reduce: sum,
  output: textOutput(),
});
