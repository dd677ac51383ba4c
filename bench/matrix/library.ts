// The library in a warm process, beside warm Hadoop.

import { createHash } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { encodeSequenceFile, printRecords, SequenceFileReader } from 'hadoop-seqfile';
import type { Cell } from '../peers/matrix.js';
import { scratch } from '../support/data.js';
import { java, run, script } from '../support/process.js';
import { expectSame, median, table, times } from '../support/table.js';
import { SHAPES } from './shapes.js';

const ROUNDS = 5;
const WARM_UP = 2;
const SMALL_FILES = 10_000;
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
  ['in memory', ['none', 'block snappy']],
  ['ten times the size', ['none', 'block snappy']],
  ['portable codec', ['block snappy', 'block lz4', 'block zlib']],
];

type Side = 'read' | 'write';
/** The seconds of each round. */
type Times = Record<Side, number[]>;

function cellsOf(shape: string): (Cell & { layout: string })[] {
  const { count } = SHAPES[shape];
  const doors = shape === 'English text' ? OTHER_DOORS : [[USUAL_DOOR, Object.keys(LAYOUTS)] as const];
  return doors.flatMap(([door, layouts], index) =>
    layouts.map((layout) => {
      const [compression, codec = ''] = layout.split(' ');
      const share = (total: number) => Math.ceil(total * LAYOUTS[layout]);
      const size = count > 10 ? { records: share(count), files: 1 } : { records: count, files: share(SMALL_FILES) };
      const repeats = door === 'ten times the size' ? 10 : 1;
      return { layout, door, repeats, compression, codec, path: scratch(`${index}-${compression}-${codec}-`), ...size };
    }),
  );
}

/** Hadoop writes a map's entries in its own order, so maps are compared by their text form, which has one order. */
export async function recordsDigest(path: string, isMap: boolean): Promise<string> {
  const hash = createHash('sha256');
  for await (const { bytes } of printRecords(await SequenceFileReader.open(path), { format: isMap ? 'text' : 'raw' }))
    hash.update(bytes);
  return hash.digest('hex');
}

/** Prints the table of the library, and returns its ratios. */
export async function raceLibrary(wanted: (name: string) => boolean) {
  const row = table(
    'Other data and interfaces, thousand records a second',
    'Data',
    'Layout',
    'Read',
    'Ratio',
    'Write',
    'Ratio',
  );
  const results: { label: string; layout?: string; read: number; write: number }[] = [];
  for (const [shape, { key, value, count, records }] of Object.entries(SHAPES)) {
    const cells = cellsOf(shape).filter(({ layout }) => wanted(`${shape} ${layout}`));
    if (cells.length === 0) continue;
    writeFileSync(scratch('source'), await encodeSequenceFile(records(count), { key, value }));
    const parameters = [String(ROUNDS), JSON.stringify(cells)];
    const theirs = JSON.parse(run(await java('MatrixPeer', scratch('source'), ...parameters)));
    const ours = JSON.parse(run(script('matrix', shape, ...parameters)));
    for (const [i, { layout, door, path, files }] of cells.entries()) {
      const isMap = shape === 'nested maps';
      expectSame(
        `${shape}, ${layout}: the records`,
        await recordsDigest(`${path}0`, isMap),
        await recordsDigest(`${path}ours0`, isMap),
      );
      for (let file = 0; file < files; file++) for (const side of ['', 'ours']) rmSync(path + side + file);
      const rate = (report: Times[], at: number, side: Side) =>
        (cells[at].records * cells[at].files * cells[at].repeats) / median(report[at][side].slice(WARM_UP)) / 1000;
      // Hadoop has one way in where we have several, so its best figure for the same work counts.
      const isSameWork = (other: (typeof cells)[number]) =>
        other.layout === layout && (other.door === 'in memory') === (door === 'in memory');
      const best = (side: Side) =>
        Math.max(...cells.map((other, at) => (isSameWork(other) ? rate(theirs, at, side) : 0)));
      const [read, write] = (['read', 'write'] as const).map((side) => rate(ours, i, side) / best(side));
      const label = door !== USUAL_DOOR ? `text: ${door}` : count > 10 ? shape : 'files of ten records';
      row(label, layout, rate(ours, i, 'read'), times(read), rate(ours, i, 'write'), times(write));
      results.push({ label, layout: door === USUAL_DOOR ? layout : undefined, read, write });
    }
  }
  return results;
}
