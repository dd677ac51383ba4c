import zlib from 'node:zlib';
import { concat } from '../../bytes/arrays.js';
import type { Lookahead } from '../streams/lookahead.js';
import type { StreamCompressor } from './streams.js';

const chunkSize = 128 * 1024;
// Deflate expands at most about a thousandfold, so this bounds what one step gives.
const PIECE_BYTES = 32 * 1024;

export function deflater(gzip: boolean, level: number | undefined): StreamCompressor {
  return inSteps((gzip ? zlib.createGzip : zlib.createDeflate)({ level, chunkSize }));
}

/** Node stops silently where a zlib stream ends, so whatever it leaves over begins another. */
export async function* inflate(gzip: boolean, input: Lookahead): AsyncGenerator<Uint8Array> {
  while (await input.has(1)) {
    const stream = (gzip ? zlib.createGunzip : zlib.createInflate)({ chunkSize });
    const steps = inSteps(stream);
    try {
      for (let isOpen = true; isOpen && (await input.has(1)); ) {
        const piece = input.bytes.subarray(0, PIECE_BYTES);
        const before = stream.bytesWritten;
        yield await steps.write(piece);
        isOpen = input.take(stream.bytesWritten - before).length === piece.length;
      }
      yield await steps.end();
    } finally {
      stream.destroy();
    }
  }
}

/** Runs a zlib stream a call at a time. */
function inSteps(stream: zlib.Gzip): StreamCompressor {
  const ready: Uint8Array[] = [];
  let fail: (error: Error) => void;
  stream.on('data', (bytes) => ready.push(bytes)).on('error', (error) => fail(error));
  const step = (start: (done: (error?: Error | null) => void) => void) =>
    new Promise<Uint8Array>((resolve, reject) => {
      fail = reject;
      start((error) => (error ? reject(error) : resolve(concat(ready.splice(0)))));
    });
  return {
    write: (bytes) => step((done) => stream.write(bytes, done)),
    end: () => step((done) => (stream.readableEnded ? done() : stream.on('end', done).end())),
  };
}
