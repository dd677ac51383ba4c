import { SequenceFileError } from '../../errors.js';
import { Input } from '../../storage/input.js';
import { isPath } from '../../storage/locate.js';
import { openInput } from '../../storage/open.js';
import type { Source } from '../../storage/types.js';
import type { ByteRange, ReaderOptions } from '../reader-options.js';

/** An input that reads through bad checksums, and can go back in a stream as far as the last `forget`. */
export class RecoveryInput extends Input {
  /** The ranges that fail their checksums, in order. Each is listed before any of its bytes is given out. */
  faults: readonly ByteRange[] = [];
  private kept: { start: number; bytes: Uint8Array }[] = [];

  constructor(
    private inner: Input,
    private readonly source: Source,
    private readonly options: ReaderOptions,
  ) {
    super(inner.name, inner.size);
  }

  /** Nothing before `position` will be asked for again. */
  forget(position: number): void {
    const needed = this.kept.findIndex(({ start, bytes }) => start + bytes.length > position);
    this.kept.splice(0, needed < 0 ? this.kept.length : needed);
  }

  /** The first bad range that overlaps this one. */
  faultIn(start: number, end: number): ByteRange | undefined {
    const fault = this.faults.find((range) => range.end > start);
    return fault && fault.start < end ? fault : undefined;
  }

  release(): Promise<void> {
    return this.inner.release();
  }

  protected moveTo(position: number): number {
    return position;
  }

  protected async nextChunk(): Promise<Uint8Array | undefined> {
    const { end, kept } = this;
    const old = kept.findLast(({ start }) => start <= end);
    if (old && end < old.start + old.bytes.length) return old.bytes.subarray(end - old.start);
    const bytes = await this.read(end);
    if (bytes.length === 0) return undefined;
    if (this.size === undefined) kept.push({ start: end, bytes });
    return bytes;
  }

  private async read(position: number): Promise<Uint8Array> {
    const { source, options } = this;
    this.inner.likelyEnd = this.likelyEnd;
    try {
      return await this.inner.fill(position, 1);
    } catch (error) {
      if (!(error instanceof SequenceFileError && error.code === 'BAD_CHECKSUM' && isPath(source))) throw error;
      const { checksumFaults } = await import('../../storage/checksums.js');
      this.faults = await checksumFaults(source, options);
      if (this.faults.length === 0) throw error;
      await this.inner.release();
      this.inner = await openInput(source, { ...options, checksums: false });
      return this.inner.fill(position, 1);
    }
  }
}
