import { letEventsRun } from '#hdfs-environment';
import { TransientError } from '../remote/index.js';

const MAX_BUSY_MS = 50;

/** A request whose body is handed over chunk by chunk. */
export class Pipe {
  private readonly done: Promise<unknown>;
  private failure: { error: unknown } | undefined;
  /** Set while the request waits for a chunk. */
  private give: ((chunk: Uint8Array | undefined) => void) | undefined;
  private wake = () => {};
  private restedAt = performance.now();

  constructor(send: (body: AsyncIterable<Uint8Array>) => Promise<unknown>) {
    this.done = send(this.chunks());
    this.done
      .then(() => Promise.reject(new TransientError('the DataNode answered before it had all the data')))
      .catch((error) => {
        this.failure = { error };
        this.give?.(undefined);
        this.wake();
      });
  }

  /** Waits until the chunk before this one has been sent. */
  async write(chunk: Uint8Array | undefined): Promise<void> {
    // A socket that keeps up never makes us wait, and signals and timers would then never get their turn.
    if (performance.now() - this.restedAt > MAX_BUSY_MS) {
      await letEventsRun();
      this.restedAt = performance.now();
    }
    if (!this.give && !this.failure) {
      await new Promise<void>((resolve) => {
        this.wake = resolve;
      });
    }
    if (this.failure) throw this.failure.error;
    const { give } = this;
    this.give = undefined;
    give?.(chunk);
  }

  async end(): Promise<void> {
    await this.write(undefined);
    await this.done;
  }

  private async *chunks(): AsyncGenerator<Uint8Array> {
    while (!this.failure) {
      const chunk = await new Promise<Uint8Array | undefined>((resolve) => {
        this.give = resolve;
        this.wake();
      });
      if (!chunk) return;
      yield chunk;
    }
  }
}
