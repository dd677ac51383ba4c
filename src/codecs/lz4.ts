import { nativeLz4 } from '#native-codecs';
import type { Backend, Transform } from './codec.js';
import { type ChunkDecompressor, framedCompressor, framedDecompressor } from './framing.js';
import { onlyLiterals, writeLiterals } from './lz4-literals.js';

// Below 64 KiB the native encoder uses 16-bit positions, which is a third faster at the same size.
const CHUNK_SIZE = 65_000;
const MAX_RATIO = 256;

async function load(backend: Backend) {
  return (backend === 'auto' ? await nativeLz4() : undefined) ?? (await import('./lz4js.js')).portableLz4();
}

export async function loadCompressor(backend: Backend): Promise<Transform> {
  return framedCompressor((await load(backend)).compress, writeLiterals, CHUNK_SIZE);
}

export async function loadChunkDecompressor(backend: Backend): Promise<ChunkDecompressor> {
  const { decompress } = await load(backend);
  return (chunk, maxSize) => {
    const literals = onlyLiterals(chunk);
    return literals && literals.length <= maxSize ? literals : decompress(chunk, maxSize);
  };
}

export async function loadDecompressor(backend: Backend): Promise<Transform> {
  return framedDecompressor(await loadChunkDecompressor(backend), MAX_RATIO);
}
