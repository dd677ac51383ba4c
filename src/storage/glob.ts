import { braceExpand, GLOBSTAR, Minimatch, type ParseReturnFiltered } from 'minimatch';
import { byName, isHidden, separatorOf } from './list.js';
import type { FileStatus, FileSystem } from './types.js';

const URL_ROOT = /^[a-z][a-z0-9+.-]+:\/\/[^/]*\//i;
/** A share, a long path's prefix with its drive or share, a drive, or the current drive's root. */
const WINDOWS_ROOT = /^(\/\/(\?\/UNC\/)?[^/]+\/[^/]+\/|[a-z]:\/?|\/)/i;

function windowsDirectory(root: string): string {
  if (URL_ROOT.test(root)) return root;
  // `C:` is that drive's working directory, but joining a name to it would give `C:\name`.
  return root.endsWith('/') ? root.replaceAll('/', '\\') : `${root}.`;
}

/** Matches a glob part by part, listing only the directories that a wildcard stands in. */
export async function expandGlob(fileSystem: FileSystem, pattern: string): Promise<FileStatus[]> {
  const windows = separatorOf(fileSystem) === '\\';
  const options = {
    dot: true,
    nobrace: true,
    nocomment: true,
    nonegate: true,
    noext: true,
    optimizationLevel: 0,
    nocase: windows,
    nocaseMagicOnly: true,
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

  // Braces come first, because each choice may have a root of its own.
  for (const choice of braceExpand(windows ? pattern.replaceAll('\\', '/') : pattern)) {
    const root = (URL_ROOT.exec(choice) ?? (windows ? WINDOWS_ROOT : /^\//).exec(choice))?.[0] ?? '';
    const start = await fileSystem.stat(windows ? windowsDirectory(root) : root || '.');
    for (const parts of new Minimatch(choice.slice(root.length), options).set) await walk(start, parts);
  }
  return [...found.values()];
}
