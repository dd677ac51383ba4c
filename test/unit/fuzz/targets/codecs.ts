import { deepEqual, ok } from 'node:assert/strict';
import { ByteWriter, type Codec, codecs, type Transform } from '../../../../dist/index.js';
import { randomBytes, seededRandom } from '../../../../dist/writables/random.js';
import { pick } from '../mutate.js';
import { isAccident, LIMITS, type Target } from '../target.js';

const PROSE = Buffer.from(Array.from({ length: 90 }, (_, i) => `row ${i % 13} of ${i * i};`).join(''));
const PLAIN = [Buffer.alloc(0), PROSE.subarray(0, 30), PROSE, Buffer.alloc(3000), randomBytes(200, seededRandom(1))];
const FILLS = [Buffer.alloc(4096, 0xaa), Buffer.alloc(4096, 0x55)];

function apply(transform: Transform, input: Uint8Array, limit = LIMITS.maxDecompressedBytes): Uint8Array {
  const output = new ByteWriter();
  transform(input, output, limit);
  return output.written();
}

/** We do not write LZO. This stores some literals, and repeats the last byte for as long as the input does. */
const compressLzo: Transform = (input, output) => {
  output.writeInt(input.length);
  if (input.length === 0) return;
  const extended = (rest: number) => [...new Array(Math.floor((rest - 1) / 255)).fill(0), ((rest - 1) % 255) + 1];
  const isRun = input.every((byte) => byte === input[0]);
  const body = isRun
    ? [18, input[0], 32, ...extended(input.length - 34), 0, 0]
    : [0, ...extended(input.length - 18), ...input];
  output.writeInt(body.length + 3);
  output.writeBytes(Uint8Array.from([...body, 17, 0, 0]));
};

async function codecTarget(codec: Codec): Promise<Target> {
  const compress = (await codec.loadCompressor?.('portable', undefined)) ?? compressLzo;
  const decompressors = [await codec.loadDecompressor('auto'), await codec.loadDecompressor('portable')];
  const seeds = PLAIN.map((plain) => apply(compress, plain));
  const fills = FILLS.map((fill) => apply(compress, fill));
  return {
    name: `codec ${codec.name}`,
    seeds: [...seeds, Buffer.concat(seeds.slice(1, 4))],
    run(input, random) {
      const limit = pick([100, 3000, LIMITS.maxDecompressedBytes, LIMITS.maxDecompressedBytes], random);
      const decompress = pick(decompressors, random);
      const outcome = (transform: Transform) => {
        try {
          return apply(transform, input, limit);
        } catch (error) {
          // Decompressors throw plain errors, which their caller names.
          if (isAccident(error)) throw error;
          return undefined;
        }
      };
      // Each fill is left in the decompressor's memory, and shows whether the call before it did harm.
      const [first, second] = fills.map((fill, index) => {
        ok(FILLS[index].equals(apply(decompress, fill)), 'an earlier input spoiled a sound one');
        return outcome(decompress);
      });
      deepEqual(first, second, 'the result depends on an earlier input');
      if (!first) return false;
      ok(first.length <= limit, 'the result is over the limit');
      const other = outcome(decompressors[1 - decompressors.indexOf(decompress)]);
      if (other) deepEqual(other, first, 'the back ends give different bytes');
      return true;
    },
  };
}

export function codecTargets(): Promise<Target[]> {
  return Promise.all(Object.values(codecs).map(codecTarget));
}
