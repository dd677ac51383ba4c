import fs from 'node:fs';
import { resolve } from 'node:path';
import { NO_BYTES, plain } from '../../bytes/arrays.js';
import { SequenceFileError } from '../../errors.js';
import { readsDirectory } from '../errors.js';
import type { ByteStream, RangeSource } from '../types.js';
import { attempt, fileError } from './errors.js';
import { checksumPath } from './side-file.js';

// Below this, a trip through the thread pool costs more than the call itself.
export const MAX_SYNCHRONOUS_BYTES = 256 * 1024;
const SLAB_BYTES = 64 * 1024;

export async function openLocal(path: string, checksums: boolean): Promise<RangeSource | ByteStream> {
  const status = attempt(path, () => fs.statSync(path));
  if (status.isDirectory()) throw readsDirectory(path);
  if (!status.isFile()) return fs.createReadStream(path);
  const file = new LocalFile(path, status);
  const side = checksumPath(path);
  const sideStatus = checksums && fs.existsSync(side) ? attempt(side, () => fs.statSync(side)) : undefined;
  if (!sideStatus?.isFile()) return file;
  return (await import('./checked-file.js')).withChecksums(file, new LocalFile(side, sideStatus));
}

export async function localChecksumFaults(path: string): Promise<{ start: number; end: number }[]> {
  if (!fs.existsSync(checksumPath(path)) || !attempt(path, () => fs.statSync(path)).isFile()) return [];
  const [file, { CheckedFile }] = await Promise.all([openLocal(path, true), import('./checked-file.js')]);
  return file instanceof CheckedFile ? file.faults().finally(() => file.release()) : [];
}

/** Holds its descriptor from a `read` to the next `release`. */
class LocalFile implements RangeSource {
  readonly size: number;
  private readonly absolutePath: string;
  private descriptor: number | undefined;
  private slab = NO_BYTES.buffer;
  private slabUsed = 0;
  private spare: ArrayBufferLike[] = [];
  private readonly reads = new Set<Promise<unknown>>();

  constructor(
    readonly name: string,
    private readonly status: fs.Stats,
  ) {
    this.size = status.size;
    this.absolutePath = resolve(name);
  }

  read(offset: number, length: number): Uint8Array | Promise<Uint8Array> {
    const descriptor = this.descriptor ?? attempt(this.name, () => this.open());
    const bytes = this.allocate(length);
    if (length <= MAX_SYNCHRONOUS_BYTES) {
      const count = attempt(this.name, () => fs.readSync(descriptor, bytes, 0, length, offset));
      return filledTo(count, bytes);
    }
    const reading = new Promise<Uint8Array>((done, fail) => {
      fs.read(descriptor, bytes, 0, length, offset, (error, count) => {
        this.reads.delete(reading);
        if (error) fail(fileError(error, this.name));
        else done(filledTo(count, bytes));
      });
    });
    this.reads.add(reading);
    return reading;
  }

  recycle({ buffer }: Uint8Array): void {
    if (buffer.byteLength > SLAB_BYTES) this.spare.push(buffer);
  }

  async release(): Promise<void> {
    this.spare = [];
    const { descriptor } = this;
    if (descriptor === undefined) return;
    this.descriptor = undefined;
    if (this.reads.size > 0) await Promise.allSettled(this.reads);
    fs.closeSync(descriptor);
  }

  /** Small reads take their memory from a slab, since an allocation costs as much as the read. */
  private allocate(length: number): Uint8Array {
    if (length > SLAB_BYTES) {
      const spare = this.spare.pop();
      return spare && spare.byteLength >= length
        ? new Uint8Array(spare, 0, length)
        : plain(Buffer.allocUnsafeSlow(length));
    }
    if (length > SLAB_BYTES / 8 || this.size <= SLAB_BYTES) return new Uint8Array(length);
    if (this.slabUsed + length > this.slab.byteLength) {
      this.slab = new ArrayBuffer(SLAB_BYTES);
      this.slabUsed = 0;
    }
    this.slabUsed += length;
    return new Uint8Array(this.slab, this.slabUsed - length, length);
  }

  private open(): number {
    const descriptor = fs.openSync(this.absolutePath, 'r');
    const { ino, size, mtimeMs } = fs.fstatSync(descriptor);
    // A file that has only grown is still the one that was opened.
    if (ino !== this.status.ino || size < this.size || (size === this.size && mtimeMs !== this.status.mtimeMs)) {
      fs.closeSync(descriptor);
      throw new SequenceFileError('FILE_CHANGED', 'the file was replaced after it was opened', { file: this.name });
    }
    this.descriptor = descriptor;
    return descriptor;
  }
}

/** The rest may be uninitialized memory, which nobody must reach through `buffer`. */
function filledTo(count: number, bytes: Uint8Array): Uint8Array {
  return count === bytes.length ? bytes : bytes.fill(0, count).subarray(0, count);
}
