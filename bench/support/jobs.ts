import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { scratch } from './data.js';
import { type CommandLine, seqfile } from './process.js';

/** Lines of input. BENCH_LINES makes a trial run quick. */
export const LINES = Number(process.env.BENCH_LINES ?? 2_000_000);

// Two, so that every side can use both cores after the shuffle too.
export const REDUCERS = '2';

export const HADOOP_OPTIONS = Object.entries({
  'mapreduce.job.reduces': REDUCERS,
  'mapreduce.local.map.tasks.maximum': 2,
  'mapreduce.local.reduce.tasks.maximum': 2,
  'mapreduce.client.completion.pollinterval': 50,
  'hadoop.tmp.dir': scratch('hadoop'),
  'mapreduce.jobtracker.staging.root.dir': scratch('staging'),
}).map(([name, value]) => `-D${name}=${value}`);

export function seqfileRun(job: string, input: string, output: string, ...options: string[]): CommandLine {
  return seqfile('run', job, input, '-o', output, ...options);
}

export function partFiles(directory: string, prefix = 'part-'): string[] {
  const names = readdirSync(directory).filter((name) => name.startsWith(prefix));
  return names.sort().map((name) => join(directory, name));
}
