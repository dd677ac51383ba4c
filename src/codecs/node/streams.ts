// Whole compressed files, as text input and output use them, in bounded memory.

import { NO_BYTES } from '../../bytes/arrays.js';
import { ByteWriter } from '../../bytes/byte-writer.js';
import { messageOf, SequenceFileError } from '../../errors.js';
import { MAX_INT } from '../../limits.js';
import { redact } from '../../redact.js';
import { codecs } from '../builtin.js';
import type { Codec, Transform } from '../codec.js';
import { Lookahead } from '../streams/lookahead.js';
import { loadTransform } from '../task.js';

const UNREADABLE_SUFFIX = /\.(lzo|xz|lzma|zip|7z|rar|br|lz|tgz|tbz2|txz|zstd|gzip|bzip2|sz)$/i;
// With what a write adds, this about fills one bzip2 block.
const PIECE_BYTES = 640 * 1024;

/** Compresses one file. Each call gives the next of its bytes, which the caller may keep. */
export interface StreamCompressor {
  /** `bytes` may be overwritten once this has settled. */
  write(bytes: Uint8Array): Promise<Uint8Array>;
  end(): Promise<Uint8Array>;
}

/** The codec that a file's suffix names, if any. Compression that cannot be read is refused. */
export function codecOfFile(file: string): Codec | undefined {
  // A URL's query is no part of its name.
  const name = redact(file).toLowerCase();
  const codec = Object.values(codecs).find(({ extension }) => extension && name.endsWith(extension));
  const suffix = UNREADABLE_SUFFIX.exec(redact(file))?.[0];
  if (suffix === undefined) return codec;
  const readable = [...new Set(Object.values(codecs).map(({ extension }) => extension))].join(', ');
  const reason = `${suffix} files cannot be read; decompress it first, or use one of ${readable}`;
  throw new SequenceFileError('UNKNOWN_CODEC', reason, { file });
}

/** Decompresses a file of one or more streams. A chunk may be overwritten once the next is asked for. */
export async function* decompressStream(codec: Codec, chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  try {
    yield* await decompress(codec, new Lookahead(chunks));
  } catch (cause) {
    if (cause instanceof SequenceFileError && cause.code !== 'BAD_RECORD') throw cause;
    const reason = `the ${codec.name} data is damaged (${messageOf(cause)})`;
    throw new SequenceFileError('BAD_COMPRESSED_DATA', reason, { cause });
  }
}

async function decompress(codec: Codec, input: Lookahead): Promise<AsyncIterable<Uint8Array>> {
  await input.require(1);
  if (isZlib(codec)) return (await import('./zlib-stream.js')).inflate(codec.name === 'gzip', input);
  if (codec.name === 'bzip2') return (await import('../streams/bzip2.js')).decompressBzip2(input);
  if (codec.name === 'zstd') return (await import('../streams/zstd.js')).decompressZstd(input);
  return (await import('../streams/framed.js')).decompressFramed(codec.name, input);
}

function isZlib({ extension }: Codec): boolean {
  return extension === '.gz' || extension === '.deflate';
}

export async function streamCompressor(codec: Codec, level: number | undefined): Promise<StreamCompressor> {
  // One stream, because many readers of zlib stop silently after the first.
  if (isZlib(codec)) return (await import('./zlib-stream.js')).deflater(codec.name === 'gzip', level);
  return joinedStreams(await loadTransform(codec, { direction: 'compress', backend: 'auto', level, limit: MAX_INT }));
}

/** A complete stream for each piece. Hadoop and the standard tools read on from one to the next. */
function joinedStreams(compress: Transform): StreamCompressor {
  const pending = new ByteWriter();
  let started = false;
  const flush = () => {
    const output = new ByteWriter();
    compress(pending.written(), output, MAX_INT);
    pending.length = 0;
    started = true;
    return output.written();
  };
  return {
    async write(bytes) {
      pending.writeBytes(bytes);
      return pending.length >= PIECE_BYTES ? flush() : NO_BYTES;
    },
    // An empty file still needs the codec's empty stream.
    end: async () => (pending.length > 0 || !started ? flush() : NO_BYTES),
  };
}
