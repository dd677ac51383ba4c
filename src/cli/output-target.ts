import { SequenceFileError, type Target } from '../index.js';
import { print } from './terminal.js';

/** What `-o` names: a path, or with `-` standard output. */
export function outputTarget(output: string): Target {
  if (output !== '-') return output;
  if (process.stdout.isTTY) throw new SequenceFileError('INVALID_OPTION', 'will not write a binary file to a terminal');
  return { write: print, commit() {}, abort() {} };
}
