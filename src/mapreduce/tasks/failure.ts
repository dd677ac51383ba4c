import { isAbsolute, normalize } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type ErrorCode, messageOf, SequenceFileError } from '../../errors.js';

const OWN_FOLDER = new URL('.', import.meta.url);

/** An error from a job's own code, with the place in the input and the line of that code. */
export function taskFailure(
  error: unknown,
  what: string,
  place: { file?: string; offset?: number } = {},
): SequenceFileError {
  // Storage and input errors name their own place, and so does a combiner that failed inside `emit`.
  if (error instanceof SequenceFileError && (error.code === 'JOB_FAILED' || error.file !== undefined)) return error;
  const line = userLine(error);
  const name =
    error instanceof Error && !(error instanceof SequenceFileError) && error.name !== 'Error' ? `${error.name}: ` : '';
  return new SequenceFileError('JOB_FAILED', `${what}${line ? ` at ${line}` : ''}: ${name}${messageOf(error)}`, {
    ...place,
    cause: error,
  });
}

/** The innermost stack frame that is neither ours, Node's nor a dependency's. */
export function userLine(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined;
  const frames = [...(error.stack ?? '').matchAll(/^\s+at (?:async )?(?:[^(\n]*\()?(.+?):(\d+:\d+)\)?$/gm)];
  const places = frames.map(
    ([, file, position]) =>
      `${file.startsWith('file:') ? fileURLToPath(file) : isAbsolute(file) ? normalize(file) : file}:${position}`,
  );
  const foreign = places.filter((place) => !place.startsWith('node:') && !place.startsWith(fileURLToPath(OWN_FOLDER)));
  return foreign.find((place) => !/[\\/]node_modules[\\/]/.test(place)) ?? userLine(error.cause);
}

/** An error as plain data, for another thread or machine. */
export interface PackedError {
  code: ErrorCode;
  reason: string;
  file?: string;
  offset?: number;
  cause?: { message: string; stack?: string };
}

export function packError(error: unknown): PackedError {
  const { code, reason, file, offset, cause } =
    error instanceof SequenceFileError ? error : taskFailure(error, 'the job failed');
  return {
    code,
    reason,
    file,
    offset,
    cause: cause instanceof Error ? { message: cause.message, stack: cause.stack } : undefined,
  };
}

export function unpackError({ code, reason, file, offset, cause }: PackedError): SequenceFileError {
  return new SequenceFileError(code, reason, { file, offset, cause: cause && Object.assign(new Error(), cause) });
}
