import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';

/** Where Hadoop's local file system keeps a file's checksums. */
export function checksumPath(path: string): string {
  return join(dirname(path), `.${basename(path)}.crc`);
}

/** The side files of these paths that exist. */
export function sideFiles(...paths: string[]): string[] {
  return [...new Set(paths.map(checksumPath))].filter((side) => fs.existsSync(side));
}

/** Hadoop refuses to read a file whose side file is stale. */
export function removeChecksums(...paths: string[]): void {
  for (const side of sideFiles(...paths)) fs.rmSync(side, { force: true });
}
