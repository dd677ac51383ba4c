import { Z_BUF_ERROR, Z_FINISH, Z_OK, Z_STREAM_END, type ZStream } from 'pako';
import type { ZlibStream } from '../zlib.js';

export function streamOf(
  state: ZStream,
  run: (state: ZStream, flush: typeof Z_FINISH) => number,
  reset: (state: ZStream) => unknown,
): ZlibStream {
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
      const status = run(state, Z_FINISH);
      this.inputLeft = state.avail_in;
      this.outputLeft = state.avail_out;
      if (status === Z_STREAM_END) return true;
      if (state.avail_out === 0 && (status === Z_OK || status === Z_BUF_ERROR)) return false;
      throw new Error(state.msg || 'unexpected end of file');
    },
    reset: () => void reset(state),
  };
}
