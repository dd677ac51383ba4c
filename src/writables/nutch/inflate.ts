import { Inflate } from 'pako';
import { ByteWriter } from '../../bytes/byte-writer.js';
import { SequenceFileError } from '../../errors.js';

// Far above any page that the versions which compressed their fields could hold in memory.
const MAX_FIELD_BYTES = 2 ** 26;

/** Decompresses one zlib or gzip stream. */
export function inflateField(compressed: Uint8Array): Uint8Array {
  const output = new ByteWriter();
  const stream = new Inflate({ chunkSize: 4096 });
  stream.onData = (chunk) => {
    if (output.length + chunk.length > MAX_FIELD_BYTES) {
      const reason = `a compressed Nutch field expands to over ${MAX_FIELD_BYTES} bytes; keep it as it is with --format raw`;
      throw new SequenceFileError('LIMIT_EXCEEDED', reason);
    }
    output.writeBytes(chunk);
  };
  stream.push(compressed, true);
  if (stream.ended && !stream.err) return output.written();
  throw new SequenceFileError('BAD_RECORD', `a compressed Nutch field is damaged: ${stream.msg || 'it ends early'}`);
}
