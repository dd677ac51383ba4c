import { SequenceFileError } from '../errors.js';

export function alreadyExists(file: string): SequenceFileError {
  return new SequenceFileError(
    'ALREADY_EXISTS',
    'it already exists; to replace it, pass `overwrite: true` or --overwrite',
    { file },
  );
}
