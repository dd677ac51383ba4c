import { Buffer } from 'node:buffer';
import fs from 'node:fs';
import { attempt } from '../../storage/node/errors.js';
import type { PackOptions } from '../pack.js';
import { isAscii, nativeName, shownName } from './pack-names.js';

const BATCH_FILES = 256;

type Entry = Pick<fs.Dirent, 'isFile' | 'isDirectory' | 'isSymbolicLink'> & { name: string | Buffer };

/** Batches of the regular files under `root`, which ends in a slash, as relative paths in the order of their bytes. */
export function* walk(
  root: string,
  isExcluded: (path: string) => boolean,
  onSkip: PackOptions['onSkip'],
): Generator<string[]> {
  // The next path is last. A directory's ends in a slash, which also sorts it as its files will sort.
  const pending = [''];
  let batch: string[] = [];
  for (let path = pending.pop(); path !== undefined; path = pending.pop()) {
    if (path === '' || path.endsWith('/')) {
      const names = namesIn(root, path, onSkip);
      for (let i = names.length - 1; i >= 0; i--) pending.push(path + names[i]);
    } else if (!isExcluded(path) && batch.push(path) === BATCH_FILES) {
      yield batch;
      batch = [];
    }
  }
  if (batch.length > 0) yield batch;
}

function namesIn(root: string, directory: string, onSkip: PackOptions['onSkip']): string[] {
  const entries = attempt(shownName(root + directory), () => entriesOf(root + directory));
  if (entries.length === 0 && directory !== '') onSkip?.(shownName(directory), 'it is an empty directory');
  const names: string[] = [];
  for (const entry of entries) {
    const name = typeof entry.name === 'string' ? entry.name : entry.name.toString('latin1');
    if (entry.isFile()) names.push(name);
    else if (entry.isDirectory()) names.push(`${name}/`);
    else onSkip?.(shownName(directory + name), `it is ${entry.isSymbolicLink() ? 'a link' : 'not a regular file'}`);
  }
  return names.sort();
}

function entriesOf(directory: string): Entry[] {
  const path = Buffer.from(directory, 'latin1');
  try {
    const entries = fs.readdirSync(nativeName(directory), { withFileTypes: true });
    if (entries.every(({ name }) => isAscii(name))) return entries;
  } catch {
    // Where Node must ask for each entry's type, a name that is not UTF-8 fails. Any other failure comes again below.
  }
  return fs.readdirSync(path, { withFileTypes: true, encoding: 'buffer' as BufferEncoding });
}
