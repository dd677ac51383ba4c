import fs from 'node:fs';
import { errnoOf } from '../../storage/node/errors.js';
import { byteName, nativeName } from './pack-names.js';
import { marked, safePath } from './unpack-names.js';

const CREATE = fs.constants.O_WRONLY | fs.constants.O_CREAT | fs.constants.O_EXCL;
const MAX_REMEMBERED = 4096;
const BAD_NAME = new Set<string | undefined>(['ENAMETOOLONG', 'EILSEQ', 'EINVAL']);

/**
 * Fills a new directory. The file system itself finds the names that are taken, by its own rules of case, so no list of
 * them grows in memory. Nothing in the directory is a link, because everything in it is made here.
 */
export class FileTree {
  private readonly root: string;
  /** From a directory that keys name to the one that was made for it, which ends in a slash. */
  private readonly directories = new Map<string, string>();
  private descriptor = -1;

  constructor(root: string) {
    this.root = `${byteName(root)}/`;
  }

  /** Writes a range of `bytes` to a new file, and returns its path. `number` tells it from files of the same name. */
  add(key: string, number: number, bytes: Uint8Array, start: number, end: number): string {
    let path: string;
    try {
      path = this.create(safePath(key) || `record-${number}`, number);
    } catch (error) {
      if (!BAD_NAME.has(errnoOf(error))) throw error;
      path = this.create(`record-${number}`, number);
    }
    try {
      for (let at = start; at < end; ) at += fs.writeSync(this.descriptor, bytes, at, end - at);
    } finally {
      fs.closeSync(this.descriptor);
    }
    return path;
  }

  private create(wanted: string, number: number): string {
    const slash = wanted.lastIndexOf('/');
    const parent = this.parentOf(wanted, slash);
    const name = wanted.slice(slash + 1);
    for (let tries = 0; ; tries++) {
      const path = parent + (tries === 0 ? name : marked(name, tries === 1 ? `~${number}` : `~${number}-${tries}`));
      try {
        this.descriptor = fs.openSync(nativeName(this.root + path), CREATE, 0o666);
        return path;
      } catch (error) {
        // Windows has other codes for a name that a directory holds.
        if (errnoOf(error) !== 'EEXIST' && !fs.existsSync(nativeName(this.root + path))) throw error;
      }
    }
  }

  private parentOf(path: string, slash: number): string {
    if (slash < 0) return '';
    const wanted = path.slice(0, slash);
    return this.directories.get(wanted) ?? this.makeDirectory(wanted);
  }

  private makeDirectory(wanted: string): string {
    const slash = wanted.lastIndexOf('/');
    const parent = this.parentOf(wanted, slash);
    const name = wanted.slice(slash + 1);
    for (let tries = 0; ; tries++) {
      const path = parent + (tries === 0 ? name : marked(name, tries === 1 ? '~dir' : `~dir${tries}`));
      const native = nativeName(this.root + path);
      const existing = fs.lstatSync(native, { throwIfNoEntry: false });
      if (existing && !existing.isDirectory()) continue;
      if (!existing) fs.mkdirSync(native);
      if (this.directories.size === MAX_REMEMBERED) this.directories.clear();
      this.directories.set(wanted, `${path}/`);
      return `${path}/`;
    }
  }
}
