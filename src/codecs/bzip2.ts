import { concat, indexOfBytes, matchesAt } from '../bytes/arrays.js';
import { type Backend, checkSize, type Transform } from './codec.js';
import { binary } from './wasm/bzip2-binary.js';
import { WasmLibrary } from './wasm/library.js';

const MAGIC = Uint8Array.of(0x42, 0x5a, 0x68);
export const BLOCK_MAGIC = [0x31, 0x41, 0x59, 0x26, 0x53, 0x59];
export const END_MAGIC = [0x17, 0x72, 0x45, 0x38, 0x50, 0x90];
const OUTPUT_FULL = -8;
const FAILURES: Record<number, string> = { '-4': 'a check failed', '-5': 'no bzip2 header', '-7': 'it is cut short' };

let loading: Promise<{ library: WasmLibrary; sizeCell: number }> | undefined;

/** Returns a function that runs one of libbz2's buffer-to-buffer calls, and says whether the result fitted `room`. */
async function load(name: string, ...settings: number[]) {
  loading ??= WasmLibrary.load(binary, {
    memory: 'memory',
    initialize: '__wasm_call_ctors',
    malloc: 'malloc',
    free: 'free',
    resizeHeap: 'emscripten_resize_heap',
    memcpy: 'emscripten_memcpy_big',
  }).then((library) => ({ library, sizeCell: library.allocate(4) }));
  const { library, sizeCell } = await loading;
  const size = () => new Uint32Array(library.memory.buffer, sizeCell, 1);
  return (...[input, output, room]: Parameters<Transform>): boolean => {
    let status = 0;
    library.run(input, room, output, (source, target) => {
      size()[0] = room;
      status = library.functions[name](target, sizeCell, source, input.length, ...settings);
      return status === 0 ? size()[0] : 0;
    });
    if (status !== 0 && status !== OUTPUT_FULL) throw new Error(FAILURES[status] ?? `libbz2 status ${status}`);
    return status === 0;
  };
}

export async function loadCompressor(_backend: Backend, level = 9): Promise<Transform> {
  const compress = await load('BZ2_bzBuffToBuffCompress', level, 0, 0);
  return (input, output) => {
    if (!compress(input, output, Math.ceil(input.length * 1.01) + 600)) throw new Error("libbz2's bound did not hold");
  };
}

export async function loadDecompressor(): Promise<Transform> {
  const decompress = await load('BZ2_bzBuffToBuffDecompress', 0, 0);
  return (given, output, limit) => {
    // Hadoop's reader takes the leading "BZ" as optional.
    const input = given[0] === MAGIC[2] ? concat([MAGIC.subarray(0, 2), given]) : given;
    const outputStart = output.length;
    let start = 0;
    do {
      const end = nextStream(input, start + 1);
      const allowed = limit + 1 - (output.length - outputStart);
      // The size is not stored, so the room grows until it is enough.
      let room = Math.min(Math.min(4 * (end - start), end - start + 2 ** 26) + 2 ** 21, allowed);
      while (!decompress(input.subarray(start, end), output, room)) {
        checkSize(output.length - outputStart + room, limit);
        room = Math.min(8 * room, allowed);
      }
      checkSize(output.length - outputStart, limit);
      start = end;
    } while (start < input.length);
  };
}

/** libbz2 stops silently after one stream, so joined ones are told apart by their ten-byte signature. */
function nextStream(input: Uint8Array, from: number): number {
  for (let at = indexOfBytes(input, MAGIC, from); at >= 0; at = indexOfBytes(input, MAGIC, at + 1)) {
    if (matchesAt(input, at + 4, BLOCK_MAGIC) || matchesAt(input, at + 4, END_MAGIC)) return at;
  }
  return input.length;
}
