import { SequenceFileError } from '../../errors.js';
import { alreadyExists, replacesDirectory } from '../errors.js';
import type { Sink } from '../types.js';
import { guardUnfinished } from '../unfinished.js';
import type { Client } from './client.js';
import { hasCode } from './failure.js';
import { type HdfsPath, hiddenSibling } from './paths.js';
import { Upload } from './upload.js';

/** Writes under a hidden name, and takes the real one on commit, or if `live` at the first flush. */
export async function createSink(client: Client, file: HdfsPath, overwrite: boolean, live: boolean): Promise<Sink> {
  const existing = await client.status(file);
  if (existing?.type === 'DIRECTORY') throw replacesDirectory(file.text);
  if (existing && !overwrite) throw alreadyExists(file.text);
  // A replaced file keeps its permissions, so a private one stays private.
  const permission = existing?.permission ?? (0o666 & ~client.umask).toString(8);
  return new HdfsSink(client, file, new Upload(client, hiddenSibling(file), { permission }), overwrite, live);
}

export async function appendSink(client: Client, file: HdfsPath): Promise<Sink | undefined> {
  const existing = await client.status(file);
  if (existing?.type === 'DIRECTORY') {
    throw new SequenceFileError('INVALID_OPTION', 'this is a directory; name a file to append to', { file: file.text });
  }
  return existing && new HdfsSink(client, file, new Upload(client, file, existing), false, true);
}

class HdfsSink implements Sink {
  readonly flush?: () => Promise<void>;
  private queue: Promise<unknown> = Promise.resolve();
  private isOpen = true;
  private isCommitted = false;
  private aborting: Promise<void> | undefined;
  private readonly unguard = guardUnfinished(() => this.abort());

  constructor(
    private readonly client: Client,
    private readonly file: HdfsPath,
    private readonly upload: Upload,
    private readonly overwrite: boolean,
    live: boolean,
  ) {
    if (live) this.flush = () => this.inTurn(() => this.publish());
  }

  write(bytes: Uint8Array): Promise<void> {
    return this.inTurn(() => this.upload.write(bytes));
  }

  async commit(): Promise<void> {
    try {
      await this.inTurn(async () => {
        await this.publish();
        this.isOpen = false;
        this.isCommitted = true;
        this.unguard();
      });
    } catch (error) {
      await this.abort().catch(() => {});
      throw error;
    }
  }

  /** A signal may call it in the middle of a write, so it waits its turn. */
  abort(): Promise<void> {
    this.isOpen = false;
    this.aborting ??= this.queue.then(() => (this.isCommitted ? undefined : this.discard())).finally(this.unguard);
    return this.aborting;
  }

  private inTurn(step: () => Promise<void>): Promise<void> {
    const running = this.queue.then(() => {
      this.checkOpen();
      return step();
    });
    this.queue = running.catch(() => {
      this.isOpen = false;
    });
    return running;
  }

  private checkOpen(): void {
    if (!this.isOpen) throw new SequenceFileError('CLOSED', 'the file is closed', { file: this.file.text });
  }

  private async publish(): Promise<void> {
    const { client, upload, file } = this;
    await upload.flush();
    if (upload.file === file) return;
    await this.removeAbandoned();
    this.checkOpen();
    await client.rename(upload.file, file, this.overwrite).catch((error) => {
      throw hasCode(error, 'ALREADY_EXISTS') ? alreadyExists(file.text) : error;
    });
    upload.file = file;
  }

  private async discard(): Promise<void> {
    const { upload } = this;
    await upload.stop();
    if (upload.file === this.file) return upload.takeBack();
    upload.abandoned.push(upload.file);
    await this.removeAbandoned();
  }

  private async removeAbandoned(): Promise<void> {
    await Promise.all(this.upload.abandoned.map((hidden) => this.client.remove(hidden)));
  }
}
