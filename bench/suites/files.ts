import { statSync } from 'node:fs';
import { scratch, sentenceFile } from '../support/data.js';
import { type CommandLine, java, run, script } from '../support/process.js';
import { expectSame, median, type Suite, table, times } from '../support/table.js';

const WARM_UP = 2;
// The slow layouts get fewer records, so that each round takes about as long.
const CASES = [
  { compression: 'none', codec: '', records: 2_000_000, rounds: 6 },
  { compression: 'block', codec: 'snappy', records: 2_000_000, rounds: 6 },
  { compression: 'block', codec: 'lz4', records: 2_000_000, rounds: 6 },
  { compression: 'block', codec: 'zlib', records: 500_000, rounds: 4 },
  { compression: 'record', codec: 'zlib', records: 300_000, rounds: 4 },
];

function measure(command: CommandLine): { rate: number; checksum: string } {
  const { seconds, records, checksum } = JSON.parse(run(command));
  return { rate: records / median(seconds.slice(WARM_UP)) / 1e6, checksum };
}

const suite: Suite = async (wanted) => {
  const row = table(
    'Library, million records a second',
    'Layout',
    'Read',
    'Hadoop',
    'Ratio',
    'Write',
    'Hadoop',
    'Ratio',
    'File size',
  );
  for (const { compression, codec, records, rounds } of CASES) {
    const name = `${compression} ${codec}`.trim();
    if (!wanted(name)) continue;
    const [ours, theirs] = [scratch('ours.seq'), scratch('hadoop.seq')];
    const write = (path: string) => ['write', sentenceFile(records), path, compression, codec, String(rounds)];
    // Both read the file that Hadoop wrote.
    const read = ['read', theirs, String(rounds + 2)];
    const results = [
      measure(await java('FilePeer', ...write(theirs))),
      measure(script('library', ...write(ours))),
      measure(await java('FilePeer', ...read)),
      measure(script('library', ...read)),
    ];
    const readByHadoop = JSON.parse(run(await java('FilePeer', 'read', ours, '0'))).checksum;
    expectSame('the records', readByHadoop, ...results.map(({ checksum }) => checksum));
    const [theirWrite, ourWrite, theirRead, ourRead] = results.map(({ rate }) => rate);
    const size = `${((100 * statSync(ours).size) / statSync(theirs).size).toFixed(1)}%`;
    row(name, ourRead, theirRead, times(ourRead / theirRead), ourWrite, theirWrite, times(ourWrite / theirWrite), size);
  }
};

export default suite;
