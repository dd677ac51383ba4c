import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { type CommandLine, seqfile } from './process.js';

/** Lines of input. BENCH_LINES makes a trial run quick. */
export const LINES = Number(process.env.BENCH_LINES ?? 2_000_000);

export function seqfileRun(job: string, input: string, output: string, ...options: string[]): CommandLine {
  return seqfile('run', job, input, '-o', output, ...options);
}

export function partFiles(directory: string): string[] {
  const names = readdirSync(directory).filter((name) => name.startsWith('part-'));
  return names.sort().map((name) => join(directory, name));
}
