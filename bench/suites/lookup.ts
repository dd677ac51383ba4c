import { writeFileSync } from 'node:fs';
import { type LayoutOptions, MapFileWriter, Text } from 'hadoop-seqfile';
import { scratch, seeded, sentences } from '../support/data.js';
import { java, run, script } from '../support/process.js';
import { expectSame, median, type Suite, table, times } from '../support/table.js';

const RECORDS = Math.min(Number(process.env.BENCH_LINES ?? Infinity), 1_000_000);
const ROUNDS = 6;
const WARM_UP = 2;
// Hadoop's default, and one that holds the records between two index entries. The faster one counts.
const BUFFER_BYTES = ['4096', '16384'];
const CASES: { name: string; layout: LayoutOptions; lookups: number }[] = [
  { name: 'none', layout: {}, lookups: Math.ceil(RECORDS / 20) },
  { name: 'block zlib', layout: { codec: 'zlib' }, lookups: Math.ceil(RECORDS / 4000) },
  { name: 'block snappy', layout: { codec: 'snappy' }, lookups: Math.ceil(RECORDS / 1000) },
];

const keyOf = (number: number) => `user-${String(number).padStart(9, '0')}`;

const suite: Suite = async (wanted) => {
  const title = `Random lookups among ${RECORDS.toLocaleString('en')} records, thousand a second`;
  const row = table(title, 'Layout', 'Ours', 'Without the cache', '`MapFile.Reader`', 'Ratio');
  for (const { name, layout, lookups } of CASES) {
    if (!wanted(name)) continue;
    const path = scratch(`${layout.codec ?? 'plain'}.map`);
    const writer = await MapFileWriter.create(path, { key: Text, value: Text, ...layout });
    let count = 0;
    for (const line of sentences(RECORDS)) await writer.append(keyOf(2 * count++), line);
    await writer.close();

    // One key in ten is absent.
    const random = seeded(2);
    const draw = () => keyOf(2 * Math.floor(random() * RECORDS) + (random() < 0.1 ? 1 : 0));
    writeFileSync(scratch('keys.txt'), Array.from({ length: ROUNDS * lookups }, draw).join('\n'));
    const parameters = [path, scratch('keys.txt'), String(ROUNDS)];
    const commands = [script('lookup', ...parameters), script('lookup', ...parameters, '0')];
    for (const bytes of BUFFER_BYTES) commands.push(await java('LookupPeer', ...parameters, bytes));
    const reports = commands.map((command) => JSON.parse(run(command)));
    expectSame('the values', ...reports.map(({ checksum }) => checksum));
    const [ours, uncached, ...peers] = reports.map(({ seconds }) => lookups / median(seconds.slice(WARM_UP)) / 1000);
    const theirs = Math.max(...peers);
    row(name, ours, uncached, theirs, times(ours / theirs));
  }
};

export default suite;
