import { SequenceFileError } from '../errors.js';

export function alreadyExists(file: string): SequenceFileError {
  return new SequenceFileError(
    'ALREADY_EXISTS',
    'it already exists; to replace it, pass `overwrite: true` or --overwrite',
    { file },
  );
}

export function notFound(file: string): SequenceFileError {
  return new SequenceFileError('NOT_FOUND', 'no such file or directory', { file });
}

export function readsDirectory(file: string): SequenceFileError {
  return new SequenceFileError('INVALID_OPTION', 'this is a directory; listFiles gives the files in it', { file });
}

export function replacesDirectory(file: string): SequenceFileError {
  return new SequenceFileError('ALREADY_EXISTS', 'this is a directory; name a file to write', { file });
}

export function fileChanged(file?: string): SequenceFileError {
  return new SequenceFileError('FILE_CHANGED', 'the file changed while it was read; read it again', { file });
}

/** An object store failed after it had begun to replace an output. The staged files are then the only whole copy. */
export class PartlyReplaced extends SequenceFileError {
  constructor(file: string, staged: string, cause: SequenceFileError) {
    super('IO_ERROR', `it was only partly replaced (${cause.reason}); the whole new output is in ${staged}`, {
      file,
      cause,
    });
  }
}
