import { appendFileSync, readFileSync, rmSync, statSync } from 'node:fs';
import { scratch, sentenceFile } from '../support/data.js';
import { LINES, partFiles, seqfileRun } from '../support/jobs.js';
import { measureProcess, projectPath } from '../support/process.js';
import { expectSame, type Suite, table, times } from '../support/table.js';

const KEY_LENGTH = 8;

/** Eight hex digits, scattered, and different for each line number. */
function uniqueKey(line: number): string {
  return (Math.imul(line, 0x9e3779b1) >>> 0).toString(16).padStart(KEY_LENGTH, '0');
}

const CASES = [
  { name: 'word count', job: 'examples/word-count.ts' },
  {
    name: 'one key holds 99% of the values',
    job: 'bench/jobs/regroup.ts',
    key: (line: number) => (line % 100 === 0 ? uniqueKey(line) : 'hot-spot'),
  },
  { name: 'all keys differ', job: 'bench/jobs/regroup.ts', key: uniqueKey },
  { name: 'all keys differ, with a combiner', job: 'examples/dedup.ts', key: uniqueKey },
];

/** Copies of the sentences. A key and a tab overwrite the start of each line, which is quicker than making new lines. */
function writeInput(copies: number, key?: (line: number) => string): string {
  const path = scratch('input.txt');
  const text = readFileSync(sentenceFile(LINES));
  let line = 0;
  for (let copy = 0; copy < copies; copy++) {
    for (let start = 0; key && start < text.length; start = text.indexOf(10, start) + 1) {
      text.write(`${key(line++)}\t`, start, 'latin1');
    }
    appendFileSync(path, text);
  }
  return path;
}

function totalCount(parts: string[]): number {
  const lines = parts.flatMap((part) => readFileSync(part, 'utf8').split('\n').slice(0, -1));
  return lines.reduce((total, line) => total + Number(line.split('\t')[1]), 0);
}

const suite: Suite = async (wanted) => {
  const columns = ['Job', 'Input, MB', 'Seconds', 'Seconds at 10x', 'Growth', 'Peak MB', 'Peak MB at 10x'];
  const row = table('Jobs at ten times the input, default memory budget', ...columns);
  for (const { name, job, key } of CASES) {
    if (!wanted(name)) continue;
    const [small, large] = [1, 10].map((copies) => {
      const input = writeInput(copies, key);
      const output = scratch('output');
      const { size } = statSync(input);
      const measured = measureProcess(seqfileRun(projectPath(job), input, output));
      const parts = partFiles(output);
      // The keyed jobs write every line back.
      const amount = key ? parts.reduce((total, part) => total + statSync(part).size, 0) : totalCount(parts);
      if (key) expectSame('the sizes of input and output', size, amount);
      for (const path of [input, output]) rmSync(path, { recursive: true });
      return { ...measured, size, amount };
    });
    expectSame('ten times the small result and the large one', 10 * small.amount, large.amount);
    const growth = times(large.seconds / small.seconds);
    row(name, small.size / 1e6, small.seconds, large.seconds, growth, small.megabytes, large.megabytes);
  }
};

export default suite;
