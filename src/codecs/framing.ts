// Hadoop's BlockCompressorStream: frames of a total size and chunks, each chunk a length and one raw block.

import type { ByteWriter } from '../bytes/byte-writer.js';
import { checkSize, type Transform } from './codec.js';

/** The result may be overwritten by the next call. */
export type ChunkCompressor = (chunk: Uint8Array) => Uint8Array;

/** Never produces or allocates more than `maxSize` bytes. The result may be overwritten by the next call. */
export type ChunkDecompressor = (chunk: Uint8Array, maxSize: number) => Uint8Array;

// A match would save a few bytes at most, and the call into the library would cost twenty times the copy.
const MAX_UNSEARCHED = 32;

/** Writes a short chunk as a block of literals alone. */
export type LiteralWriter = (output: ByteWriter, chunk: Uint8Array) => void;

/** `chunkSize` must leave room for expansion within the 256 KiB buffer of Hadoop's readers. */
export function framedCompressor(
  compress: ChunkCompressor,
  writeLiterals: LiteralWriter,
  chunkSize: number,
): Transform {
  return (input, output) => {
    if (input.length === 0) output.writeInt(0);
    for (let start = 0; start < input.length; start += chunkSize) {
      const chunk = input.length <= chunkSize ? input : input.subarray(start, start + chunkSize);
      output.writeInt(chunk.length);
      const blockStart = output.advance(4) + 4;
      if (chunk.length <= MAX_UNSEARCHED) writeLiterals(output, chunk);
      else output.writeBytes(compress(chunk));
      output.view.setInt32(blockStart - 4, output.length - blockStart);
    }
  };
}

/** `maxRatio` is the most that the format can expand, which exposes a false size before it is allocated. */
export function framedDecompressor(decompress: ChunkDecompressor, maxRatio: number): Transform {
  return (input, output, limit) => {
    const start = output.length;
    let at = 0;
    do {
      const frameSize = lengthAt(input, at);
      at += 4;
      if (frameSize > (input.length - at) * maxRatio) throw new Error(`a frame claims ${frameSize} bytes`);
      checkSize(output.length - start + frameSize, limit);
      output.reserve(frameSize);
      for (const end = output.length + frameSize; output.length < end; ) {
        const chunkEnd = at + 4 + lengthAt(input, at);
        if (chunkEnd > input.length) throw new Error('a chunk is cut short');
        output.writeBytes(decompress(input.subarray(at + 4, chunkEnd), end - output.length));
        at = chunkEnd;
      }
    } while (at < input.length);
  };
}

export function lengthAt(bytes: Uint8Array, at: number): number {
  if (at + 4 > bytes.length) throw new Error('a frame is cut short');
  return ((bytes[at] << 24) | (bytes[at + 1] << 16) | (bytes[at + 2] << 8) | bytes[at + 3]) >>> 0;
}
