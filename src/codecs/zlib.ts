import { nativeZlib } from '#native-codecs';
import { type Backend, checkSize, type Transform } from './codec.js';

/** A zlib state that is reset between values, since setting one up costs far more than a short value does. */
export interface ZlibStream {
  /** The input bytes and the output room that the last `finish` left. */
  inputLeft: number;
  outputLeft: number;
  /** Works toward the end of the stream, and returns whether it got there before the room ran out. */
  finish(input: Uint8Array, inputStart: number, output: Uint8Array, outputStart: number, room: number): boolean;
  reset(): void;
}

/** What a stream does. With `deflate` it compresses, and otherwise it decompresses. */
export interface ZlibMode {
  gzip: boolean;
  deflate?: { level: number | undefined };
}

export function zlibLoaders(gzip: boolean) {
  return {
    loadDecompressor: (backend: Backend) => load(backend, { gzip }),
    loadCompressor: (backend: Backend, level: number | undefined) => load(backend, { gzip, deflate: { level } }),
  };
}

async function load(backend: Backend, mode: ZlibMode): Promise<Transform> {
  const native = backend === 'auto' ? await nativeZlib(mode) : undefined;
  const stream =
    native ?? (await (mode.deflate ? import('./pako/deflate.js') : import('./pako/inflate.js'))).pakoStream(mode);
  const expansion = mode.deflate ? 1 : 3;
  return (input, output, limit) => {
    const start = output.length;
    let position = 0;
    try {
      for (;;) {
        const allowed = limit + 1 - (output.length - start);
        output.reserve(Math.min(expansion * (input.length - position) + 256, allowed));
        const room = Math.min(output.bytes.length - output.length, allowed);
        const ended = stream.finish(input, position, output.bytes, output.length, room);
        position = input.length - stream.inputLeft;
        output.length += room - stream.outputLeft;
        checkSize(output.length - start, limit);
        if (!ended) continue;
        if (position === input.length) return;
        // Hadoop reads on into a stream that follows.
        stream.reset();
      }
    } finally {
      stream.reset();
    }
  };
}
