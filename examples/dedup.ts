// Writes each distinct line once. Lines stay bytes, so their encoding does not matter.
// Usage: seqfile run examples/dedup.ts TEXT... -o OUT [--output-format sequence-file]

import { NullWritable, TextAsBytes } from 'hadoop-seqfile';
import { defineJob, type Reducer, textInput, textOutput } from 'hadoop-seqfile/mapreduce';

const lines = { key: TextAsBytes, value: NullWritable };

const once: Reducer<typeof lines, typeof lines> = (line, _copies, emit) => emit(line, null);

export default defineJob({
  input: textInput({ bytes: true }),
  shuffle: lines,
  map: (_offset, line, emit) => emit(line, null),
  combine: once,
  reduce: once,
  output: textOutput(),
});
