import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';

/** Where Hadoop's local file system keeps a file's checksums. */
export function checksumPath(path: string): string {
  return join(dirname(path), `.${basename(path)}.crc`);
}

/** Hadoop refuses to read a file whose side file is stale. */
export function removeChecksums(...paths: string[]): void {
  for (const side of new Set(paths.map(checksumPath))) if (fs.existsSync(side)) fs.rmSync(side, { force: true });
}
