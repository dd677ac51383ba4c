import { type Backend, checkSize, type Transform } from './codec.js';
import { WasmLibrary } from './wasm/library.js';
import { binary } from './wasm/zstd-binary.js';

// The build's symbols are minified. Its version is pinned, and its own loader has this table.
const RUNTIME = { memory: 'f', initialize: 'g', malloc: 's', free: 't', resizeHeap: 'e' };
const OUTPUT_FULL = -70;

let loading: ReturnType<typeof instantiate> | undefined;

async function instantiate() {
  const library = await WasmLibrary.load(binary, RUNTIME);
  const {
    i: compressBound,
    j: createCompressor,
    l: compress,
    n: createDecompressor,
    q: decompress,
  } = library.functions;
  return {
    library,
    compressBound,
    compress,
    decompress,
    compressor: createCompressor(),
    decompressor: createDecompressor(),
  };
}

function load() {
  loading ??= instantiate();
  return loading;
}

export async function loadCompressor(_backend: Backend, level = 3): Promise<Transform> {
  const { library, compressBound, compress, compressor } = await load();
  return (input, output) => {
    const room = compressBound(input.length);
    library.run(input, room, output, (source, target) =>
      checked(compress(compressor, target, room, source, input.length, 0, 0, level)),
    );
  };
}

export async function loadDecompressor(): Promise<Transform> {
  const { library, decompress, decompressor } = await load();
  return (input, output, limit) => {
    if (input.length === 0) throw new Error('the frame is missing');
    // Hadoop's frames carry no size, so the room grows until it is enough.
    for (let room = input.length + 2 ** 21, size = OUTPUT_FULL; size === OUTPUT_FULL; room *= 8) {
      const allowed = Math.min(room, limit);
      library.run(input, allowed, output, (source, target) => {
        size = decompress(decompressor, target, allowed, source, input.length, 0, 0);
        return size === OUTPUT_FULL ? 0 : checked(size);
      });
      if (size === OUTPUT_FULL) checkSize(allowed + 1, limit);
    }
  };
}

function checked(result: number): number {
  if (result < 0) throw new Error(`libzstd error ${-result}`);
  return result;
}
