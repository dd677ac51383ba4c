import { createRequire } from 'node:module';
import { ByteWriter } from '../../bytes/byte-writer.js';
import type { ChunkCompressor, ChunkDecompressor } from '../framing.js';
import type { ZlibMode, ZlibStream } from '../zlib.js';

// Within 3% of Hadoop's size, at half again the speed of level 6.
const DEFAULT_ZLIB_LEVEL = 4;
const USUAL_CHUNK_BYTES = 256 * 1024;

/** What Node's zlib streams hold. The public API can't reuse a state synchronously, which short values need. */
interface ZlibInternals {
  _writeState?: Uint32Array;
  _handle?: {
    onerror(message: string): void;
    writeSync?(flush: number, input: Uint8Array, ...rest: [number, number, Uint8Array, number, number]): void;
    reset(): void;
  };
}

export async function nativeZlib({ gzip, deflate }: ZlibMode): Promise<ZlibStream | undefined> {
  const { default: zlib } = await import('node:zlib');
  const compressing = gzip ? zlib.createGzip : zlib.createDeflate;
  const decompressing = gzip ? zlib.createGunzip : zlib.createInflate;
  const owner = deflate ? compressing({ level: deflate.level ?? DEFAULT_ZLIB_LEVEL }) : decompressing();
  const { _handle: handle, _writeState: state } = owner as ZlibInternals;
  if (!handle?.writeSync || !state) return undefined;
  const { Z_FINISH } = zlib.constants;
  let failure: string | undefined;
  handle.onerror = (message) => {
    failure = message;
  };
  const stream: ZlibStream = {
    inputLeft: 0,
    outputLeft: 0,
    finish(input, inputStart, output, outputStart, room) {
      failure = undefined;
      handle.writeSync?.(Z_FINISH, input, inputStart, input.length - inputStart, output, outputStart, room);
      if (failure !== undefined) throw new Error(failure);
      this.outputLeft = state[0];
      this.inputLeft = state[1];
      return this.outputLeft > 0;
    },
    reset: () => handle.reset(),
  };
  return stream;
}

export async function nativeSnappy(): Promise<ChunkCompressor | undefined> {
  const snappy = optional<typeof import('snappy')>('snappy');
  // The library's own buffers are freed only from the event loop, and so take ever new memory.
  return snappy && ((chunk) => snappy.compressSync(chunk, { copyOutputData: true }));
}

export async function nativeLz4(): Promise<{ compress: ChunkCompressor; decompress: ChunkDecompressor } | undefined> {
  const lz4 = optional<typeof import('lz4-napi')>('lz4-napi');
  if (!lz4) return undefined;
  // The library wants the size before each block. Hadoop stores none, but an upper bound will do.
  const prefixed = new ByteWriter();
  const decompressWithin = (size: number) => {
    prefixed.view.setUint32(0, size, true);
    return lz4.uncompressSync(prefixed.written());
  };
  return {
    compress: (chunk) => lz4.compressSync(chunk as Buffer).subarray(4),
    decompress(chunk, maxSize) {
      prefixed.length = 4;
      prefixed.writeBytes(chunk);
      try {
        return decompressWithin(Math.min(maxSize, USUAL_CHUNK_BYTES));
      } catch {
        return decompressWithin(maxSize);
      }
    },
  };
}

/** An optional dependency, which is absent on some platforms and after `--omit=optional`. */
function optional<T>(name: string): T | undefined {
  try {
    return createRequire(import.meta.url)(name);
  } catch {
    return undefined;
  }
}
