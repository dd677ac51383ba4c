import fs from 'node:fs';
import { basename } from 'node:path';

/** Where Hadoop's local file system keeps a file's checksums. */
export function checksumPath(path: string): string {
  return sibling(path, (name) => `.${name}.crc`);
}

/** The path of another name in a file's directory. `join` would tidy the whole path, which takes as long as a system call. */
export function sibling(path: string, rename: (name: string) => string): string {
  const name = basename(path);
  return path.slice(0, path.lastIndexOf(name)) + rename(name);
}

/** The side files of these paths that exist. */
export function sideFiles(...paths: string[]): string[] {
  return [...new Set(paths)].map(checksumPath).filter((side) => fs.existsSync(side));
}

/** Hadoop refuses to read a file whose side file is stale. */
export function removeChecksums(...paths: string[]): void {
  for (const side of sideFiles(...paths)) fs.rmSync(side, { force: true });
}
