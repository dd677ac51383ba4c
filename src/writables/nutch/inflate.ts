import { Inflate } from 'pako';
import { ByteWriter } from '../../bytes/byte-writer.js';
import { SequenceFileError } from '../../errors.js';
import { limitExceeded } from '../../limits.js';

/** Decompresses one zlib or gzip stream. */
export function inflateField(compressed: Uint8Array, limit: number): Uint8Array {
  const output = new ByteWriter();
  const stream = new Inflate({ chunkSize: 4096 });
  stream.onData = (chunk) => {
    if (output.length + chunk.length > limit) {
      throw limitExceeded('the size of a compressed Nutch field', 'maxDecompressedBytes', limit);
    }
    output.writeBytes(chunk);
  };
  stream.push(compressed, true);
  if (stream.ended && !stream.err) return output.written();
  throw new SequenceFileError('BAD_RECORD', `a compressed Nutch field is damaged: ${stream.msg || 'it ends early'}`);
}
