import { createHash } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { encodeSequenceFile, printRecords, SequenceFileReader } from 'hadoop-seqfile';
import type { Cell } from '../peers/matrix.js';
import { type ChartRow, chart } from '../support/chart.js';
import { scratch } from '../support/data.js';
import { java, projectPath, run, script } from '../support/process.js';
import { SHAPES } from '../support/shapes.js';
import { expectSame, median, type Suite, table, times } from '../support/table.js';

const ROUNDS = 5;
const WARM_UP = 2;
const SMALL_FILES = 400;
const USUAL_DOOR = '`appendAll`, `forEach`';
// The share of the records that a layout gets, so that slow ones take about as long as the rest.
const LAYOUTS: Record<string, number> = {
  none: 1,
  'block snappy': 1,
  'block lz4': 1,
  'block zstd': 0.5,
  'block zlib': 0.2,
  'block gzip': 0.2,
  'block bzip2': 0.07,
  'record snappy': 0.3,
  'record zlib': 0.05,
};
const OTHER_DOORS: [Cell['door'], string[]][] = [
  ['`append`, `for await`', ['none', 'block snappy']],
  ['an iterator, `batches`', ['none', 'block snappy']],
  ['in memory', ['none']],
  ['portable codec', ['block snappy', 'block lz4', 'block zlib']],
];

function cellsOf(shape: string): (Cell & { layout: string })[] {
  const { count } = SHAPES[shape];
  const doors = shape === 'English text' ? OTHER_DOORS : [[USUAL_DOOR, Object.keys(LAYOUTS)] as const];
  return doors.flatMap(([door, layouts], index) =>
    layouts.map((layout) => {
      const [compression, codec = ''] = layout.split(' ');
      const share = (total: number) => Math.ceil(total * LAYOUTS[layout]);
      const size = count > 10 ? { records: share(count), files: 1 } : { records: count, files: share(SMALL_FILES) };
      return { layout, door, compression, codec, path: scratch(`${index}-${compression}-${codec}-`), ...size };
    }),
  );
}

/** Hadoop writes a map's entries in its own order, so maps are compared by their text form, which has one order. */
async function digest(path: string, isMap: boolean): Promise<string> {
  const hash = createHash('sha256');
  for await (const { bytes } of printRecords(await SequenceFileReader.open(path), { format: isMap ? 'text' : 'raw' }))
    hash.update(bytes);
  return hash.digest('hex');
}

const geometricMean = (ratios: number[]) =>
  Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);

const suite: Suite = async (wanted) => {
  const row = table(
    'Other data and interfaces, thousand records a second',
    'Data',
    'Layout',
    'Read',
    'Ratio',
    'Write',
    'Ratio',
  );
  const results: (ChartRow & { layout?: string })[] = [];
  let isWhole = true;
  for (const [shape, { key, value, count, records }] of Object.entries(SHAPES)) {
    const cells = cellsOf(shape).filter(({ layout }) => wanted(`${shape} ${layout}`));
    isWhole &&= cells.length === cellsOf(shape).length;
    if (cells.length === 0) continue;
    writeFileSync(scratch('source'), await encodeSequenceFile(records(count), { key, value }));
    const parameters = [String(ROUNDS), JSON.stringify(cells)];
    const theirs = JSON.parse(run(await java('MatrixPeer', scratch('source'), ...parameters)));
    const ours = JSON.parse(run(script('matrix', shape, ...parameters)));
    for (const [i, { layout, door, path, records, files }] of cells.entries()) {
      const isMap = shape === 'nested maps';
      expectSame(
        `${shape}, ${layout}: the records`,
        await digest(`${path}0`, isMap),
        await digest(`${path}ours0`, isMap),
      );
      for (const file of [`${path}0`, `${path}ours0`]) rmSync(file);
      const rate = (seconds: number[]) => (records * files) / median(seconds.slice(WARM_UP)) / 1000;
      const [read, write] = (['read', 'write'] as const).map((side) => rate(ours[i][side]) / rate(theirs[i][side]));
      const label = door === USUAL_DOOR ? shape : `text: ${door}`;
      row(label, layout, rate(ours[i].read), times(read), rate(ours[i].write), times(write));
      results.push({ label, layout: door === USUAL_DOOR ? layout : undefined, read, write });
    }
  }
  console.log(`\nGeometric mean: ${times(geometricMean(results.flatMap(({ read, write }) => [read, write])))}`);
  if (!isWhole) return;
  const means = (by: 'label' | 'layout') =>
    [...new Set(results.flatMap((result) => result[by] ?? []))].map((label) => {
      const members = results.filter((result) => result[by] === label);
      return {
        label,
        read: geometricMean(members.map(({ read }) => read)),
        write: geometricMean(members.map(({ write }) => write)),
      };
    });
  writeFileSync(
    projectPath('docs/speed.svg'),
    chart('Speed over warm Hadoop: geometric means by layout, data and interface', [
      ...means('layout'),
      ...means('label'),
    ]),
  );
};

export default suite;
