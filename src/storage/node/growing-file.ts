import fs from 'node:fs';
import { dirname, resolve } from 'node:path';
import { promisify } from 'node:util';
import { SequenceFileError } from '../../errors.js';
import type { Sink } from '../types.js';
import { attempt, fileError } from './errors.js';
import { createLocal } from './local-sink.js';
import { lockFile } from './lock.js';
import { removeChecksums } from './side-file.js';
import { cancelOnExit, onExit } from './temporary.js';

const fsync = promisify(fs.fsync);

/** Continues a file under its lock. Gives nothing if there is no such file. */
export async function appendLocal(name: string): Promise<Sink | undefined> {
  const status = attempt(name, () => fs.statSync(name, { throwIfNoEntry: false }));
  if (!status) return undefined;
  requireRegular(name, status);
  const path = attempt(name, () => fs.realpathSync(name));
  return locked(name, path, (unlock) => new GrowingFile(name, path, unlock));
}

/** Starts a file that takes its name at the first `flush`, and then grows in place. */
export async function createLive(name: string, path: string, overwrite: boolean): Promise<Sink> {
  const status = attempt(name, () => fs.statSync(name, { throwIfNoEntry: false }));
  if (status) requireRegular(name, status);
  return locked(name, path, (unlock) => {
    const unnamed = createLocal(name, overwrite);
    let growing: GrowingFile | undefined;
    const publish = async () => {
      await unnamed.commit();
      growing = attempt(name, () => new GrowingFile(name, path, unlock));
      await syncDirectory(dirname(path));
      return growing;
    };
    return {
      borrows: true,
      write: (bytes) => (growing ?? unnamed).write(bytes),
      flush: async () => (growing ?? (await publish())).flush(),
      commit: async () => (growing ?? (await publish())).commit(),
      async abort() {
        if (growing) return growing.abort();
        unlock();
        await unnamed.abort();
      },
    };
  });
}

function requireRegular(file: string, status: fs.Stats): void {
  if (status.isFile()) return;
  throw new SequenceFileError('INVALID_OPTION', 'only a regular file can be appended to, or be live', { file });
}

async function locked(name: string, path: string, open: (unlock: () => void) => Sink): Promise<Sink> {
  const unlock = await lockFile(path, name);
  try {
    return open(unlock);
  } catch (error) {
    unlock();
    throw fileError(error, name);
  }
}

/** Makes a new name durable. Windows and some network file systems cannot, and the file is sound without it. */
async function syncDirectory(path: string): Promise<void> {
  const directory = await fs.promises.open(path, 'r').catch(() => undefined);
  await directory?.sync().catch(() => {});
  await directory?.close();
}

/** Adds to a file in place. An abort, or the exit of the process, cuts it back to the last flush. */
class GrowingFile implements Sink {
  readonly borrows = true;
  private readonly descriptor: number;
  private readonly sidePaths: string[];
  private size: number;
  private kept: number;
  private isOpen = true;

  constructor(
    private readonly name: string,
    private readonly path: string,
    private readonly unlock: () => void,
  ) {
    // Windows cannot truncate through a descriptor that appends.
    this.descriptor = fs.openSync(path, 'r+');
    this.size = this.kept = fs.fstatSync(this.descriptor).size;
    this.sidePaths = [path, resolve(name)];
    onExit(this, () => this.abort());
  }

  // Synchronous, so that no write can land after an exit has cut the file back.
  write(bytes: Uint8Array): void {
    attempt(this.name, () => {
      this.checkUnchanged();
      removeChecksums(...this.sidePaths.splice(0));
      for (let at = 0; at < bytes.length; ) {
        const count = fs.writeSync(this.descriptor, bytes, at, bytes.length - at, this.size);
        at += count;
        this.size += count;
      }
    });
  }

  async flush(): Promise<void> {
    attempt(this.name, () => this.checkUnchanged());
    await fsync(this.descriptor).catch((error) => Promise.reject(fileError(error, this.name)));
    this.kept = this.size;
  }

  async commit(): Promise<void> {
    await this.flush();
    attempt(this.name, () => this.close());
  }

  abort(): void {
    if (!this.isOpen) return;
    try {
      // What another program has added is not ours to cut.
      if (this.size > this.kept && fs.fstatSync(this.descriptor).size === this.size) {
        fs.ftruncateSync(this.descriptor, this.kept);
      }
    } finally {
      this.close();
    }
  }

  /** The lock binds only this package. A file may be renamed, as in log rotation, but not lost or changed. */
  private checkUnchanged(): void {
    if (!this.isOpen) throw new SequenceFileError('CLOSED', 'the file is closed', { file: this.name });
    const { size, nlink } = fs.fstatSync(this.descriptor);
    if (size === this.size && nlink > 0) return;
    const reason = `another program changed, replaced or removed ${this.path} while it was being written`;
    throw new SequenceFileError('FILE_CHANGED', reason, { file: this.name });
  }

  private close(): void {
    this.isOpen = false;
    cancelOnExit(this);
    try {
      fs.closeSync(this.descriptor);
    } finally {
      this.unlock();
    }
  }
}
