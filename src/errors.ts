import { redact, redactWithin } from './redact.js';

/** Codes that say the bytes of a file are wrong, as opposed to the way it was asked for or fetched. */
const DAMAGE_CODES = [
  'TRUNCATED',
  'ZERO_FILLED',
  'BAD_HEADER',
  'BAD_LENGTH',
  'BAD_SYNC',
  'BAD_COMPRESSED_DATA',
  'BAD_RECORD',
  'BAD_INDEX',
  'BAD_CHECKSUM',
] as const;

/** What went wrong. Codes are stable; messages are not. */
export type ErrorCode =
  | (typeof DAMAGE_CODES)[number]
  | 'EMPTY_FILE'
  | 'NOT_SEQUENCE_FILE'
  | 'RCFILE'
  | 'UNSUPPORTED_VERSION'
  | 'UNKNOWN_CODEC'
  | 'TYPE_MISMATCH'
  | 'LIMIT_EXCEEDED'
  | 'INVALID_TEXT'
  | 'INVALID_VALUE'
  | 'INVALID_INPUT'
  | 'KEY_ORDER'
  | 'INVALID_OPTION'
  | 'INVALID_JOB'
  | 'JOB_FAILED'
  | 'UNSUPPORTED'
  | 'NOT_FOUND'
  | 'ALREADY_EXISTS'
  | 'FILE_CHANGED'
  | 'FILE_BUSY'
  | 'IO_ERROR'
  | 'CLOSED';

/** Where an error happened, and the lower-level error behind it. */
export interface ErrorDetails {
  file?: string;
  offset?: number;
  cause?: unknown;
}

/** The one error class of this package. */
export class SequenceFileError extends Error {
  override readonly name = 'SequenceFileError';
  readonly code: ErrorCode;
  /** The message without the file and the offset. */
  readonly reason: string;
  readonly file: string | undefined;
  /** The byte offset of the record, block or field at fault. */
  readonly offset: number | undefined;

  constructor(code: ErrorCode, reason: string, { file, offset, cause }: ErrorDetails = {}) {
    file &&= redact(file);
    reason = redactWithin(reason);
    const place = [file, offset === undefined ? '' : `byte offset ${offset}`].filter(Boolean).join(', ');
    super(place ? `${place}: ${reason}` : reason, cause === undefined ? undefined : { cause });
    this.code = code;
    this.reason = reason;
    this.file = file;
    this.offset = offset;
  }

  /** Whether the file itself is damaged. */
  get isDamage(): boolean {
    return (DAMAGE_CODES as readonly string[]).includes(this.code);
  }
}

/** The message of anything that was thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/**
 * Adds what an outer layer knows to an error from an inner one, whose own details win.
 * An error from outside this package becomes the cause of one with the code `fallback`.
 */
export function locate(
  error: unknown,
  fallback: ErrorCode,
  { file, offset, subject }: { file?: string; offset?: number; subject?: string },
): SequenceFileError {
  const known = error instanceof SequenceFileError ? error : undefined;
  const reason = known?.reason ?? messageOf(error);
  return new SequenceFileError(known?.code ?? fallback, subject ? `${subject}: ${reason}` : reason, {
    file: known?.file ?? file,
    offset: known?.offset ?? offset,
    cause: known ? known.cause : error,
  });
}

/** The error for a value that a type cannot hold. */
export function invalidValue(expected: string, value: unknown): SequenceFileError {
  return new SequenceFileError('INVALID_VALUE', `expected ${expected}, got ${describe(value)}`);
}

/** Returns `value` if it is an integer within the range, and refuses the option otherwise. */
export function integerOption(name: string, value: number, min: number, max = Number.MAX_SAFE_INTEGER): number {
  if (Number.isInteger(value) && value >= min && value <= max) return value;
  const range = max === Number.MAX_SAFE_INTEGER ? `of at least ${min}` : `from ${min} to ${max}`;
  throw new SequenceFileError('INVALID_OPTION', `${name} must be an integer ${range}, got ${describe(value)}`);
}

/** Returns `value` if it is one of `choices`, and refuses the option otherwise. */
export function choiceOption<T extends string>(name: string, value: string, choices: readonly T[]): T {
  if (choices.includes(value as T)) return value as T;
  throw new SequenceFileError('INVALID_OPTION', `${name} must be one of ${choices.join(', ')}, got ${describe(value)}`);
}

function describe(value: unknown): string {
  if (value === null || value === undefined) return String(value);
  if (typeof value === 'string') return `the string ${JSON.stringify(value.slice(0, 40))}`;
  if (typeof value === 'object') return `an instance of ${value.constructor?.name ?? 'Object'}`;
  return typeof value === 'function' ? 'a function' : `the ${typeof value} ${String(value)}`;
}
