import { concat, NO_BYTES } from '../../bytes/arrays.js';

/** The unread part of a stream, as far as it has been fetched. */
export class Lookahead {
  bytes = NO_BYTES;
  private readonly chunks: AsyncIterator<Uint8Array>;

  constructor(chunks: AsyncIterable<Uint8Array>) {
    this.chunks = chunks[Symbol.asyncIterator]();
  }

  /** Fetches until `count` bytes are at hand, and returns whether the stream had so many. */
  async has(count: number): Promise<boolean> {
    while (this.bytes.length < count) {
      const { done, value } = await this.chunks.next();
      if (done) return false;
      this.bytes = this.bytes.length === 0 ? value : concat([this.bytes, value]);
    }
    return true;
  }

  async require(count: number): Promise<void> {
    if (!(await this.has(count))) throw cutShort();
  }

  /** Moves past up to `count` of the bytes at hand, and returns them. */
  take(count: number): Uint8Array {
    const taken = this.bytes.subarray(0, count);
    this.bytes = this.bytes.subarray(count);
    return taken;
  }
}

export function cutShort(): Error {
  return new Error('it is cut short');
}
