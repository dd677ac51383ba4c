// Merges the first two fields of two inputs, one separated by | and the other by Ctrl-A.
// Usage: seqfile run examples/multiple-inputs.ts PIPE_TEXT CTRL_A_TEXT -o OUT

import { Text } from 'hadoop-seqfile';
import { defineJob, split, textInput, textOutput } from 'hadoop-seqfile/mapreduce';

function firstTwo(line: string, separator: string): [string, string] {
  const fields = split(line, separator);
  if (fields.length < 2) throw new Error('the line has fewer than two fields');
  return [fields[0], fields[1]];
}

export default defineJob({
  shuffle: { key: Text, value: Text },
  inputs: [
    { format: textInput(), map: (_offset, line, emit) => emit(...firstTwo(line, '\\|')) },
    { format: textInput(), map: (_offset, line, emit) => emit(...firstTwo(line, '\x01')) },
  ],
  output: textOutput({ separator: ',' }),
});
