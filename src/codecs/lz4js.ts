import lz4js from 'lz4js';
import { ByteWriter } from '../bytes/byte-writer.js';
import type { ChunkCompressor, ChunkDecompressor } from './framing.js';
import { writeLiterals } from './lz4-literals.js';

// The format wants the last match to start 12 bytes before the end, and Hadoop checks that. lz4js does not keep it.
const LITERAL_TAIL = 12;

export function portableLz4(): { compress: ChunkCompressor; decompress: ChunkDecompressor } {
  const hashTable = new Uint32Array(1 << 16);
  const output = new ByteWriter();
  return {
    compress(chunk) {
      output.length = 0;
      output.reserve(lz4js.compressBound(chunk.length));
      const matchable = Math.max(chunk.length - LITERAL_TAIL, 0);
      // It returns 0 where it found no match, and Hadoop has no stored block: that is literals alone.
      const length = lz4js.compressBlock(chunk, output.bytes, 0, matchable, hashTable.fill(0));
      const last = length === 0 ? { start: 0, sizeBefore: 0 } : lastSequence(output.bytes.subarray(0, length));
      output.length = last.start;
      writeLiterals(output, chunk.subarray(last.sizeBefore));
      return output.written();
    },
    decompress(chunk, maxSize) {
      const { sizeBefore, literals } = lastSequence(chunk);
      if (sizeBefore + literals > maxSize) throw new Error('a chunk is larger than its frame');
      output.length = 0;
      output.advance(sizeBefore + literals);
      lz4js.decompressBlock(chunk, output.bytes, 0, chunk.length, 0);
      return output.written();
    },
  };
}

/** Walks a block to its closing literals, making the bounds checks that lz4js leaves out. */
function lastSequence(block: Uint8Array): { start: number; sizeBefore: number; literals: number } {
  let at = 0;
  const extended = (nibble: number) => {
    let length = nibble;
    for (let more = nibble === 15; more; more = block[at++] === 255) length += block[at] ?? 0;
    return length;
  };
  for (let size = 0; at < block.length; ) {
    const start = at;
    const token = block[at++];
    const literals = extended(token >> 4);
    at += literals;
    if (at === block.length) return { start, sizeBefore: size, literals };
    const distance = block[at++] | (block[at++] << 8);
    if (distance === 0 || distance > size + literals) break;
    size += literals + extended(token & 15) + 4;
  }
  throw new Error('a chunk is not an LZ4 block');
}
