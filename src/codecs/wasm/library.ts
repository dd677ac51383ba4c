import { fromBase64 } from '#utf8';
import type { ByteWriter } from '../../bytes/byte-writer.js';
import { SequenceFileError } from '../../errors.js';

const PAGE = 65_536;

type CFunction = (...parameters: number[]) => number;

/** What one Emscripten build calls its runtime's parts. */
export interface RuntimeNames {
  memory: string;
  initialize?: string;
  malloc: string;
  free: string;
  resizeHeap?: string;
  memcpy?: string;
}

/** A C library that works from buffer to buffer, compiled with Emscripten. */
export class WasmLibrary {
  private constructor(
    readonly functions: Record<string, CFunction>,
    readonly memory: WebAssembly.Memory,
    private readonly names: RuntimeNames,
  ) {}

  static async load(binary: string, names: RuntimeNames): Promise<WasmLibrary> {
    const module = await WebAssembly.compile(fromBase64(binary));
    const supplied: Record<string, CFunction> = {
      emscripten_notify_memory_growth: () => 0,
      [names.resizeHeap ?? '']: (size) => {
        memory.grow(Math.ceil(((size >>> 0) - memory.buffer.byteLength) / PAGE));
        return 1;
      },
      [names.memcpy ?? '']: (to, from, count) => {
        new Uint8Array(memory.buffer).copyWithin(to, from, from + count);
        return to;
      },
    };
    const abort = () => {
      throw new Error('the library aborted');
    };
    const imports: Record<string, Record<string, CFunction>> = {};
    for (const { module: from, name } of WebAssembly.Module.imports(module)) {
      imports[from] = { ...imports[from], [name]: supplied[name] ?? abort };
    }
    const { exports } = await WebAssembly.instantiate(module, imports);
    const memory = exports[names.memory] as WebAssembly.Memory;
    const functions = exports as Record<string, CFunction>;
    if (names.initialize) functions[names.initialize]();
    return new WasmLibrary(functions, memory, names);
  }

  allocate(size: number): number {
    const address = size < 2 ** 31 ? this.functions[this.names.malloc](size) : 0;
    if (address > 0) return address;
    throw new SequenceFileError('LIMIT_EXCEEDED', "the data does not fit the codec's 2 GiB of memory");
  }

  /** Lets `call` fill `room` bytes from `input`, and appends as many as it returns. */
  run(input: Uint8Array, room: number, output: ByteWriter, call: (source: number, target: number) => number): void {
    const source = this.allocate(input.length + room + 1);
    try {
      new Uint8Array(this.memory.buffer).set(input, source);
      const target = source + input.length;
      const count = call(source, target);
      output.writeBytes(new Uint8Array(this.memory.buffer, target, count));
    } finally {
      this.functions[this.names.free](source);
    }
  }
}
