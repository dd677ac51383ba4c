import { type ChunkDecompressor, lengthAt } from './framing.js';

/** One chunk of a stream: where it is stored, and which of the decompressed bytes it holds. */
export interface Piece {
  readonly storedStart: number;
  readonly storedEnd: number;
  readonly start: number;
  readonly end: number;
}

/** A framed codec whose chunks state their sizes, so that one value costs one chunk and not its whole block. */
export interface Piecemeal {
  /** Gives nothing for a stream that it cannot take apart, or that is over `limit`. The usual way then says why. */
  cut(input: Uint8Array, limit: number): Piece[] | undefined;
  decompress: ChunkDecompressor;
}

export function cutFrames(
  input: Uint8Array,
  limit: number,
  sizeOf: (chunk: Uint8Array) => number,
): Piece[] | undefined {
  const pieces: Piece[] = [];
  let size = 0;
  try {
    for (let at = 0; at < input.length; ) {
      const frameEnd = size + lengthAt(input, at);
      for (at += 4; size < frameEnd; ) {
        const storedStart = at + 4;
        at = storedStart + lengthAt(input, at);
        const start = size;
        size += sizeOf(input.subarray(storedStart, at));
        pieces.push({ storedStart, storedEnd: at, start, end: size });
      }
      if (size !== frameEnd || at > input.length || size > limit) return undefined;
    }
  } catch {
    return undefined;
  }
  return pieces;
}
