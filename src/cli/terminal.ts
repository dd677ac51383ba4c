import { SequenceFileError } from '../index.js';
import { endProgress } from './progress.js';

/** Makes control characters visible, so that a file's own text cannot steer the terminal. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`);
}

/** One line on standard error. */
export function notify(message: string): void {
  endProgress();
  process.stderr.write(`seqfile: ${printable(message)}\n`);
}

let listening = false;

/** Writes to standard output. If its reader has gone, as after `| head`, the process ends quietly. */
export function print(data: string | Uint8Array): Promise<void> {
  if (!listening) process.stdout.on('error', () => {});
  listening = true;
  return new Promise((resolve, reject) => {
    process.stdout.write(data, (error) => {
      if ((error as NodeJS.ErrnoException | null | undefined)?.code === 'EPIPE') process.exit(0);
      if (error) reject(new SequenceFileError('IO_ERROR', error.message, { file: 'standard output', cause: error }));
      else resolve();
    });
  });
}
