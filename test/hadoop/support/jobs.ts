import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { type Counters, type RunOptions, runJob } from 'hadoop-seqfile/mapreduce';
import { ROOT } from '../../support/process.js';
import { tempDir } from '../../support/temp.js';
import type { Oracle } from './oracle.js';

/** Each example's class in java/jobs. */
const TWINS = {
  'word-count': 'WordCount',
  'word-count-as-text': 'WordCountAsText',
  'word-count-sequence-file': 'WordCountSequenceFile',
  'multiple-inputs': 'TwoInputs',
  dedup: 'Dedup',
  'secondary-sort': 'SecondarySort',
};

export type Example = keyof typeof TWINS;
export type Config = Record<string, string>;

export interface Finished {
  output: string;
  counters: Counters;
}

export async function runTheirs(hadoop: Oracle, example: Example, input: string[], config: Config): Promise<Finished> {
  const folder = tempDir();
  const output = join(folder, 'out');
  const quickly = {
    'mapreduce.client.completion.pollinterval': '10',
    'mapreduce.client.progressmonitor.pollinterval': '10',
    'mapreduce.task.io.sort.mb': '4',
    'hadoop.tmp.dir': join(folder, 'tmp'),
    'mapreduce.jobtracker.staging.root.dir': join(folder, 'staging'),
  };
  const request = { job: TWINS[example], paths: [...input, output], config: { ...quickly, ...config } };
  return { output, counters: await hadoop.call<Counters>('job', request) };
}

export async function runOurs(example: Example, input: string[], options: Partial<RunOptions>): Promise<Finished> {
  const output = join(tempDir(), 'out');
  const { counters } = await runJob(join(ROOT, `examples/${example}.ts`), { ...options, input, output });
  return { output, counters };
}

/** Leaves out Hadoop's checksum files. */
export function namesIn({ output }: Finished): string[] {
  return readdirSync(output)
    .filter((name) => !name.endsWith('.crc'))
    .sort();
}

/** Each file's lines, with one character for each byte. */
export function linesByFile(job: Finished): Record<string, string[]> {
  return Object.fromEntries(
    namesIn(job).map((name) => [name, readFileSync(join(job.output, name), 'latin1').split('\n')]),
  );
}

/** Seeded strings of up to `maxLength` of these pieces. */
export function strings(pieces: string[], count: number, maxLength: number, seed = 1): string[] {
  const text = fc.string({ unit: fc.constantFrom(...pieces), maxLength, size: 'max' });
  return fc.sample(fc.noBias(text), { numRuns: count, seed });
}

/** Ends the lines with LF, CRLF and CR in turn, and the last with nothing. */
export function joinLines(lines: string[]): string {
  return lines.map((line, index) => (index === 0 ? '' : ['\n', '\r\n', '\n', '\r\n', '\r'][index % 5]) + line).join('');
}
