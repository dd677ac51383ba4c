import { fromBase64 } from '#utf8';
import { NO_BYTES } from '../../bytes/arrays.js';
import type { ChunkCompressor } from '../framing.js';
import { binary as decoder } from './snappy-binary.js';
import { binary as encoder } from './snappy-compress-binary.js';

const PAGE = 65_536;
// The library reads and writes in whole words.
const MARGIN = 64;

/** One of hysnappy's two modules. Each has a single function from buffer to buffer, and no allocator. */
class SnappyModule {
  private readonly memory: WebAssembly.Memory;
  private readonly source: number;
  private readonly transform: (source: number, length: number, target: number) => number;
  private heap = NO_BYTES;
  private buffer = NO_BYTES.buffer;

  constructor(binary: string, name: string) {
    const { exports } = new WebAssembly.Instance(new WebAssembly.Module(fromBase64(binary)));
    this.memory = exports.memory as WebAssembly.Memory;
    this.source = (exports.__heap_base as WebAssembly.Global).value;
    this.transform = exports[name] as SnappyModule['transform'];
  }

  /** The result is a view, of `room` bytes unless the function returns another size. */
  run(input: Uint8Array, room: number): Uint8Array {
    const { source } = this;
    const target = source + input.length + MARGIN;
    if (target + room + MARGIN > this.heap.length) this.grow(target + room + MARGIN);
    this.heap.set(input, source);
    const status = this.transform(source, input.length, target);
    if (status < 0) throw new Error('a chunk is not a Snappy block');
    return new Uint8Array(this.buffer, target, status || room);
  }

  private grow(size: number): void {
    const { memory } = this;
    memory.grow(Math.max(Math.ceil((size - memory.buffer.byteLength) / PAGE), 0));
    this.buffer = memory.buffer;
    this.heap = new Uint8Array(this.buffer);
  }
}

export function portableCompressor(): ChunkCompressor {
  const module = new SnappyModule(encoder, 'compress');
  return (chunk) => module.run(chunk, 32 + Math.ceil((7 * chunk.length) / 6));
}

/** The function takes the size that the chunk declares. Its result is overwritten by the next call. */
export function portableDecompressor(): (chunk: Uint8Array, size: number) => Uint8Array {
  const module = new SnappyModule(decoder, 'uncompress');
  return (chunk, size) => module.run(chunk, size);
}
