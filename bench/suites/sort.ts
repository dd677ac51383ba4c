import { rmSync, statSync } from 'node:fs';
import { type AnyWritable, type LayoutOptions, LongWritable, SequenceFileWriter, Text } from 'hadoop-seqfile';
import { scratch, seeded, sentences } from '../support/data.js';
import { LINES } from '../support/jobs.js';
import { fileDigest, java, measureProcess, run, seqfile, timeProcess } from '../support/process.js';
import { expectSame, type Suite, table, times } from '../support/table.js';

const LAYOUTS: Record<string, LayoutOptions> = { none: {}, 'block snappy': { codec: 'snappy' } };

/** The keys all differ, because Hadoop's merge does not keep the order of equal ones. */
function* records(textKeys: boolean) {
  const random = seeded(2);
  let index = 0;
  for (const value of sentences(LINES)) {
    const number = Math.floor(random() * 2 ** 26) * 2 ** 26 + index++;
    yield { key: textKeys ? `user-${number.toString(36)}` : number, value };
  }
}

const suite: Suite = async (wanted) => {
  const row = table(
    'Sorting, seconds for the whole process',
    'File',
    'MB',
    '`seqfile sort`',
    '`SequenceFile.Sorter`',
    'Ratio',
    'Peak MB',
  );
  const [input, ourOutput, theirOutput] = ['input', 'ours', 'hadoop'].map((name) => scratch(`${name}.seq`));
  for (const [layout, textKeys] of [
    ['none', false],
    ['none', true],
    ['block snappy', true],
  ] as const) {
    const name = `${layout}, ${textKeys ? 'Text' : 'LongWritable'} keys`;
    if (!wanted(name)) continue;
    const types = { key: (textKeys ? Text : LongWritable) as AnyWritable, value: Text };
    const writer = await SequenceFileWriter.create(input, { ...types, ...LAYOUTS[layout], overwrite: true });
    await writer.appendAll(records(textKeys));
    await writer.close();
    const command = seqfile('sort', input, '-o', ourOutput, '--overwrite');
    const { megabytes } = measureProcess(command);
    const ours = timeProcess(command, 3, { before: () => rmSync(ourOutput) });
    const peer = await java('SortPeer', input, theirOutput, scratch(''));
    const theirs = timeProcess(peer, 2, { before: () => rmSync(theirOutput, { force: true }) });
    const digests: string[] = [];
    for (const output of [ourOutput, theirOutput]) {
      run(seqfile('cat', output), scratch('printed.txt'));
      digests.push(await fileDigest(scratch('printed.txt')));
    }
    expectSame('the sorted records', ...digests);
    row(name, statSync(input).size / 1e6, ours, theirs, times(theirs / ours), megabytes);
  }
};

export default suite;
