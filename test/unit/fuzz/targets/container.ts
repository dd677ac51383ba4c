import { ok } from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import * as seq from '../../../../dist/index.js';
import { below, pick } from '../mutate.js';
import { LIMITS, refusal, type Target } from '../target.js';

const GOLDEN = new URL('../../../../test-data/golden/', import.meta.url);
const MAX_SEED_BYTES = 8192;

async function seedFiles(): Promise<Uint8Array[]> {
  const names = readdirSync(GOLDEN).filter((name) => name.endsWith('.seq'));
  const files: Uint8Array[] = names.sort().map((name) => readFileSync(new URL(name, GOLDEN)));
  const layouts: seq.LayoutOptions[] = [{}, {}, {}];
  for (const codec of Object.values(seq.codecs).filter((codec) => codec.loadCompressor)) {
    layouts.push({ codec, compression: 'record' }, { codec, compression: 'block' });
  }
  for (const [seed, layout] of layouts.entries()) {
    const types = {
      key: seq.Text,
      value: [seq.MapWritable, seq.BytesWritable, seq.VLongWritable][seed % 3] as seq.AnyWritable,
    };
    const options = { ...types, ...layout, blockSize: 200, syncInterval: 150, sync: 'a5c3'.repeat(8) };
    files.push(await seq.encodeSequenceFile(seq.generateRecords({ ...types, seed, records: 12 }), options));
  }
  return files.filter((file) => file.length <= MAX_SEED_BYTES);
}

async function* inPieces(bytes: Uint8Array, size: number) {
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}

export async function containerTargets(skipsDamage: boolean): Promise<Target[]> {
  const run: Target['run'] = async (input, random) => {
    const options: seq.ReaderOptions = { limits: LIMITS, backend: pick(['auto', 'portable'] as const, random) };
    const ranges: (seq.ByteRange & { error: unknown })[] = [];
    if (skipsDamage) options.onDamage = (range) => void ranges.push(range);
    const way = pick(['whole', 'whole', 'stream', 'split', 'count'], random);
    const start = below(input.length, random);
    if (way === 'split') options.split = { start, end: start + below(input.length, random) };
    try {
      const source = way === 'stream' ? inPieces(input, 1 + (input.length >> below(6, random))) : input;
      const reader = await seq.SequenceFileReader.open(source, options);
      await (way === 'count' ? reader.count() : reader.forEach(() => {}));
    } catch (error) {
      return refusal(error);
    }
    let reported = 0;
    for (const { start, end, error } of ranges) {
      refusal(error);
      ok(reported <= start && start <= end && end <= input.length, `the range ${start}-${end} is out of place`);
      reported = end;
    }
    return true;
  };
  return [{ name: skipsDamage ? 'recovery' : 'container', seeds: await seedFiles(), run }];
}
