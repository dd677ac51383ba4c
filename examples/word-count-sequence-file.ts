// Counts the words in a SequenceFile of LongWritable and Text, such as the one that forduxie.ts writes.
// Usage: seqfile run examples/word-count-sequence-file.ts FILE... -o OUT

import { LongWritable, Text } from 'hadoop-seqfile';
import { defineJob, sequenceFileInput, split, sum, textOutput } from 'hadoop-seqfile/mapreduce';

export default defineJob({
  input: sequenceFileInput({ key: LongWritable, value: Text }),
  shuffle: { key: Text, value: LongWritable },
  map(_key, line, emit) {
    for (const word of split(line, '\\s')) emit(word, 1);
  },
  reduce: sum,
  output: textOutput(),
});
