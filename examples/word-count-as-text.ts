// Counts the words in the values of any SequenceFile, taken in their text form.
// Usage: seqfile run examples/word-count-as-text.ts FILE... -o OUT --overwrite

import { IntWritable, Text } from 'hadoop-seqfile';
import { defineJob, sequenceFileAsTextInput, split, sum, textOutput } from 'hadoop-seqfile/mapreduce';

export default defineJob({
  input: sequenceFileAsTextInput(),
  shuffle: { key: Text, value: IntWritable },
  map(_key, value, emit) {
    for (const word of split(value, ' ')) emit(word, 1);
  },
  reduce: sum,
  output: textOutput(),
});
