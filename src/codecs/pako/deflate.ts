import {
  GZheader,
  Z_DEFAULT_STRATEGY,
  ZStream,
  zlibDeflate,
  zlibDeflateInit2,
  zlibDeflateReset,
  zlibDeflateSetHeader,
} from 'pako';
import type { ZlibMode, ZlibStream } from '../zlib.js';
import { streamOf } from './stream.js';

/** Classic zlib's hash, and a gzip header of zeros, give the bytes that Hadoop writes. */
export function pakoStream({ gzip, deflate }: ZlibMode): ZlibStream {
  const state = new ZStream();
  zlibDeflateInit2(state, deflate?.level ?? 6, 8, gzip ? 31 : 15, 8, Z_DEFAULT_STRATEGY, true);
  if (gzip) zlibDeflateSetHeader(state, new GZheader());
  return streamOf(state, zlibDeflate, zlibDeflateReset);
}
