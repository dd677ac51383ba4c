import fs from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { locate, SequenceFileError } from '../../errors.js';
import { closeOrAbort } from '../../files/close-or-abort.js';
import { SequenceFileWriter } from '../../files/writer.js';
import { limitExceeded, resolveLimits } from '../../limits.js';
import { checkOutput, draftPrefix } from '../../storage/list.js';
import { isPath, locatePath } from '../../storage/locate.js';
import { attempt } from '../../storage/node/errors.js';
import { localFileSystem, localPath } from '../../storage/node/local.js';
import type { Target } from '../../storage/types.js';
import { BytesWritable } from '../../writables/binary.js';
import { TextAsBytes } from '../../writables/text.js';
import type { PackOptions, PackSummary } from '../pack.js';
import { byteName, nativeName, shownName } from './pack-names.js';
import { READ_FLAGS, type ReadTask } from './pack-read.js';
import { SmallFileReader } from './pack-thread.js';
import { walk } from './pack-walk.js';

const BATCH_BYTES = 2 * 2 ** 20;
const BATCHES_AHEAD = 8;

export async function pack(directory: string | URL, target: Target, options: PackOptions): Promise<PackSummary> {
  const path = localPath(directory);
  if (!attempt(path, () => fs.statSync(path)).isDirectory()) {
    throw new SequenceFileError('INVALID_OPTION', 'this is not a directory; name the one to pack', { file: path });
  }
  const root = join(await localFileSystem().canonical(path), sep);
  const isExcluded = await exclusion(root, target, options);
  const writer = await SequenceFileWriter.create(target, { ...options, key: TextAsBytes, value: BytesWritable });
  const packer = new Packer(byteName(root), writer, options);
  await closeOrAbort(writer, () => packer.addAll(walk(byteName(root), isExcluded, options.onSkip)));
  return packer.done;
}

/** Refuses an output that would replace an input, and returns a test for the paths that are the output's own. */
async function exclusion(root: string, target: Target, options: PackOptions): Promise<(path: string) => boolean> {
  if (isPath(target)) await checkOutput(target, [root], options);
  const output = isPath(target) ? target : options.exclude;
  if (output === undefined) return () => false;
  const { fileSystem, path } = await locatePath(output, options);
  // A pipe or a device has no place in the tree.
  const status = await fileSystem.stat(path);
  if (status && status.size === undefined) return () => false;
  const file = await fileSystem.canonical(path);
  if (!file.startsWith(root)) return () => false;
  const relative = (inside: string) => byteName(inside.slice(root.length).replaceAll(sep, '/'));
  const own = relative(file);
  if (!isPath(target)) return (name) => name === own;
  if (status) {
    const reason = 'the output is one of the files to pack; remove it, or choose another output';
    throw new SequenceFileError('INVALID_OPTION', reason, { file: path });
  }
  const draft = relative(join(dirname(file), draftPrefix(basename(path))));
  return (name) => name.startsWith(draft) && /^[a-z\d]+\.tmp$/.test(name.slice(draft.length));
}

class Packer {
  readonly done: PackSummary = { files: 0, bytes: 0 };
  private readonly spare: Uint8Array[] = [];
  private readonly maxBytes: number;

  constructor(
    private readonly root: string,
    private readonly writer: SequenceFileWriter<Uint8Array | string, Uint8Array>,
    private readonly options: PackOptions,
  ) {
    this.maxBytes = resolveLimits(options.limits).maxRecordBytes;
  }

  async addAll(batches: Iterable<string[]>): Promise<void> {
    const reader = new SmallFileReader();
    const ahead: [ReadTask, number[] | Promise<number[]>][] = [];
    try {
      for (const paths of batches) {
        const bytes = this.spare.pop() ?? new Uint8Array(new SharedArrayBuffer(BATCH_BYTES));
        const task = { root: this.root, paths, bytes };
        ahead.push([task, reader.read(task)]);
        for (const [oldest, ends] of ahead.splice(0, ahead.length - BATCHES_AHEAD)) await this.add(oldest, await ends);
        // Lets in the other thread's answers, finished writes and signals.
        await setImmediate();
      }
      for (const [task, ends] of ahead) await this.add(task, await ends);
    } finally {
      reader.close();
    }
  }

  private async add({ paths, bytes }: ReadTask, ends: number[]): Promise<void> {
    for (let i = 0; i < ends.length; i++) this.write(paths[i], bytes.subarray(i === 0 ? 0 : ends[i - 1], ends[i]));
    this.spare.push(bytes);
    await this.drain();
    for (const path of paths.slice(ends.length)) {
      const content = attempt(shownName(this.root + path), () => this.readWhole(path));
      this.write(path, content);
      await this.drain();
    }
  }

  private drain(): Promise<void> {
    this.options.onProgress?.(this.done);
    return this.writer.drain();
  }

  private write(path: string, content: Uint8Array): void {
    try {
      this.writer.write(nativeName(path), content);
    } catch (error) {
      throw locate(error, 'IO_ERROR', { file: shownName(this.root + path) });
    }
    this.done.files++;
    this.done.bytes += content.length;
  }

  private readWhole(path: string): Uint8Array {
    const descriptor = fs.openSync(nativeName(this.root + path), READ_FLAGS);
    try {
      if (fs.fstatSync(descriptor).size <= this.maxBytes) return fs.readFileSync(descriptor);
      throw limitExceeded(`the size of ${shownName(this.root + path)}`, 'maxRecordBytes', this.maxBytes);
    } finally {
      fs.closeSync(descriptor);
    }
  }
}
