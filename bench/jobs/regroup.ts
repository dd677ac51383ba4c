// Groups tab-separated lines by their first field, with the identity reducer and so no combiner.

import { Text } from 'hadoop-seqfile';
import { defineJob, keyValueTextInput, textOutput } from 'hadoop-seqfile/mapreduce';

export default defineJob({
  input: keyValueTextInput(),
  shuffle: { key: Text, value: Text },
  reduce(key, values, emit) {
    for (const value of values) emit(key, value);
  },
  output: textOutput(),
});
