import { ByteWriter } from '../../bytes/byte-writer.js';
import { DEFAULT_LIMITS } from '../../limits.js';
import type { Codec } from '../codec.js';
export async function* decompress(codec: Codec, chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const input = new ByteWriter();
  for await (const chunk of chunks) input.writeBytes(chunk);
  const output = new ByteWriter();
  (await codec.loadDecompressor('auto'))(input.written(), output, DEFAULT_LIMITS.maxDecompressedBytes);
  yield output.written();
}
