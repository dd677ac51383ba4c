import { fstatSync, statSync } from 'node:fs';
import {
  checkOutput,
  listFiles,
  type ReaderOptions,
  redact,
  SequenceFileError,
  SequenceFileReader,
  type Sink,
  type Source,
} from '../index.js';
import { endProgress, showProgress } from './progress.js';
import { notify, print } from './terminal.js';

export { addReadOptions, addTypeOptions, type ReadFlags, readerOptions, registryOf } from './types.js';

const POLL_MS = 100;

/** One file that a command reads. */
export interface InputFile {
  name: string;
  size: number | undefined;
  /** Standard input is touched only when its turn comes. */
  source(): Source;
}

export async function listInputs(paths: readonly string[]): Promise<InputFile[]> {
  const stdinAt = paths.indexOf('-');
  if (stdinAt >= 0) {
    const [before, after] = [paths.slice(0, stdinAt), paths.slice(stdinAt + 1)];
    if (after.includes('-')) throw new SequenceFileError('INVALID_OPTION', 'standard input can be read only once');
    const stdin = { name: 'standard input', size: undefined, source: () => process.stdin };
    return [...(await listInputs(before)), stdin, ...(await listInputs(after))];
  }
  const files = await listFiles(paths, { onSkip: (path, reason) => notify(`passed over ${path}: ${reason}`) });
  if (files.length === 0 && paths.length > 0) notify(`no data files in ${paths.map(redact).join(', ')}`);
  return files.map(({ path, size }) => ({ name: redact(path), size, source: () => path }));
}

/** Opens each file in turn, with one progress bar for all. `visit` returns false to stop early. */
export async function eachReader(
  files: readonly InputFile[],
  options: ReaderOptions & { quiet?: boolean },
  visit: (reader: SequenceFileReader, file: InputFile) => Promise<boolean | undefined>,
): Promise<void> {
  let finished = 0;
  let current: SequenceFileReader | undefined;
  const show = progressOver(files);
  const timer = options.quiet ? undefined : setInterval(() => show(finished + (current?.position ?? 0)), POLL_MS);
  try {
    for (const file of files) {
      const reader = await SequenceFileReader.open(file.source(), { ...options, name: file.name });
      current = reader;
      if ((await visit(reader, file).finally(() => reader.close())) === false) return;
      finished += reader.position;
      current = undefined;
    }
  } finally {
    clearInterval(timer);
    endProgress();
  }
}

/** An `onProgress` that shows how much of these files has been read. Call `endProgress` afterwards. */
export function progressOver(files: readonly InputFile[]): (bytes: number) => void {
  const total = totalSize(files);
  return (bytes) => showProgress(bytes, total);
}

function totalSize(files: readonly InputFile[]): number | undefined {
  return files.some(({ size }) => size === undefined) ? undefined : files.reduce((sum, { size = 0 }) => sum + size, 0);
}

/** What `-o` names, which must not be an input. */
export async function outputTarget(output: string, inputs: readonly InputFile[]): Promise<string | Sink> {
  const paths = inputs.filter(({ size }) => size !== undefined).map(({ source }) => String(source()));
  if (output !== '-') await checkOutput(output, paths);
  if (output !== '-' && paths.length < inputs.length && isStandardInput(output)) {
    throw new SequenceFileError('INVALID_OPTION', 'the output is standard input; choose another', { file: output });
  }
  return output === '-' ? standardOutput() : output;
}

/** Whether the shell has redirected standard input from this file. */
function isStandardInput(path: string): boolean {
  try {
    const [input, file] = [fstatSync(0, { bigint: true }), statSync(path, { bigint: true })];
    return input.isFile() && input.dev === file.dev && input.ino === file.ino;
  } catch {
    // The writer reports whatever is wrong with the path.
    return false;
  }
}

function standardOutput(): Sink {
  if (process.stdout.isTTY) throw new SequenceFileError('INVALID_OPTION', 'will not write a binary file to a terminal');
  return { write: print, commit() {}, abort() {} };
}
