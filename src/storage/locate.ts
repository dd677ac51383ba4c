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
  if (scheme === 'http' || scheme === 'https') {
    return { fileSystem: (await import('./http/index.js')).httpFileSystem(options), path: String(location) };
  }
  if (scheme === 's3' || scheme === 's3a') {
    return { fileSystem: await (await import('#s3')).s3FileSystem(options), path: literalPath(location) };
  }
  if (scheme === 'hdfs' || scheme === 'webhdfs' || scheme === 'swebhdfs') {
    const { webHdfsFileSystem } = await import('./webhdfs/index.js');
    return { fileSystem: await webHdfsFileSystem(options), path: literalPath(location) };
  }
  throw new SequenceFileError('UNSUPPORTED', `no file system handles ${scheme}:// URLs; supply one in \`fileSystems\``);
}

/** As in Hadoop, every character of a string stands for itself. Only a URL object has escapes. */
export function literalPath(location: string | URL): string {
  if (typeof location === 'string') return location;
  return location.href.replace(/(%[0-9a-f]{2})+/gi, (escapes) =>
    new TextDecoder().decode(Uint8Array.from(escapes.slice(1).split('%'), (hex) => Number.parseInt(hex, 16))),
  );
}

/** The options that say how to reach files, for passing on without the rest. */
export function storageOptions({ fileSystems, checksums, remote, hdfs, s3 }: StorageOptions): StorageOptions {
  return { fileSystems, checksums, remote, hdfs, s3 };
}

export function isPath(value: unknown): value is string | URL {
  return typeof value === 'string' || value instanceof URL;
}
