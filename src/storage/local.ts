// The portable half of `#local`: outside Node there are no local files.

import { SequenceFileError } from '../errors.js';
import type { FileSystem } from './types.js';

export function localPath(path: string | URL): string {
  return String(path);
}

export function localFileSystem(): FileSystem {
  throw new SequenceFileError('UNSUPPORTED', 'paths work only in Node; pass a Blob, a stream or a Uint8Array');
}

export function workingDirectory(): string[] {
  return [];
}

export function guardTemporary(_fileSystem: FileSystem, _path: string): () => void {
  return () => {};
}
