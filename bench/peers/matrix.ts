// Our side of the matrix, with the report of java/MatrixPeer.java. It reads the files that Hadoop wrote.
// Usage: SHAPE ROUNDS CELLS_AS_JSON

import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import {
  decodeSequenceFile,
  encodeSequenceFile,
  type KeyValue,
  type LayoutOptions,
  SequenceFileReader,
  SequenceFileWriter,
  type WriterOptions,
} from 'hadoop-seqfile';
import { SHAPES } from '../matrix/shapes.js';

export interface Cell {
  path: string;
  compression: string;
  codec: string;
  records: number;
  files: number;
  /** How often each file holds the records. */
  repeats: number;
  door: keyof typeof DOORS;
}

type Records = KeyValue<unknown, unknown>[];
type Options = WriterOptions<unknown, unknown>;

async function writeAll(path: string, records: Iterable<Records[number]>, options: Options, repeats = 1) {
  const writer = await SequenceFileWriter.create(path, options);
  for (let i = 0; i < repeats; i++) await writer.appendAll(records);
  await writer.close();
}

async function readAll(path: string, options = {}) {
  let count = 0;
  await (await SequenceFileReader.open(path, options)).forEach(() => void count++);
  return count;
}

/** The ways in which users write and read. */
const DOORS = {
  '`appendAll`, `forEach`': { write: writeAll, read: readAll },
  '`append`, `for await`': {
    async write(path: string, records: Records, options: Options) {
      const writer = await SequenceFileWriter.create(path, options);
      for (const { key, value } of records) await writer.append(key, value);
      await writer.close();
    },
    async read(path: string) {
      let count = 0;
      for await (const _record of await SequenceFileReader.open(path)) count++;
      return count;
    },
  },
  'an iterator, `batches`': {
    write: (path: string, records: Records, options: Options) => writeAll(path, records.values(), options),
    async read(path: string) {
      let count = 0;
      for await (const batch of (await SequenceFileReader.open(path)).batches()) count += batch.length;
      return count;
    },
  },
  'in memory': {
    write: async (path: string, records: Records, options: Options) =>
      writeFileSync(path, await encodeSequenceFile(records, options)),
    read: async (path: string) => (await decodeSequenceFile(readFileSync(path))).length,
  },
  'ten times the size': { write: writeAll, read: readAll },
  'portable codec': {
    write: (path: string, records: Records, options: Options) =>
      writeAll(path, records, { ...options, backend: 'portable' }),
    read: (path: string) => readAll(path, { backend: 'portable' }),
  },
};

const [name, rounds, json] = process.argv.slice(2);
const { key, value, count, records: make } = SHAPES[name];
const all = make(count);
const report = [];
for (const { path, compression, codec, records: size, files, repeats, door } of JSON.parse(json) as Cell[]) {
  const records = all.slice(0, size);
  const options = { key, value, ...(codec ? ({ compression, codec } as LayoutOptions) : {}) };
  const write: (path: string, records: Records, options: Options, repeats: number) => Promise<void> = DOORS[door].write;
  const times = { write: [] as number[], read: [] as number[] };
  while (times.read.length < Number(rounds)) {
    for (let i = 0; i < files; i++) rmSync(`${path}ours${i}`, { force: true });
    const start = performance.now();
    for (let i = 0; i < files; i++) await write(`${path}ours${i}`, records, options, repeats);
    const written = performance.now();
    for (let i = 0; i < files; i++)
      if ((await DOORS[door].read(path + i)) !== size * repeats) throw new Error('records are missing');
    times.write.push((written - start) / 1000);
    times.read.push((performance.now() - written) / 1000);
  }
  report.push(times);
}
console.log(JSON.stringify(report));
