import * as pako from 'pako';
import type { ZlibMode, ZlibStream } from './zlib.js';

export function pakoStream({ gzip, deflate }: ZlibMode): ZlibStream {
  const state = new pako.ZStream();
  const windowBits = gzip ? 31 : 15;
  if (deflate) {
    // Classic zlib's hash, and a gzip header of zeros, give the bytes that Hadoop writes.
    pako.zlibDeflateInit2(state, deflate.level ?? 6, 8, windowBits, 8, pako.Z_DEFAULT_STRATEGY, true);
    if (gzip) pako.zlibDeflateSetHeader(state, new pako.GZheader());
  } else {
    pako.zlibInflateInit2(state, windowBits);
  }
  const run = deflate ? pako.zlibDeflate : pako.zlibInflate;
  const reset = deflate ? pako.zlibDeflateReset : pako.zlibInflateReset;
  return {
    inputLeft: 0,
    outputLeft: 0,
    finish(input, inputStart, output, outputStart, room) {
      state.input = input;
      state.next_in = inputStart;
      state.avail_in = input.length - inputStart;
      state.output = output as Uint8Array<ArrayBuffer>;
      state.next_out = outputStart;
      state.avail_out = room;
      const status = run(state, pako.Z_FINISH);
      this.inputLeft = state.avail_in;
      this.outputLeft = state.avail_out;
      if (status === pako.Z_STREAM_END) return true;
      if (state.avail_out === 0 && (status === pako.Z_OK || status === pako.Z_BUF_ERROR)) return false;
      throw new Error(state.msg || 'unexpected end of file');
    },
    reset: () => void reset(state),
  };
}
