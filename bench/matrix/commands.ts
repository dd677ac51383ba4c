// Each command as a whole process, beside Hadoop's tool or the least Java that does the same.

import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encodeSequenceFile, type LayoutOptions, SequenceFileWriter } from 'hadoop-seqfile';
import { scratch, seeded } from '../support/data.js';
import { HADOOP_OPTIONS, partFiles, REDUCERS, seqfileRun } from '../support/jobs.js';
import { type CommandLine, fileDigest, java, projectPath, run, seqfile, timeProcess } from '../support/process.js';
import { expectSame, median, table, times } from '../support/table.js';
import { recordsDigest } from './library.js';
import { SHAPES } from './shapes.js';

const ROUNDS = 3;

interface Input {
  shape: string;
  layout?: LayoutOptions;
  /** How often the shape's records are repeated, in one file or in a file each. */
  repeats?: number;
  files?: number;
  commands: string;
}

const READING = 'count info verify convert recover sort';
// Hadoop would take minutes to print 100 KB values in hex, and to start a task for each of 10,000 files.
const INPUTS: Record<string, Input> = {
  'ten records': { shape: 'ten records', commands: `cat ${READING} write generate get run` },
  '12-byte numbers': { shape: '12-byte numbers', layout: { codec: 'snappy' }, commands: `cat ${READING} write run` },
  '100 KB values': { shape: '100 KB values', commands: `${READING} unpack` },
  'Chinese text': { shape: 'Chinese text', layout: { codec: 'zlib' }, commands: `cat ${READING} write get run` },
  'nested maps': { shape: 'nested maps', layout: { compression: 'record' }, commands: `cat ${READING}` },
  '10,000 files': { shape: 'ten records', files: 10_000, commands: 'cat count verify convert pack' },
  'ten times the text': { shape: 'English text', repeats: 10, commands: `cat ${READING} write generate` },
};

/** Writes the records in a random order, with keys that all differ, because Hadoop's sort is not stable. */
async function makeInput(path: string, { shape, layout, repeats = 1, files }: Input): Promise<number> {
  const { key, value, count, records } = SHAPES[shape];
  const random = seeded(3);
  const shuffled = records(count)
    .map((record) => ({ record, place: random() }))
    .sort((a, b) => a.place - b.place)
    .map(({ record }) => record);
  if (files) {
    const bytes = await encodeSequenceFile(shuffled, { key, value });
    mkdirSync(path);
    for (let i = 0; i < files; i++) writeFileSync(join(path, `part-${String(i).padStart(5, '0')}`), bytes);
    return files * count;
  }
  const writer = await SequenceFileWriter.create(path, { key, value, ...layout });
  await writer.appendAll(shuffled);
  for (let i = 1; i < repeats; i++)
    await writer.appendAll(shuffled.map((record) => ({ ...record, key: Number(record.key) + i * count })));
  await writer.close();
  return repeats * count;
}

interface Race {
  ours: CommandLine;
  theirs: CommandLine;
  /** What must be the same on both sides, given what each printed. Default: the records of `output`. */
  result?(printed: string): string | Promise<string>;
}

async function raceOf(command: string, input: string, output: string, records: number, shape: string): Promise<Race> {
  const peer = (name = command, from = input, to = output) => java('CommandPeer', name, from, to);
  const writing = (...options: string[]) => seqfile(command, input, '-o', output, ...options);
  switch (command) {
    case 'cat': {
      const pattern = statSync(input).isDirectory() ? `${input}/*` : input;
      const theirs = await java('org.apache.hadoop.fs.FsShell', '-text', pattern);
      return { ours: seqfile('cat', input), theirs, result: fileDigest };
    }
    case 'count':
    case 'info':
    case 'verify': {
      const counts = (text: string) => text.matchAll(/^(?:Records: +|.*: ok, )?(\d+)(?: records)?$/gm);
      const total = (printed: string) =>
        [...counts(readFileSync(printed, 'utf8'))].reduce((sum, [, count]) => sum + Number(count), 0);
      const ours = seqfile(command, input, ...(command === 'info' ? ['--full'] : []));
      return { ours, theirs: await peer(), result: (printed) => String(total(printed)) };
    }
    case 'convert':
      return { ours: writing('--compression', 'block', '--codec', 'lz4'), theirs: await peer() };
    case 'sort':
      return { ours: writing(), theirs: await java('SortPeer', input, output, scratch('')) };
    case 'write': {
      const isNumeric = shape === '12-byte numbers';
      const types = ['--key', isNumeric ? 'int' : 'long', '--value', isNumeric ? 'double' : 'text'];
      run(seqfile('cat', input), `${input}.tsv`);
      const theirs = await peer(isNumeric ? 'write-numbers' : 'write-text', `${input}.tsv`);
      return { ours: seqfile('write', `${input}.tsv`, '-o', output, ...types), theirs };
    }
    case 'generate':
      return {
        ours: seqfile('generate', '-o', output, '--records', String(records)),
        theirs: await peer(command, String(records)),
      };
    case 'get':
      run(seqfile('sort', input, '-o', `${input}.map`, '--map-file'));
      return {
        ours: seqfile('get', `${input}.map`, '7'),
        theirs: await peer('get', `${input}.map`, '7'),
        result: fileDigest,
      };
    case 'unpack':
      return { ours: writing(), theirs: await peer(), result: () => fileDigest(...partFiles(output, 'blob-')) };
    case 'run':
      return {
        ours: seqfileRun(projectPath('examples/word-count-as-text.ts'), input, output, '--reducers', REDUCERS),
        theirs: await java('jobs.WordCountAsText', ...HADOOP_OPTIONS, input, output),
        result: () => fileDigest(...partFiles(output)),
      };
    default:
      return { ours: writing(), theirs: await peer() };
  }
}

/** Prints the table of commands, and returns its ratios. */
export async function raceCommands(wanted: (name: string) => boolean): Promise<{ label: string; ratio: number }[]> {
  const row = table('Commands, seconds for the whole process', 'Data', 'Command', '`seqfile`', 'Hadoop', 'Ratio');
  const [output, printed] = [scratch('output'), scratch('printed.txt')];
  const before = () => rmSync(output, { recursive: true, force: true });
  const ratios = [];
  for (const [index, [name, definition]] of Object.entries(INPUTS).entries()) {
    const commands = definition.commands.split(' ').filter((command) => wanted(`seqfile ${command} ${name}`));
    if (commands.length === 0) continue;
    const input = scratch(`input-${index}`);
    const records = await makeInput(input, definition);
    const isMap = definition.shape === 'nested maps';
    for (const command of commands) {
      const race = await raceOf(command, input, output, records, definition.shape);
      const { result = () => recordsDigest(output, isMap) } = race;
      const seconds: number[][] = [[], []];
      const results: string[] = [];
      for (let round = 0; round < ROUNDS; round++) {
        for (const [side, line] of [race.ours, race.theirs].entries()) {
          seconds[side].push(timeProcess(line, 1, { before, output: printed }));
          if (round === 0) results.push(await result(printed));
        }
      }
      expectSame(`${command} on ${name}: the results`, ...results);
      const [ours, theirs] = seconds.map(median);
      row(name, `\`${command}\``, ours, theirs, times(theirs / ours));
      ratios.push({ label: `seqfile ${command}`, ratio: theirs / ours });
    }
  }
  return ratios;
}
