import { SequenceFileError } from '../errors.js';
import { redact } from '../redact.js';
import { notFound } from './errors.js';
import { locatePath } from './locate.js';
import type { FileStatus, FileSystem, StorageOptions } from './types.js';

/** Options of `listFiles`. */
export interface ListOptions extends StorageOptions {
  /** Told of each file that is passed over although it might have held data. */
  onSkip?(path: string, reason: string): void;
}

/** Hadoop's rule for names that hold no data, such as `_SUCCESS` and `.part-0.crc`. */
export function isHidden(name: string): boolean {
  return /^[_.](?!\.?$)/.test(name);
}

/** What every temporary name for `name` begins with. */
export function draftPrefix(name: string): string {
  return `.${name.length <= 48 ? name : [...name].slice(0, 48).join('')}.`;
}

/** A new hidden name, for what will be called `name` once it is complete. */
export function draftName(name: string): string {
  return `${draftPrefix(name)}${Math.random().toString(36).slice(2)}.tmp`;
}

/** A backslash divides names only on Windows. Elsewhere it can be part of one. */
export function separatorOf(fileSystem: FileSystem): '/' | '\\' {
  return fileSystem.join('a', 'b') === 'a\\b' ? '\\' : '/';
}

export function byName(a: FileStatus, b: FileStatus): number {
  return a.name < b.name ? -1 : a.name > b.name ? 1 : 0;
}

/**
 * The data files that paths, directories and globs stand for. A directory is read in name order with its
 * subdirectories, without hidden names and empty files. A MapFile gives its `data`.
 */
export async function listFiles(
  paths: string | URL | readonly (string | URL)[],
  options: ListOptions = {},
): Promise<FileStatus[]> {
  const locations = Array.isArray(paths) ? paths : [paths];
  const files: FileStatus[] = [];
  for (const location of locations) {
    const { fileSystem, matches, isGlob } = await matchPath(location, options);
    for (const status of matches) {
      const hidden = isHidden(status.name);
      if (hidden && isGlob) continue;
      // What a shell makes of `out/*` includes `_SUCCESS` and `_logs`.
      if (hidden && locations.length > 1 && !status.size)
        options.onSkip?.(redact(status.path), 'its name marks it as hidden');
      else if (isGlob || status.isDirectory) await collectFiles(fileSystem, status, files, options);
      else files.push(status);
    }
  }
  return files;
}

/** How `collectFiles` reads a directory. */
export interface WalkOptions extends ListOptions {
  /** For files other than SequenceFiles: an empty one counts, and no directory is a MapFile. */
  plainFiles?: boolean;
  skipSubdirectories?: boolean;
}

/** Adds a file, or the data files of a directory, to `files`. */
export async function collectFiles(
  fileSystem: FileSystem,
  status: FileStatus,
  files: FileStatus[],
  options: WalkOptions,
): Promise<void> {
  if (status.isDirectory) {
    for (const child of await (options.plainFiles ? visibleChildren : dataChildren)(fileSystem, status.path)) {
      if (!(child.isDirectory && options.skipSubdirectories)) await collectFiles(fileSystem, child, files, options);
    }
  } else if (status.size === 0 && !options.plainFiles) {
    options.onSkip?.(redact(status.path), 'it is empty');
  } else {
    files.push(status);
  }
}

async function visibleChildren(fileSystem: FileSystem, directory: string): Promise<FileStatus[]> {
  return (await fileSystem.list(directory)).filter(({ name }) => !isHidden(name)).sort(byName);
}

/** A directory's children in name order, without hidden names or the side files of a MapFile. */
export async function dataChildren(fileSystem: FileSystem, directory: string): Promise<FileStatus[]> {
  const children = await visibleChildren(fileSystem, directory);
  const isMapFile = children.some(({ name, isDirectory }) => name === 'data' && !isDirectory);
  return children.filter(
    ({ name, isDirectory }) => !isMapFile || isDirectory || (name !== 'index' && name !== 'bloom'),
  );
}

/** What a path or a glob matches, in name order. A name that exists is never taken for a glob. */
export async function matchPath(
  location: string | URL,
  options: StorageOptions,
): Promise<{ fileSystem: FileSystem; matches: FileStatus[]; isGlob: boolean }> {
  const { fileSystem, path } = await locatePath(location, options);
  const status = await fileSystem.stat(path);
  if (status) return { fileSystem, matches: [status], isGlob: false };
  // A web server cannot be listed, and there `?` starts the query. Windows's long paths start with `\\?\`.
  const isGlob = /[*?[{]/.test(path.replace(/^\\\\\?\\/, '')) && !/^https?:/i.test(path);
  const matches = isGlob ? await (await import('./glob.js')).expandGlob(fileSystem, path) : [];
  if (matches.length > 0) return { fileSystem, matches, isGlob };
  throw isGlob ? new SequenceFileError('NOT_FOUND', 'no file matches', { file: path }) : notFound(path);
}

/** Refuses an output that is one of the inputs, or a directory that holds one. */
export async function checkOutput(
  output: string | URL,
  inputs: readonly (string | URL)[],
  options: StorageOptions = {},
  role = 'the input',
): Promise<void> {
  const canonical = async (location: string | URL) => {
    const { fileSystem, path } = await locatePath(location, options);
    return `${(await fileSystem.canonical(path)).replaceAll(separatorOf(fileSystem), '/').replace(/\/+$/, '')}/`;
  };
  const prefix = await canonical(output);
  for (const input of inputs) {
    if (!(await canonical(input)).startsWith(prefix)) continue;
    const reason = `the output is or holds ${role} ${redact(input)}; choose another output`;
    throw new SequenceFileError('INVALID_OPTION', reason, { file: String(output) });
  }
}
