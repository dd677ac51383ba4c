import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { closeSync, createReadStream, openSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { hadoopClasspath } from '../../test/hadoop/support/setup.js';
import { scratch } from './data.js';
import { median } from './table.js';

// Where this is set, Node 20 parses the certificates at every start, which takes longer than the start itself.
const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };

export type CommandLine = readonly [program: string, ...parameters: string[]];

export function projectPath(path: string): string {
  return fileURLToPath(new URL(`../../${path}`, import.meta.url));
}

export function seqfile(...parameters: string[]): CommandLine {
  return [process.execPath, projectPath('dist/node/seqfile.js'), ...parameters];
}

/** A TypeScript program of `bench/peers`. */
export function script(name: string, ...parameters: string[]): CommandLine {
  return [process.execPath, '--import', 'tsx', projectPath(`bench/peers/${name}.ts`), ...parameters];
}

export async function java(mainClass: string, ...parameters: string[]): Promise<CommandLine> {
  return ['java', '-cp', await hadoopClasspath(), mainClass, ...parameters];
}

/** Runs to the end and returns what it printed, or sends that to the file `output`. */
export function run([program, ...parameters]: CommandLine, output?: string): string {
  const file = output === undefined ? undefined : openSync(output, 'w');
  const result = spawnSync(program, parameters, { stdio: ['ignore', file ?? 'pipe', 'pipe'], maxBuffer: 2 ** 28, env });
  if (file !== undefined) closeSync(file);
  if (result.status !== 0) throw new Error(`${program} ${parameters.at(-1)} failed: ${result.error ?? result.stderr}`);
  return String(result.stdout ?? '');
}

/** The median seconds from start to exit. `before` runs untimed ahead of each round. */
export function timeProcess(
  command: CommandLine,
  rounds: number,
  options: { output?: string; before?(): void } = {},
): number {
  return median(
    Array.from({ length: rounds }, () => {
      options.before?.();
      const start = performance.now();
      run(command, options.output);
      return (performance.now() - start) / 1000;
    }),
  );
}

/** Seconds and peak resident megabytes of one run, from GNU time. */
export function measureProcess(command: CommandLine, output?: string): { seconds: number; megabytes: number } {
  const report = scratch('time.txt');
  run(['time', '-f', '%e %M', '-o', report, ...command], output);
  const [seconds, kibibytes] = readFileSync(report, 'utf8').split(' ').map(Number);
  return { seconds, megabytes: (kibibytes * 1024) / 1e6 };
}

export async function fileDigest(...paths: string[]): Promise<string> {
  const hash = createHash('sha256');
  for (const path of paths) for await (const chunk of createReadStream(path)) hash.update(chunk);
  return hash.digest('hex');
}
