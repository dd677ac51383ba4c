import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratch, sentences } from '../support/data.js';
import { LINES } from '../support/jobs.js';
import { type CommandLine, measureProcess, run, seqfile, timeProcess } from '../support/process.js';
import { median, type Suite, table, times } from '../support/table.js';

const FILES = Math.ceil(LINES / 40);
const FILES_IN_FOLDER = 500;

/** Files of about 100 bytes to 4 KB. */
function makeTree(root: string, count: number): void {
  let index = 0;
  for (const sentence of sentences(count)) {
    const folder = join(root, `folder-${Math.floor(index / FILES_IN_FOLDER)}`);
    if (index % FILES_IN_FOLDER === 0) mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `file-${index}.txt`), `${sentence}\n`.repeat(1 + (index++ % 45)));
  }
}

const suite: Suite = async (wanted) => {
  const row = table(
    'Small files, seconds for the whole process',
    'Task',
    '`seqfile`',
    '`tar`',
    'Time over tar',
    'Peak MB',
  );
  for (const [count, rounds] of [
    [FILES, 5],
    [4 * FILES, 1],
  ]) {
    if (!wanted(`${count} files`)) continue;
    const tree = scratch(`${count}-tree`);
    makeTree(tree, count);
    const compare = (task: string, ours: (output: string) => CommandLine, theirs: (output: string) => CommandLine) => {
      // Each round has a new output: ext4 is slow to reuse the inodes of files that were just removed.
      const output = (side: string, round: number) => scratch(`${count}-${task}-${side}-${round}`);
      const seconds: [number[], number[]] = [[], []];
      for (let round = 0; round < rounds; round++) {
        if (task === 'unpack') mkdirSync(output('tar', round));
        for (const [side, command] of [ours(output('ours', round)), theirs(output('tar', round))].entries()) {
          seconds[side].push(timeProcess(command, 1, { before: () => run(['sync']) }));
        }
      }
      const [ourTime, theirTime] = seconds.map(median);
      const { megabytes } = measureProcess(ours(output('ours', rounds)));
      row(`${task} ${count} files`, ourTime, theirTime, times(ourTime / theirTime), megabytes);
      return [output('ours', 0), output('tar', 0)];
    };
    const [packed, tarred] = compare(
      'pack',
      (output) => seqfile('pack', tree, '-o', output),
      (output) => ['tar', '-cf', output, '-C', tree, '.'],
    );
    const copies = compare(
      'unpack',
      (output) => seqfile('unpack', packed, '-o', output),
      (output) => ['tar', '-xf', tarred, '-C', output],
    );
    for (const copy of copies) run(['diff', '-rq', tree, copy]);
  }
};

export default suite;
