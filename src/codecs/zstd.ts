import { type Backend, checkSize, type Transform } from './codec.js';
import { WasmLibrary } from './wasm/library.js';
import { binary } from './wasm/zstd-binary.js';

// The build's symbols are minified. Its version is pinned, and its own loader has this table.
const RUNTIME = { memory: 'f', initialize: 'g', malloc: 's', free: 't', resizeHeap: 'e' };
const OUTPUT_FULL = -70;
const MAX_BLOCK_SIZE = 128 * 1024;
const SKIPPABLE_MAGIC = 0x184d2a50;
const RLE_BLOCK = 1;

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
    const most = largestContent(input);
    // Hadoop's frames carry no size, so the room grows until it is enough.
    for (let room = input.length + 2 ** 21, size = OUTPUT_FULL; size === OUTPUT_FULL; room *= 8) {
      const allowed = Math.min(room, limit, most);
      library.run(input, allowed, output, (source, target) => {
        size = decompress(decompressor, target, allowed, source, input.length, 0, 0);
        return size === OUTPUT_FULL ? 0 : checked(size);
      });
      if (size === OUTPUT_FULL && allowed === most) throw new Error('a frame claims more than its blocks can hold');
      if (size === OUTPUT_FULL) checkSize(allowed + 1, limit);
    }
  };
}

/** A bound from the number of blocks (RFC 8878). libzstd reports some damage as a lack of room, however much it has. */
function largestContent(input: Uint8Array): number {
  const word = (at: number) => (input[at] | (input[at + 1] << 8) | (input[at + 2] << 16) | (input[at + 3] << 24)) >>> 0;
  let blocks = 0;
  for (let at = 0; at < input.length; ) {
    if ((word(at) & ~0xf) === SKIPPABLE_MAGIC) {
      at += 8 + word(at + 4);
      continue;
    }
    const descriptor = input[at + 4];
    const singleSegment = (descriptor >> 5) & 1;
    const contentSizeBytes = descriptor >> 6 ? 1 << (descriptor >> 6) : singleSegment;
    const dictionaryBytes = (1 << (descriptor & 3)) >> 1;
    at += 6 - singleSegment + dictionaryBytes + contentSizeBytes;
    for (let isLast = false; !isLast && at < input.length; blocks++) {
      const header = word(at) & 0xffffff;
      isLast = (header & 1) === 1;
      at += 3 + (((header >> 1) & 3) === RLE_BLOCK ? 1 : header >> 3);
    }
    const hasChecksum = (descriptor & 4) !== 0;
    if (hasChecksum) at += 4;
  }
  return Math.max(blocks, 1) * MAX_BLOCK_SIZE;
}

function checked(result: number): number {
  if (result < 0) throw new Error(`libzstd error ${-result}`);
  return result;
}
