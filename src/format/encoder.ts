import type { ByteWriter } from '../bytes/byte-writer.js';
import { locate, SequenceFileError } from '../errors.js';
import { type Limits, limitExceeded } from '../limits.js';
import type { Writable } from '../writables/writable.js';
import { CHUNK_BYTES, type Framer } from './framer.js';
import type { Compression } from './header.js';

/** The part of a Writable that encoding needs. */
export type Serializer<In> = Pick<Writable<unknown, In>, 'className' | 'write'>;

/** Resolves when its compression is done, to a function that gives its bytes. Call those in the order of the chunks. */
export type Chunk = Promise<() => Uint8Array[]>;

export interface EncoderOptions {
  compression: Compression;
  blockSize: number;
  limits: Limits;
  /** Whether both classes can be empty. If not, a reader would take an empty record for damage. */
  allowEmpty(): boolean;
}

/** Turns records into chunks of a file. It does no I/O. */
export abstract class Encoder {
  /** Whether `cut` is due. */
  isFull = false;
  protected readonly maxBytes: number;
  private emptyAllowed = false;

  constructor(
    protected readonly framer: Framer,
    protected readonly options: EncoderOptions,
  ) {
    const { maxRecordBytes, maxDecompressedBytes } = options.limits;
    this.maxBytes = options.compression === 'none' ? maxRecordBytes : Math.min(maxRecordBytes, maxDecompressedBytes);
  }

  /** The size of what `cut` would take, before compression. */
  abstract get pendingBytes(): number;

  /** Adds a record, or throws and adds nothing. */
  abstract append<K, V>(keyType: Serializer<K>, key: K, valueType: Serializer<V>, value: V): void;

  /** Lets a split begin at the next record. */
  abstract sync(): void;

  /** Reports what Hadoop's `getLength` would give now, as soon as that is known. */
  abstract mark(report: (position: number) => void): void;

  /** Ends the current chunk. `more` says that others will follow. */
  abstract cut(more: boolean): Chunk;

  /** Takes back a chunk's bytes, which the sink has finished with. */
  recycle(bytes: Uint8Array): void {
    this.framer.pool.recycle(bytes);
  }

  /** Compression can enlarge what was just within the limit, and a reader would refuse the result. */
  protected checkStored(what: string, size: number): void {
    const { maxRecordBytes } = this.options.limits;
    if (size > maxRecordBytes) throw limitExceeded(`${what} of ${size} stored bytes`, 'maxRecordBytes', maxRecordBytes);
  }

  protected checkSize(size: number): void {
    if (size > this.maxBytes || size === 0) this.checkOddSize(size);
  }

  // The engine inlines only so much code into a loop, so what is rare stands apart.
  private checkOddSize(size: number): void {
    if (size > this.maxBytes) {
      const name = size > this.options.limits.maxRecordBytes ? 'maxRecordBytes' : 'maxDecompressedBytes';
      throw limitExceeded(`a record of ${size} bytes`, name, this.maxBytes);
    }
    if (this.emptyAllowed) return;
    this.emptyAllowed = this.options.compression !== 'none' || this.options.allowEmpty();
    if (!this.emptyAllowed) {
      throw new SequenceFileError('INVALID_VALUE', 'the key and the value are both empty, which would read as damage');
    }
  }
}

export function writeKey<K>(type: Serializer<K>, output: ByteWriter, key: K): void {
  try {
    type.write(output, key);
  } catch (error) {
    throw refused(error, 'key', type);
  }
}

// The twin of writeKey on purpose: the engine inlines `write` only where a call site sees few types.
export function writeValue<V>(type: Serializer<V>, output: ByteWriter, value: V): void {
  try {
    type.write(output, value);
  } catch (error) {
    throw refused(error, 'value', type);
  }
}

function refused(error: unknown, side: string, type: Serializer<unknown>): SequenceFileError {
  return locate(error, 'INVALID_VALUE', { subject: `cannot write the ${side} as ${type.className}` });
}

/** NONE: records are serialized straight into their place in the file. */
export class PlainEncoder extends Encoder {
  get pendingBytes(): number {
    return this.framer.output.length;
  }

  append<K, V>(keyType: Serializer<K>, key: K, valueType: Serializer<V>, value: V): void {
    const { framer } = this;
    const { output, syncState } = framer;
    const before = output.length;
    try {
      const keyStart = framer.beginRecord();
      writeKey(keyType, output, key);
      const keyEnd = output.length;
      writeValue(valueType, output, value);
      this.checkSize(output.length - keyStart);
      framer.endRecord(keyStart, keyEnd);
    } catch (error) {
      framer.rewind(before, syncState);
      throw error;
    }
    this.isFull = output.length >= CHUNK_BYTES;
  }

  sync(): void {
    this.framer.sync();
  }

  mark(report: (position: number) => void): void {
    report(this.framer.position);
  }

  cut(more: boolean): Chunk {
    const bytes = this.framer.take(more);
    this.isFull = false;
    return Promise.resolve(() => [bytes]);
  }
}
