import { ZStream, zlibInflate, zlibInflateInit2, zlibInflateReset } from 'pako';
import type { ZlibMode, ZlibStream } from '../zlib.js';
import { streamOf } from './stream.js';

export function pakoStream({ gzip }: ZlibMode): ZlibStream {
  const state = new ZStream();
  zlibInflateInit2(state, gzip ? 31 : 15);
  return streamOf(state, zlibInflate, zlibInflateReset);
}
