import { readFileSync, writeFileSync } from 'node:fs';
import { type ReaderOptions, SequenceFileReader } from 'hadoop-seqfile';
import { scratch, sentenceFile } from '../support/data.js';
import { java, run } from '../support/process.js';
import { median, type Suite, table, times } from '../support/table.js';

const RECORDS = Number(process.env.BENCH_LINES ?? 2_000_000);
const ZEROED_RANGES = 10;
const ROUNDS = 7;
const CASES = [
  { name: 'recovery, none', layout: ['none', ''] },
  { name: 'recovery, block snappy', layout: ['block', 'snappy'] },
];

/** Millions of records a second, counting only those that were given. */
async function speed(path: string, options?: ReaderOptions): Promise<number> {
  const speeds: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const start = performance.now();
    let records = 0;
    await (await SequenceFileReader.open(path, options)).forEach(() => void records++);
    speeds.push(records / (performance.now() - start) / 1000);
  }
  return median(speeds);
}

const suite: Suite = async (wanted) => {
  const row = table('Recovery, million records a second', 'File', 'Recovering, damaged', 'Reading, sound', 'Ratio');
  for (const { name, layout } of CASES) {
    if (!wanted(name)) continue;
    const [written, sound, damaged] = ['written', 'sound', 'damaged'].map((kind) =>
      scratch(`${kind}-${layout[0]}.seq`),
    );
    run(await java('FilePeer', 'write', sentenceFile(RECORDS), written, ...layout, '1'));
    // Both are copies, so that neither has a side file to check.
    const bytes = readFileSync(written);
    writeFileSync(sound, bytes);
    for (let i = 1; i <= ZEROED_RANGES; i++) {
      const at = Math.floor((bytes.length * i) / (ZEROED_RANGES + 1));
      bytes.fill(0, at, at + 4096);
    }
    writeFileSync(damaged, bytes);
    const reading = await speed(sound);
    const recovering = await speed(damaged, { onDamage() {} });
    row(name, recovering, reading, times(recovering / reading));
  }
};

export default suite;
