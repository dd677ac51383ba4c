import { type LayoutOptions, NullWritable, SequenceFileWriter } from 'hadoop-seqfile';
import { scratch, seeded } from '../support/data.js';
import { LINES } from '../support/jobs.js';
import { java, run, script } from '../support/process.js';
import { Row } from '../support/row.js';
import { expectSame, median, type Suite, table, times } from '../support/table.js';

const ROUNDS = 8;
const WARM_UP = 2;
const LAYOUTS: Record<string, LayoutOptions> = { none: {}, 'block snappy': { compression: 'block', codec: 'snappy' } };

function* rows() {
  const random = seeded(1);
  for (let id = 0; id < LINES; id++) {
    const name = `user-${Math.floor(random() * 2 ** 40).toString(36)}`;
    const time = Math.floor((random() - 0.1) * 2e12);
    yield { key: null, value: { id, name, time, score: random(), active: random() < 0.5 } };
  }
}

const suite: Suite = async (wanted) => {
  const row = table('A struct of five fields, million records a second', 'Layout', 'Read', 'Hadoop', 'Ratio');
  for (const [name, layout] of Object.entries(LAYOUTS)) {
    if (!wanted(name)) continue;
    const path = scratch(`struct-${layout.codec ?? 'plain'}.seq`);
    const writer = await SequenceFileWriter.create(path, { key: NullWritable, value: Row, ...layout });
    await writer.appendAll(rows());
    await writer.close();
    const commands = [script('struct', path, String(ROUNDS)), await java('StructPeer', path, String(ROUNDS))];
    const reports = commands.map((command) => JSON.parse(run(command)));
    expectSame('the rows', ...reports.map(({ checksum }) => checksum));
    const [ours, theirs] = reports.map(({ seconds }) => LINES / median(seconds.slice(WARM_UP)) / 1e6);
    row(name, ours, theirs, times(ours / theirs));
  }
};

export default suite;
