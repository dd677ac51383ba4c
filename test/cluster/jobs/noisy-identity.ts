import { readFileSync, writeSync } from 'node:fs';
import { defineJob, sequenceFileInput, sequenceFileOutput } from 'hadoop-seqfile/mapreduce';
import { blobs } from './blob.js';

export default defineJob({
  input: sequenceFileInput(blobs),
  shuffle: blobs,
  setup: (context) => readFileSync(context.sideFile('counter-name.txt'), 'utf8'),
  map(key, value, emit, context) {
    console.log('console\tnoise');
    process.stdout.write('stream\tnoise\n');
    writeSync(1, 'descriptor\tnoise\n');
    console.error('reporter:counter:Forged,Lines,1');
    context.counter('Mine', context.state).increment(1);
    emit(key, value);
  },
  output: sequenceFileOutput({ compression: 'record', codec: 'bzip2' }),
});
