import { SequenceFileError } from '../../errors.js';
import { WasmLibrary } from '../wasm/library.js';
import { binary } from '../wasm/zstd-stream-binary.js';
import { cutShort, type Lookahead } from './lookahead.js';

const BUFFER_BYTES = 128 * 1024;
const WINDOW_TOO_LARGE = -16;
// libzstd's input and output descriptors, one after the other: each is an address, a size and a position.
const DESCRIPTOR_BYTES = 12;
const INPUT_POSITION = 2;
const OUTPUT_POSITION = 5;

let loading: Promise<WasmLibrary> | undefined;

/** Reads frames of any size. Memory grows only with their window, which libzstd bounds at 128 MiB. */
export async function* decompressZstd(input: Lookahead): AsyncGenerator<Uint8Array> {
  loading ??= WasmLibrary.load(binary, { memory: 'memory', malloc: 'malloc', free: 'free' });
  const library = await loading;
  const { functions, memory } = library;
  const source = library.allocate(2 * BUFFER_BYTES + 2 * DESCRIPTOR_BYTES);
  const target = source + BUFFER_BYTES;
  const descriptors = target + BUFFER_BYTES;
  const fields = () => new Uint32Array(memory.buffer, descriptors, 6);
  const context = functions.ZSTD_createDCtx();
  try {
    let status = 0;
    while (await input.has(1)) {
      const piece = input.take(BUFFER_BYTES);
      new Uint8Array(memory.buffer).set(piece, source);
      fields().set([source, piece.length, 0, target, BUFFER_BYTES]);
      do {
        fields()[OUTPUT_POSITION] = 0;
        status = checked(functions.ZSTD_decompressStream(context, descriptors + DESCRIPTOR_BYTES, descriptors));
        yield new Uint8Array(memory.buffer, target, fields()[OUTPUT_POSITION]).slice();
      } while (fields()[INPUT_POSITION] < piece.length || (status > 0 && fields()[OUTPUT_POSITION] === BUFFER_BYTES));
    }
    if (status > 0) throw cutShort();
  } finally {
    functions.ZSTD_freeDCtx(context);
    functions.free(source);
  }
}

function checked(status: number): number {
  if (status === WINDOW_TOO_LARGE) {
    throw new SequenceFileError('LIMIT_EXCEEDED', 'its zstd window is over 128 MiB; decompress it first');
  }
  if (status < 0) throw new Error(`libzstd error ${-status}`);
  return status;
}
