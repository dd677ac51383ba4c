import { SequenceFileError } from '../../errors.js';
import { type ChunkDecompressor, lengthAt } from '../framing.js';
import type { Lookahead } from './lookahead.js';

// Hadoop's chunks are 256 KiB unless it was configured otherwise.
const MAX_CHUNK_BYTES = 64 * 2 ** 20;
// What other tools write under the same suffixes, by their first four bytes.
const OTHER_FORMATS = new Map([
  [0x04224d18, 'the LZ4 frame format'],
  [0xff060000, "Snappy's framing format"],
  [0x82534e41, "snappy-java's stream format"],
]);

/** Reads Hadoop's block framing a chunk at a time. An empty frame does not end it, so joined files are read whole. */
export async function* decompressFramed(codec: string, input: Lookahead): AsyncGenerator<Uint8Array> {
  const decompress = await loadChunkDecompressor(codec);
  const readLength = async () => {
    await input.require(4);
    return lengthAt(input.take(4), 0);
  };
  await input.require(4);
  const other = OTHER_FORMATS.get(lengthAt(input.bytes, 0));
  if (other) throw new SequenceFileError('UNKNOWN_CODEC', `it is in ${other}, not in Hadoop's; decompress it first`);
  while (await input.has(1)) {
    for (let left = await readLength(); left > 0; ) {
      const length = await readLength();
      if (length > MAX_CHUNK_BYTES) throw new Error(`a chunk claims ${length} bytes`);
      await input.require(length);
      const bytes = decompress(input.take(length), Math.min(left, MAX_CHUNK_BYTES));
      left -= bytes.length;
      yield bytes;
    }
  }
}

async function loadChunkDecompressor(codec: string): Promise<ChunkDecompressor> {
  if (codec === 'snappy') return (await import('../snappy.js')).chunkDecompressor();
  if (codec === 'lz4') return (await import('../lz4.js')).loadChunkDecompressor('auto');
  return (await import('../lzo.js')).decompressChunk;
}
