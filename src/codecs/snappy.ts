import { nativeSnappy } from '#native-codecs';
import type { ByteWriter } from '../bytes/byte-writer.js';
import type { Backend, Transform } from './codec.js';
import { type ChunkDecompressor, framedCompressor, framedDecompressor } from './framing.js';
import { cutFrames, type Piecemeal } from './piecemeal.js';
import { portableCompressor, portableDecompressor } from './wasm/snappy.js';

const CHUNK_SIZE = 218_422;
const MAX_RATIO = 22;
// Below this, a call into the native library costs more than it saves.
const MAX_PORTABLE_CHUNK = 2048;

export async function loadCompressor(backend: Backend): Promise<Transform> {
  const native = backend === 'auto' ? await nativeSnappy() : undefined;
  const portable = portableCompressor();
  const compress = (chunk: Uint8Array) => (native && chunk.length > MAX_PORTABLE_CHUNK ? native : portable)(chunk);
  return framedCompressor(compress, writeLiterals, CHUNK_SIZE);
}

/** The native library allocates each result, which costs what it gains, so both back ends use WebAssembly. */
export function chunkDecompressor(): ChunkDecompressor {
  const uncompress = portableDecompressor();
  return (chunk, maxSize) => {
    const size = declaredSize(chunk);
    if (size > maxSize) throw new Error('a chunk is larger than its frame');
    // A short value is mostly one run of literals: its size, a tag, and from 61 bytes a length.
    if (size > 0 && size <= 60 && chunk.length === size + 2 && chunk[1] === (size - 1) << 2) return chunk.subarray(2);
    if (size < 128 && chunk.length === size + 3 && chunk[1] === 60 << 2 && chunk[2] === size - 1)
      return chunk.subarray(3);
    return uncompress(chunk, size);
  };
}

export async function loadDecompressor(): Promise<Transform> {
  return framedDecompressor(chunkDecompressor(), MAX_RATIO);
}

export function piecemeal(): Piecemeal {
  return {
    cut: (input, limit) => cutFrames(input, Math.min(limit, input.length * MAX_RATIO), declaredSize),
    decompress: chunkDecompressor(),
  };
}

function writeLiterals(output: ByteWriter, chunk: Uint8Array): void {
  output.put(chunk.length);
  output.put((chunk.length - 1) << 2);
  output.writeBytes(chunk);
}

function declaredSize(chunk: Uint8Array): number {
  let size = 0;
  for (let i = 0; i < Math.min(chunk.length, 5); i++) {
    size += (chunk[i] & 0x7f) * (1 << (7 * i));
    if (chunk[i] < 0x80) return size;
  }
  throw new Error('a chunk has no valid size');
}
