import { messageOf, SequenceFileError } from '../errors.js';
import { type ChunkDecompressor, lengthAt } from './framing.js';

/** A stream whose `bytes` are zero until `fill` has been asked for them. */
export interface Piecemeal {
  readonly bytes: Uint8Array;
  fill(start: number, end: number): void;
}

/** Gives nothing for a stream that it cannot take apart, or that is over `limit`. The usual way then says why. */
export type PiecemealDecompressor = (input: Uint8Array, limit: number) => Piecemeal | undefined;

/** For a framed codec whose chunks state their sizes, so that one value costs one chunk and not its whole block. */
export function piecemeal(
  decompress: ChunkDecompressor,
  sizeOf: (chunk: Uint8Array) => number,
  maxRatio: number,
): PiecemealDecompressor {
  return (input, limit) => {
    const pieces = new Set<{ chunk: Uint8Array; start: number; end: number }>();
    let size = 0;
    try {
      for (let at = 0; at < input.length; ) {
        const frameEnd = size + lengthAt(input, at);
        for (at += 4; size < frameEnd; ) {
          const chunkStart = at + 4;
          at = chunkStart + lengthAt(input, at);
          const chunk = input.subarray(chunkStart, at);
          const start = size;
          size += sizeOf(chunk);
          pieces.add({ chunk, start, end: size });
        }
        if (size !== frameEnd || at > input.length || size > Math.min(limit, input.length * maxRatio)) return undefined;
      }
    } catch {
      return undefined;
    }
    const bytes = new Uint8Array(size);
    const fill = (start: number, end: number) => {
      for (const piece of pieces) {
        if (piece.end <= start || piece.start >= end) continue;
        try {
          bytes.set(decompress(piece.chunk, piece.end - piece.start), piece.start);
        } catch (error) {
          throw new SequenceFileError('BAD_COMPRESSED_DATA', `the compressed data is damaged (${messageOf(error)})`);
        }
        pieces.delete(piece);
      }
    };
    return { bytes, fill };
  };
}
