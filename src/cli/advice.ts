import type { SequenceFileError } from '../index.js';

const STATE_HEADER = 'say what it held with --key, --value and, for a compressed file, --compression and --codec';

/** An error's message, and what to do next where only the command knows: the library has no flags to name. */
export function withAdvice(error: SequenceFileError, command: string): string {
  const advice = error.reason.includes('seqfile recover') ? undefined : adviceFor(error, command);
  return advice ? `${error.message}; ${advice}` : error.message;
}

function adviceFor({ code, isDamage }: SequenceFileError, command: string): string | undefined {
  const readsPastDamage = command === 'recover' || command === 'verify';
  if (code === 'NOT_SEQUENCE_FILE' || code === 'BAD_HEADER') {
    return `if its header was damaged, ${readsPastDamage ? STATE_HEADER : 'see `seqfile recover --help`'}`;
  }
  if (code === 'UNKNOWN_CODEC' && command !== 'run') return 'on the command line, load it with --types MODULE';
  if (!isDamage) return undefined;
  // These two commands stop at damage only in the header.
  if (readsPastDamage) return `to do without the header, ${STATE_HEADER}`;
  const recover = '`seqfile recover` saves the intact records';
  // A record also fails to decode when it is read as the wrong type.
  return code === 'BAD_RECORD' ? `check the types; if they are right, ${recover}` : recover;
}
