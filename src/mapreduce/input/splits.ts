// What Hadoop's FileInputFormat does for every format.

import { textDecoder } from '../../bytes/text.js';
import { integerOption, SequenceFileError } from '../../errors.js';
import type { KeyValue } from '../../files/reader-options.js';
import { redact } from '../../redact.js';
import { collectFiles, isHidden, matchPath } from '../../storage/list.js';
import { locatePath } from '../../storage/locate.js';
import type { FileStatus } from '../../storage/types.js';
import { FILE_INPUT } from '../property-names.js';
import type { FormatOptions, InputFormat, InputSplit, SplitOptions } from './format.js';

const BLOCK_BYTES = 32 * 2 ** 20;
const SPLIT_SLOP = 1.1;

/** Completes a format with its record reader. */
export function inputFormat<R extends KeyValue<unknown, unknown>>(parts: Omit<InputFormat<R>, 'read'>): InputFormat<R> {
  return {
    ...parts,
    async *read(split, options) {
      for await (const batch of parts.batches(split, options)) {
        for (let i = 0; i < batch.count; i++) yield { key: batch.key(i), value: batch.value(i) } as R;
      }
    },
  };
}

/** The files that a job's paths stand for. */
export async function listInput(
  paths: Parameters<InputFormat['getSplits']>[0],
  options: FormatOptions & { plainFiles?: boolean },
): Promise<FileStatus[]> {
  const isSet = (name: string) => options.config?.getBoolean(`${FILE_INPUT}.input.dir.${name}`);
  const walk = { ...options, skipSubdirectories: !isSet('recursive') && isSet('nonrecursive.ignore.subdirs') };
  const files: FileStatus[] = [];
  const hidden: string[] = [];
  let anyVisible = false;
  for (const list of [paths].flat()) {
    for (const location of await cutList(list, options)) {
      const { fileSystem, matches, isGlob } = await matchPath(location, options);
      for (const status of matches) {
        anyVisible ||= !isHidden(status.name);
        if (isHidden(status.name)) hidden.push(status.path);
        else if (isGlob || status.isDirectory) await collectFiles(fileSystem, status, files, walk);
        else files.push(status);
      }
    }
  }
  if (!anyVisible && hidden.length > 0) {
    const reason = 'a name that begins with _ or . is hidden from jobs, which leaves no input; rename it';
    throw new SequenceFileError('NOT_FOUND', reason, { file: hidden[0] });
  }
  for (const path of hidden) options.onSkip?.(redact(path), 'its name marks it as hidden');
  return files;
}

/** Cuts at the commas outside braces, unless the whole is the name of something. */
async function cutList(list: string | URL, options: FormatOptions): Promise<(string | URL)[]> {
  if (typeof list !== 'string' || !list.includes(',')) return [list];
  const { fileSystem, path } = await locatePath(list, options);
  // A long list is no valid name at all. Any real fault comes up again with its parts.
  if (await fileSystem.stat(path).catch(() => undefined)) return [list];
  const parts = [''];
  let depth = 0;
  for (const character of list) {
    if (character === '{') depth++;
    else if (character === '}' && depth > 0) depth--;
    if (character === ',' && depth === 0) parts.push('');
    else parts[parts.length - 1] += character;
  }
  return parts;
}

/** Cuts files by Hadoop's rule. An empty file or a pipe gives one split from 0 to 0. */
export function cutFiles(
  files: readonly FileStatus[],
  options: SplitOptions,
  canSplit: (path: string) => boolean = () => true,
): InputSplit[] {
  const bound = (name: string, least: number) => {
    const property = `${FILE_INPUT}.split.${name}`;
    const value = options.config?.getNumber(property);
    // Long.MAX_VALUE is a usual way to say "no bound".
    return value === undefined ? value : integerOption(property, Math.min(value, Number.MAX_SAFE_INTEGER), least);
  };
  const totalBytes = files.reduce((total, { size = 0 }) => total + size, 0);
  const blockSize = integerOption('the block size', options.blockSize?.(totalBytes) ?? BLOCK_BYTES, 1);
  const splitSize = Math.max(bound('minsize', 0) ?? 1, Math.min(bound('maxsize', 1) ?? Infinity, blockSize));
  const splits: InputSplit[] = [];
  for (const { path, size = 0 } of files) {
    let start = 0;
    if (canSplit(path)) {
      for (; (size - start) / splitSize > SPLIT_SLOP; start += splitSize) {
        splits.push({ path, start, end: start + splitSize });
      }
    }
    splits.push({ path, start, end: size });
  }
  return splits;
}

/** The encoding that the configuration or a format's option asks for, unless that is UTF-8. */
export function inputEncoding(options: FormatOptions, own: string | undefined): string | undefined {
  const label = options.config?.get('seqfile.input.encoding') ?? own;
  const encoding = label === undefined ? label : textDecoder(label).encoding;
  return encoding === 'utf-8' ? undefined : encoding;
}
