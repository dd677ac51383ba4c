import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';

/** The root of the repository. */
export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

export interface RunOptions {
  stdin?: string | Uint8Array;
  cwd?: string;
  /** Added to this process's environment. */
  env?: NodeJS.ProcessEnv;
}

export interface Outcome {
  /** Null if a signal ended the process. */
  status: number | null;
  stdout: string;
  stderr: string;
  /** Standard output before decoding. */
  bytes: Buffer;
}

/** Starts a program and leaves its standard input open. */
export function start(
  program: string,
  args: readonly string[],
  { cwd, env }: Omit<RunOptions, 'stdin'> = {},
): { child: ChildProcessWithoutNullStreams; outcome: Promise<Outcome> } {
  const child = spawn(program, args, { cwd, env: { ...process.env, ...env } });
  const output: Buffer[] = [];
  let stderr = '';
  child.stdout.on('data', (chunk) => output.push(chunk));
  child.stderr.setEncoding('utf8').on('data', (text) => {
    stderr += text;
  });
  // A program may end without reading all of its input.
  child.stdin.on('error', () => {});
  const outcome = new Promise<Outcome>((resolve, reject) => {
    child.on('error', reject).on('close', (status) => {
      const bytes = Buffer.concat(output);
      resolve({ status, stdout: bytes.toString(), stderr, bytes });
    });
  });
  return { child, outcome };
}

/** Runs a program to its end, whatever its exit status. */
export function run(program: string, args: readonly string[], options: RunOptions = {}): Promise<Outcome> {
  const { child, outcome } = start(program, args, options);
  child.stdin.end(options.stdin);
  return outcome;
}

/** The standard output of a program that must exit 0. */
export async function outputOf(outcome: Promise<Outcome>): Promise<string> {
  const { status, stdout, stderr } = await outcome;
  if (status !== 0) throw new Error(`Exit status ${status}\n${stderr}${stdout.slice(-2000)}`);
  return stdout;
}
