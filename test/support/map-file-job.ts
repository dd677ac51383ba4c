import { Text } from 'hadoop-seqfile';
import { defineJob, mapFileOutput, textInput } from 'hadoop-seqfile/mapreduce';

/** Maps each line to itself in capitals. */
export default defineJob({
  input: textInput(),
  shuffle: { key: Text, value: Text },
  output: mapFileOutput({ bloom: true, bloomSize: 1000 }),
  map: (_offset, line, emit) => emit(line, line.toUpperCase()),
});
