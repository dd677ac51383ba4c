import { SequenceFileError } from '../../errors.js';
import type { FileSystem, StorageOptions } from '../types.js';

export async function s3FileSystem(_options: StorageOptions): Promise<FileSystem> {
  throw new SequenceFileError('UNSUPPORTED', 's3:// URLs need Node; in a browser, open a signed https:// URL');
}
