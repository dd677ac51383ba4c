import { setTimeout } from 'node:timers/promises';
import { NullWritable, Text } from 'hadoop-seqfile';
import { defineJob, textInput, textOutput } from 'hadoop-seqfile/mapreduce';

export default defineJob({
  input: textInput(),
  shuffle: { key: Text, value: NullWritable },
  async map(_offset, line, emit) {
    if (line === 'throw') throw new Error('this line is no good');
    if (line === 'wait') await setTimeout(200_000);
    emit(line, null);
  },
  output: textOutput(),
});
