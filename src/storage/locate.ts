import { localFileSystem, localPath } from '#local';
import { SequenceFileError } from '../errors.js';
import type { FileSystem, StorageOptions } from './types.js';

/** The file system that holds a path or URL, and the path in the form that it takes. */
export async function locatePath(
  location: string | URL,
  options: StorageOptions = {},
): Promise<{ fileSystem: FileSystem; path: string }> {
  // One letter is a Windows drive.
  const scheme = /^([a-z][a-z0-9+.-]+):\/\//i.exec(String(location))?.[1].toLowerCase() ?? 'file';
  if (options.fileSystems && Object.hasOwn(options.fileSystems, scheme)) {
    return { fileSystem: options.fileSystems[scheme], path: String(location) };
  }
  if (scheme === 'file') return { fileSystem: localFileSystem(), path: localPath(location) };
  throw new SequenceFileError('UNSUPPORTED', `no file system handles ${scheme}:// URLs; supply one in \`fileSystems\``);
}

export function isPath(value: unknown): value is string | URL {
  return typeof value === 'string' || value instanceof URL;
}
