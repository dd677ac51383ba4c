import { scratch, sentenceFile } from '../support/data.js';
import { fileDigest, java, run, seqfile, timeProcess } from '../support/process.js';
import { expectSame, type Suite, table, times } from '../support/table.js';

const CASES = [
  { name: '2 million records, block snappy', records: 2_000_000, layout: ['block', 'snappy'], rounds: 5 },
  { name: 'ten records', records: 10, layout: ['none', ''], rounds: 9 },
];

const suite: Suite = async (wanted) => {
  const row = table(
    'Printing a file, seconds for the whole process',
    'File',
    '`seqfile cat`',
    '`hadoop fs -text`',
    'Ratio',
  );
  for (const { name, records, layout, rounds } of CASES) {
    if (!wanted(name)) continue;
    const file = scratch(`${records}.seq`);
    run(await java('FilePeer', 'write', sentenceFile(records), file, ...layout, '1'));
    const commands = [seqfile('cat', file), await java('org.apache.hadoop.fs.FsShell', '-text', file)];
    const digests: string[] = [];
    for (const command of commands) {
      run(command, scratch('printed.txt'));
      digests.push(await fileDigest(scratch('printed.txt')));
    }
    expectSame('the printed texts', ...digests);
    const [ours, theirs] = commands.map((command) => timeProcess(command, rounds, { output: '/dev/null' }));
    row(name, ours, theirs, times(theirs / ours));
  }
};

export default suite;
