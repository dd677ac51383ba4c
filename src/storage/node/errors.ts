import { type ErrorCode, messageOf, SequenceFileError } from '../../errors.js';

const KNOWN: Record<string, [ErrorCode, string]> = {
  ENOENT: ['NOT_FOUND', 'no such file or directory'],
  ENOTDIR: ['NOT_FOUND', 'a part of the path is not a directory'],
  EACCES: ['IO_ERROR', 'permission denied'],
  EFBIG: ['IO_ERROR', 'the file has reached the largest size that the system allows'],
  ENOSPC: ['IO_ERROR', 'no space is left on the disk'],
};

export function errnoOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

export function fileError(error: unknown, file: string): SequenceFileError {
  if (error instanceof SequenceFileError) return error;
  const [code, reason] = KNOWN[errnoOf(error) ?? ''] ?? ['IO_ERROR', messageOf(error)];
  return new SequenceFileError(code, reason, { file, cause: error });
}

/** Runs `action`, turning the system's errors into ours. */
export function attempt<T>(file: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw fileError(error, file);
  }
}
