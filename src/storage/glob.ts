import { GLOBSTAR, Minimatch, type ParseReturnFiltered } from 'minimatch';
import { byName, isHidden } from './list.js';
import type { FileStatus, FileSystem } from './types.js';

/** Matches a glob part by part, listing only the directories that a wildcard stands in. */
export async function expandGlob(fileSystem: FileSystem, pattern: string): Promise<FileStatus[]> {
  // A URL's authority, a drive and the root are taken as they are.
  const root = /^([a-z][a-z0-9+.-]+:\/\/[^/]*\/|[a-z]:[\\/]|\/)?/i.exec(pattern)?.[0] ?? '';
  const windowsPathsNoEscape = fileSystem.join('a', 'b') === 'a\\b';
  const options = {
    dot: true,
    nocomment: true,
    nonegate: true,
    noext: true,
    optimizationLevel: 0,
    windowsPathsNoEscape,
  };
  const found = new Map<string, FileStatus>();

  async function walk(status: FileStatus | undefined, parts: readonly ParseReturnFiltered[]): Promise<void> {
    if (!status) return;
    const [part, ...rest] = parts;
    if (part === undefined) {
      found.set(status.path, status);
    } else if (!status.isDirectory) {
      return;
    } else if (part === '' || (part === GLOBSTAR && rest.length === 0)) {
      await walk(status, rest);
    } else if (typeof part === 'string') {
      await walk(await fileSystem.stat(fileSystem.join(status.path, part)), rest);
    } else {
      if (part === GLOBSTAR) await walk(status, rest);
      for (const child of (await fileSystem.list(status.path)).sort(byName)) {
        if (isHidden(child.name)) continue;
        if (part === GLOBSTAR) await walk(child, parts);
        else if (part.test(child.name)) await walk(child, rest);
      }
    }
  }

  const start = await fileSystem.stat(root || '.');
  for (const parts of new Minimatch(pattern.slice(root.length), options).set) await walk(start, parts);
  return [...found.values()];
}
