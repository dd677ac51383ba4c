import fs from 'node:fs';
import { nativeName } from './pack-names.js';

// A file may have become a link or a pipe since it was listed.
export const READ_FLAGS = fs.constants.O_RDONLY | fs.constants.O_NOFOLLOW | fs.constants.O_NONBLOCK;

/** Files to read into `bytes`, one after another. */
export interface ReadTask {
  root: string;
  paths: string[];
  bytes: Uint8Array;
}

/** Returns where each file ends. It stops before a file that fails or does not fit, which is left to the caller. */
export function readSmallFiles({ root, paths, bytes }: ReadTask): number[] {
  const ends: number[] = [];
  let end = 0;
  try {
    for (const path of paths) {
      const descriptor = fs.openSync(nativeName(root + path), READ_FLAGS);
      try {
        // Only an empty read is the end: network file systems make short ones.
        for (let count = 1; count > 0; end += count) {
          if (end === bytes.length) return ends;
          count = fs.readSync(descriptor, bytes, end, bytes.length - end, null);
        }
      } finally {
        fs.closeSync(descriptor);
      }
      ends.push(end);
    }
  } catch {
    // The caller meets the same error, and reports it in its turn.
  }
  return ends;
}
