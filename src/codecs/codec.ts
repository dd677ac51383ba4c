import type { ByteWriter } from '../bytes/byte-writer.js';
import { limitExceeded } from '../limits.js';

export const BACKENDS = ['auto', 'portable'] as const;

/** `auto` uses native code where Node has a faster one. `portable` uses what browsers use, which writes Hadoop's exact zlib and gzip bytes. */
export type Backend = (typeof BACKENDS)[number];

/** Appends one complete stream, compressed or decompressed, to `output`. A decompressor refuses to add more than `limit` bytes. */
export type Transform = (input: Uint8Array, output: ByteWriter, limit: number) => void;

/** A compression codec. Its code loads when it is first used. */
export interface Codec {
  readonly name: string;
  /** The Java class that a file's header names. */
  readonly className: string;
  /** The suffix that Hadoop gives text files compressed with it. */
  readonly extension?: string;
  /** The lowest and the highest compression level, if it has levels. */
  readonly levels?: readonly [number, number];
  loadDecompressor(backend: Backend): Promise<Transform>;
  loadCompressor?(backend: Backend, level: number | undefined): Promise<Transform>;
}

/** What `defineCodec` takes. Each function handles one complete stream. */
export interface CodecDefinition {
  className: string;
  name?: string;
  levels?: readonly [number, number];
  /** Should give up once the result passes `limit` bytes. */
  decompress(bytes: Uint8Array, limit: number): Uint8Array;
  /** Leave it out for a codec that only reads. */
  compress?(bytes: Uint8Array, level: number | undefined): Uint8Array;
}

/** Makes a codec of your own, for the writer's `codec` and the reader's `codecs`. */
export function defineCodec({ className, name = className, levels, compress, decompress }: CodecDefinition): Codec {
  return {
    name,
    className,
    levels,
    loadDecompressor: async () => (input, output, limit) => {
      const bytes = decompress(input, limit);
      checkSize(bytes.length, limit);
      output.writeBytes(bytes);
    },
    loadCompressor: compress && (async (_, level) => (input, output) => output.writeBytes(compress(input, level))),
  };
}

export function checkSize(size: number, limit: number): void {
  if (size > limit) throw limitExceeded('the decompressed size', 'maxDecompressedBytes', limit);
}
