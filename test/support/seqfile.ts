import { join } from 'node:path';
import { expect } from 'vitest';
import { type Outcome, ROOT, type RunOptions, run, start } from './process.js';

/** The built command. */
export const COMMAND = join(ROOT, 'dist/node/seqfile.js');

/** A string of arguments is cut at its spaces. */
type Arguments = string | readonly string[];

const commandLine = (args: Arguments) => [COMMAND, ...(typeof args === 'string' ? args.split(' ') : args)];

/** Runs `seqfile` to its end. */
export function seqfile(args: Arguments, options?: RunOptions): Promise<Outcome> {
  return run(process.execPath, commandLine(args), options);
}

/** Starts `seqfile`, for a test that signals it or holds its pipes. */
export function startSeqfile(args: Arguments, options?: Omit<RunOptions, 'stdin'>) {
  return start(process.execPath, commandLine(args), options);
}

/** A failure is one line on standard error, and so no stack trace. */
export function expectFailure({ status, stderr }: Outcome, expectedStatus: 1 | 2, message: RegExp): void {
  expect(stderr).toMatch(/^seqfile: [^\n]+\n$/);
  expect(stderr).toMatch(message);
  expect(status).toBe(expectedStatus);
}
