import { ByteWriter } from '../bytes/byte-writer.js';

/** A range of a spill file. Plain data, so that it can go to another thread. */
export interface Extent {
  readonly file: string;
  readonly offset: number;
  readonly length: number;
}

/** Scratch space. It is synchronous, so that a plain loop can emit or consume more than memory holds. */
export interface SpillStore {
  /** Appends a copy of `bytes`. Consecutive calls give adjacent extents. */
  write(bytes: Uint8Array): Extent;
  /** Reads into new memory. */
  read(extent: Extent): Uint8Array;
}

export function memoryStore(): SpillStore {
  const output = new ByteWriter();
  return {
    write(bytes) {
      output.writeBytes(bytes);
      return { file: '', offset: output.length - bytes.length, length: bytes.length };
    },
    read: ({ offset, length }) => output.bytes.slice(offset, offset + length),
  };
}
