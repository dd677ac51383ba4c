import fs from 'node:fs';
import { dirname, resolve } from 'node:path';
import { promisify } from 'node:util';
import { SequenceFileError } from '../../errors.js';
import { alreadyExists, replacesDirectory } from '../errors.js';
import { draftName } from '../list.js';
import type { Sink } from '../types.js';
import { attempt, errnoOf, fileError } from './errors.js';
import { MAX_SYNCHRONOUS_BYTES } from './local-source.js';
import { sibling, sideFiles } from './side-file.js';
import { keep, removeOnExit } from './temporary.js';

const write = promisify(fs.write);

export function createLocal(path: string, overwrite: boolean): Sink {
  return attempt(path, () => {
    const existing = fs.statSync(path, { throwIfNoEntry: false });
    if (existing?.isDirectory()) throw replacesDirectory(path);
    // A pipe or a device is written in place: a rename would replace it with a file.
    if (existing && !existing.isFile()) return new DescriptorSink(path, fs.openSync(path, 'w'));
    if (existing && !overwrite) throw alreadyExists(path);
    const absolute = resolve(path);
    return new AtomicFile(path, absolute, existing ? fs.realpathSync(path) : absolute, overwrite, existing?.mode);
  });
}

class DescriptorSink implements Sink {
  readonly borrows = true;

  constructor(
    protected readonly name: string,
    private descriptor: number | undefined,
  ) {}

  async write(bytes: Uint8Array): Promise<void> {
    const { descriptor } = this;
    if (descriptor === undefined) throw new SequenceFileError('CLOSED', 'the file is closed', { file: this.name });
    try {
      for (let at = 0; at < bytes.length; ) {
        const small = bytes.length <= MAX_SYNCHRONOUS_BYTES && this instanceof AtomicFile;
        at += small ? fs.writeSync(descriptor, bytes, at) : (await write(descriptor, bytes, at)).bytesWritten;
      }
    } catch (error) {
      throw fileError(error, this.name);
    }
  }

  commit(): void {
    this.close();
  }

  abort(): void {
    this.close();
  }

  protected close(): void {
    const { descriptor } = this;
    this.descriptor = undefined;
    if (descriptor !== undefined) attempt(this.name, () => fs.closeSync(descriptor));
  }
}

function openNew(path: string, mode: number | undefined): number {
  try {
    return fs.openSync(path, 'wx', mode);
  } catch (error) {
    if (errnoOf(error) !== 'ENOENT') throw error;
    fs.mkdirSync(dirname(path), { recursive: true });
    return fs.openSync(path, 'wx', mode);
  }
}

/** Writes under a hidden name in the same directory, and takes the real one on commit. */
class AtomicFile extends DescriptorSink {
  private readonly temporary: string;

  constructor(
    name: string,
    /** It differs from `path` if it is a link. */
    private readonly givenPath: string,
    private readonly path: string,
    private readonly overwrite: boolean,
    mode: number | undefined,
  ) {
    const temporary = sibling(path, draftName);
    // A replaced file keeps its permissions, so a private one stays private.
    super(name, openNew(temporary, mode));
    this.temporary = temporary;
    removeOnExit(temporary);
    if (mode !== undefined) fs.chmodSync(temporary, mode);
  }

  override commit(): void {
    this.close();
    attempt(this.name, () => {
      const { path, overwrite } = this;
      const refuseExisting = () => {
        if (!overwrite && fs.existsSync(path)) throw alreadyExists(this.name);
      };
      for (const stale of sideFiles(path, this.givenPath)) {
        refuseExisting();
        fs.rmSync(stale, { force: true });
      }
      if (!overwrite && this.link()) return fs.unlinkSync(this.temporary);
      refuseExisting();
      fs.renameSync(this.temporary, path);
    });
    keep(this.temporary);
  }

  override abort(): void {
    try {
      this.close();
    } finally {
      fs.rmSync(this.temporary, { force: true });
      keep(this.temporary);
    }
  }

  /** Unlike a rename, a link fails if another writer has just taken the name. Some file systems have no links. */
  private link(): boolean {
    try {
      fs.linkSync(this.temporary, this.path);
      return true;
    } catch (error) {
      if (errnoOf(error) === 'EEXIST') throw alreadyExists(this.name);
      return false;
    }
  }
}
