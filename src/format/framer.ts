import { NO_BYTES } from '../bytes/arrays.js';
import { ByteWriter } from '../bytes/byte-writer.js';
import { BufferPool } from '../bytes/pool.js';
import { SYNC_ESCAPE } from './header.js';
import { RECORD_PREFIX } from './parser.js';

/** The size at which records are handed to the sink. */
export const CHUNK_BYTES = 512 * 1024;
// Room for the record that crosses that size.
const SLACK = 16 * 1024;
const MAX_EXPECTED_BYTES = 4 * 2 ** 20;

/** The end of a file that is being continued. */
export interface Tail {
  readonly size: number;
  readonly endsWithMarker: boolean;
}

/** Lays out markers, records and blocks in file order, by the rules of Hadoop's writer. */
export class Framer {
  readonly output = new ByteWriter(2048);
  readonly pool = new BufferPool();
  private taken = 0;
  /** The offset after the latest marker. Hadoop starts it at 0, not at the end of the header. */
  private lastSync = 0;

  /** `start` is the header of a new file, or the tail of an existing one. */
  constructor(
    start: Uint8Array | Tail,
    private readonly syncHash: Uint8Array,
    private readonly syncInterval: number,
  ) {
    if ('size' in start) {
      this.taken = start.size;
      // Hadoop begins an append with a marker. Ours waits for a record, or Hadoop's next append would double it.
      this.lastSync = start.endsWithMarker ? start.size : -Infinity;
    } else {
      this.output.writeBytes(start);
    }
  }

  /** The file offset of the next byte. */
  get position(): number {
    return this.taken + this.output.length;
  }

  /** Writes a marker, unless one was just written: Hadoop reads two in a row as the end of the file. */
  sync(): void {
    if (this.position === this.lastSync) return;
    this.output.writeInt(SYNC_ESCAPE);
    this.output.writeBytes(this.syncHash);
    this.lastSync = this.position;
  }

  /** Writes a marker if one is due and makes room for the lengths. The key and the value follow in `output`. */
  beginRecord(): number {
    if (this.position >= this.lastSync + this.syncInterval) this.sync();
    return this.output.advance(RECORD_PREFIX) + RECORD_PREFIX;
  }

  endRecord(keyStart: number, keyEnd: number): void {
    const { view, length } = this.output;
    view.setInt32(keyStart - 8, length - keyStart);
    view.setInt32(keyStart - 4, keyEnd - keyStart);
  }

  /** A state to return to if what follows fails. */
  get syncState(): number {
    return this.lastSync;
  }

  rewind(length: number, syncState: number): void {
    this.output.length = length;
    this.lastSync = syncState;
  }

  /** Lays out a block and hands it over. Its last buffer, if that is large, is passed on without a copy. */
  block(count: number, buffers: readonly Uint8Array[]): Uint8Array[] {
    const { output } = this;
    const last = buffers[buffers.length - 1];
    const values = last.length > SLACK ? last : NO_BYTES;
    output.reserve(buffers.reduce((size, buffer) => size + buffer.length, 64) - values.length);
    this.sync();
    output.writeVInt(count);
    for (const buffer of buffers) {
      output.writeVInt(buffer.length);
      if (buffer !== values) output.writeBytes(buffer);
    }
    this.taken += values.length;
    return [this.take(), values];
  }

  /** Hands over the bytes laid out so far. `more` says that about as many will follow. */
  take(more = false): Uint8Array {
    const { length } = this.output;
    this.taken += length;
    return this.output.take(more ? this.pool.lend(Math.min(length, MAX_EXPECTED_BYTES) + SLACK) : undefined);
  }
}
