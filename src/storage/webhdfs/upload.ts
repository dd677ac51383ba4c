import { streamsUploads } from '#hdfs-environment';
import { concat, NO_BYTES } from '../../bytes/arrays.js';
import { SequenceFileError } from '../../errors.js';
import { type RequestDetails, readBody, TransientError, withRetries } from '../remote/index.js';
import type { Client, HdfsStatus } from './client.js';
import { isBusy } from './failure.js';
import { type HdfsPath, hiddenSibling } from './paths.js';
import { Pipe } from './pipe.js';

/** Nothing is sent before there is this much, unless it is flushed. */
const GATHERED_BYTES = (streamsUploads ? 1 : 16) * 2 ** 20;
/** More than sockets and a DataNode hold on the way, so that what a dropped connection loses can be sent again. */
const KEPT_BYTES = 32 * 2 ** 20;

/** Adds bytes to a file in one long request. If that breaks, it goes on from the length that HDFS has. */
export class Upload {
  /** Hidden files of attempts that were given up. */
  readonly abandoned: HdfsPath[] = [];
  /** Consecutive chunks, from `start` up to `end`. */
  private chunks: Uint8Array[] = [];
  private start: number;
  private end: number;
  private sent: number;
  /** The length at the last flush. */
  private stored: number;
  private fileId: number | undefined;
  private exists: boolean;
  private pipe: Pipe | undefined;
  private isBroken = false;

  /** Continues the file that `from` describes, or makes a new one with only its permission. */
  constructor(
    private readonly client: Client,
    public file: HdfsPath,
    private readonly from: HdfsStatus | Pick<HdfsStatus, 'permission'>,
  ) {
    const existing = 'length' in from ? from : undefined;
    this.start = this.end = this.sent = this.stored = existing?.length ?? 0;
    this.fileId = existing?.fileId;
    this.exists = existing !== undefined;
  }

  async write(bytes: Uint8Array): Promise<void> {
    this.chunks.push(bytes);
    this.end += bytes.length;
    if (this.end - this.sent >= GATHERED_BYTES) await this.send(!streamsUploads);
  }

  /** Ends the request, and makes sure that HDFS has every byte once. */
  flush(): Promise<void> {
    return this.send(true);
  }

  /** Sends no more. Once the DataNode has answered, it cannot make the file after that has been removed. */
  async stop(): Promise<void> {
    const { pipe } = this;
    this.pipe = undefined;
    this.chunks = [];
    await pipe?.end().catch(() => {});
  }

  /** Cuts the file back to the last flush. What another writer has added is not ours to cut. */
  async takeBack(): Promise<void> {
    if (this.sent === this.stored) return;
    const { length } = await withRetries(this.client.policy, () => this.settled());
    if (length <= this.stored || length > this.sent) return;
    await this.client.call('POST', 'TRUNCATE', this.file, { newlength: this.stored });
    // A cut inside a block takes effect at the DataNode's next heartbeat.
    await withRetries({ retries: 7 }, async () => {
      if ((await this.status()).length === length) throw new TransientError('HDFS has not cut it back', this.file.text);
    });
  }

  private async send(isLast: boolean): Promise<void> {
    await withRetries(this.client.policy, async () => {
      if (this.isBroken) await this.resume();
      if (!this.pipe && this.exists) {
        if (this.sent === this.end) return;
        this.expectLength(await this.status(), this.sent);
      }
      try {
        if (!this.pipe && isLast) {
          await this.request(concat(this.takeUnsent()));
        } else {
          this.pipe ??= new Pipe((body) => this.request(body));
          await this.pipe.write(concat(this.takeUnsent()));
          if (isLast) await this.pipe.end();
        }
      } catch (error) {
        this.isBroken = error instanceof TransientError;
        this.pipe = undefined;
        // Someone else's bytes must not be taken for ours.
        if (isBusy(error)) this.sent = this.stored;
        throw error;
      }
    });
    if (isLast) {
      this.pipe = undefined;
      const status = await this.status();
      this.expectLength(status, this.end);
      this.exists = true;
      this.fileId = status.fileId;
      this.stored = this.end;
    }
    const keepFrom = isLast ? this.end : this.sent - KEPT_BYTES;
    let passed = 0;
    while (passed < this.chunks.length && this.start + this.chunks[passed].length <= keepFrom) {
      this.start += this.chunks[passed++].length;
    }
    this.chunks.splice(0, passed);
  }

  private takeUnsent(): Uint8Array[] {
    const parts: Uint8Array[] = [];
    for (let at = this.end, i = this.chunks.length - 1; at > this.sent; i--) {
      at -= this.chunks[i].length;
      parts.push(this.chunks[i].subarray(Math.max(this.sent - at, 0)));
    }
    this.sent = this.end;
    return parts.reverse();
  }

  private async request(body: RequestDetails['body']): Promise<void> {
    const { client, file, from } = this;
    const reply = this.exists
      ? await client.transfer('POST', 'APPEND', file, {}, body)
      : await client.transfer('PUT', 'CREATE', file, { overwrite: false, permission: from.permission }, body);
    await readBody(reply.body);
  }

  private async resume(): Promise<void> {
    if (!this.exists && this.start === 0) {
      // Under another name, the broken request can do no harm even if it is still under way.
      this.abandoned.push(this.file);
      this.file = hiddenSibling(this.file);
      this.sent = 0;
    } else {
      const { length } = await this.settled();
      if (length > this.sent) throw this.changed();
      if (length < this.start) {
        const reason = 'the connection to the DataNode broke, and lost more than can be sent again';
        throw new SequenceFileError('IO_ERROR', reason, { file: this.file.text });
      }
      this.exists = true;
      this.sent = length;
    }
    this.isBroken = false;
  }

  /** The length is final only when the DataNode has closed the file, and only then can nothing be appended to it. */
  private async settled(): Promise<HdfsStatus> {
    try {
      await readBody((await this.client.transfer('POST', 'APPEND', this.file, {}, NO_BYTES)).body);
    } catch (error) {
      throw isBusy(error) ? new TransientError('the DataNode still has the file open', this.file.text) : error;
    }
    return this.status();
  }

  private async status(): Promise<HdfsStatus> {
    const status = await this.client.status(this.file);
    if (!status || (this.fileId !== undefined && status.fileId !== this.fileId)) throw this.changed();
    return status;
  }

  private expectLength({ length }: HdfsStatus, expected: number): void {
    if (length !== expected) throw this.changed();
  }

  private changed(): SequenceFileError {
    const reason = 'another program changed, replaced or removed the file while it was being written';
    return new SequenceFileError('FILE_CHANGED', reason, { file: this.file.text });
  }
}
