import fs from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { FileStatus, FileSystem } from '../types.js';
import { guardUnfinished } from '../unfinished.js';
import { attempt } from './errors.js';
import { createLocal } from './local-sink.js';
import { localChecksumFaults, openLocal } from './local-source.js';
import { checksumPath, removeChecksums } from './side-file.js';
import { keep, removeOnExit } from './temporary.js';

/** A path as it is, and a `file:` URL as its path. */
export function localPath(path: string | URL): string {
  return /^file:\//i.test(String(path)) ? attempt(String(path), () => fileURLToPath(path)) : String(path);
}

function statusOf(path: string, stats: fs.Stats | undefined): FileStatus {
  return {
    path,
    name: basename(path),
    isDirectory: stats?.isDirectory() ?? false,
    size: stats?.isFile() ? stats.size : undefined,
  };
}

function stat(path: string): fs.Stats | undefined {
  return attempt(path, () => fs.statSync(path, { throwIfNoEntry: false }));
}

function canonical(path: string): string {
  if (fs.existsSync(path)) return fs.realpathSync.native(path);
  const absolute = resolve(path);
  return dirname(absolute) === absolute ? absolute : join(canonical(dirname(absolute)), basename(absolute));
}

// Metadata calls are synchronous: each takes microseconds, a tenth of a trip through the thread pool.
const local: FileSystem = {
  join,
  canonical: async (path) => attempt(path, () => canonical(path)),
  async stat(path) {
    const stats = stat(path);
    return stats && statusOf(path, stats);
  },
  // A broken link is listed, so that opening it fails instead of its data going missing.
  list: async (path) =>
    attempt(path, () => fs.readdirSync(path)).map((name) => statusOf(join(path, name), stat(join(path, name)))),
  open: (path, { checksums = true } = {}) => openLocal(path, checksums),
  checksumFaults: localChecksumFaults,
  async create(path, { overwrite = false, live }) {
    if (!live) return createLocal(path, overwrite);
    return (await import('./growing-file.js')).createLive(path, await local.canonical(path), overwrite);
  },
  append: async (path) => (await import('./growing-file.js')).appendLocal(path),
  makeDirectory: async (path, like) =>
    attempt(path, () => {
      fs.mkdirSync(path, { recursive: true });
      if (like !== undefined) fs.chmodSync(path, fs.statSync(like).mode | 0o700);
    }),
  rename: async (from, to) =>
    attempt(to, () => {
      fs.renameSync(from, to);
      if (fs.existsSync(checksumPath(from))) fs.renameSync(checksumPath(from), checksumPath(to));
      else removeChecksums(to);
    }),
  remove: async (path) =>
    attempt(path, () => {
      fs.rmSync(path, { recursive: true, force: true, maxRetries: 3 });
      removeChecksums(path);
    }),
};

export function localFileSystem(): FileSystem {
  return local;
}

/** The working directory, where there is one. */
export function workingDirectory(): string[] {
  return [process.cwd()];
}

/** Removes a path if the process exits before the function that this returns is called. */
export function guardTemporary(fileSystem: FileSystem, path: string): () => void {
  if (fileSystem !== local) return guardUnfinished(() => fileSystem.remove(path));
  removeOnExit(path);
  return () => keep(path);
}
