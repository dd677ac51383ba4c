import fs from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { FileStatus, FileSystem } from '../types.js';
import { attempt } from './errors.js';
import { createLocal } from './local-sink.js';
import { openLocal } from './local-source.js';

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
  open: async (path) => openLocal(path),
  create: async (path, { overwrite = false }) => createLocal(path, overwrite),
  makeDirectory: async (path) => void attempt(path, () => fs.mkdirSync(path, { recursive: true })),
  rename: async (from, to) => attempt(to, () => fs.renameSync(from, to)),
  remove: async (path) => attempt(path, () => fs.rmSync(path, { recursive: true, force: true, maxRetries: 3 })),
};

export function localFileSystem(): FileSystem {
  return local;
}
