// The portable half of `#native-codecs`: outside Node there are none.

import type { ChunkCompressor, ChunkDecompressor } from './framing.js';
import type { ZlibMode, ZlibStream } from './zlib.js';

export async function nativeZlib(_mode: ZlibMode): Promise<ZlibStream | undefined> {
  return undefined;
}

export async function nativeSnappy(): Promise<ChunkCompressor | undefined> {
  return undefined;
}

export async function nativeLz4(): Promise<{ compress: ChunkCompressor; decompress: ChunkDecompressor } | undefined> {
  return undefined;
}
