import { integerOption, SequenceFileError } from '../errors.js';
import type { ListOptions } from '../storage/list.js';
import { serializedOperations } from '../writables/writable.js';
import { invalidJob } from './check-job.js';
import type { Configuration } from './configuration.js';
import type { InputSplit } from './input/format.js';
import type { Job } from './job.js';
import { chooseOutput } from './output/choose.js';
import { mappedTypes } from './tasks/map-task.js';
import { reducedTypes } from './tasks/reduce-task.js';
import type { MapTask } from './tasks/task.js';

const MAX_REDUCERS = 100_000;
const BLOCK_BYTES = 32 * 2 ** 20;
const MIN_BLOCK_BYTES = 4 * 2 ** 20;
const TASKS_A_ROUND = 8;
// Up to here each split has a task of its own, as in Hadoop.
const MAX_UNSHARED_SPLITS = 32;
// Opening a file takes about as long as reading this much of one.
const FILE_COST_BYTES = 16 * 1024;

/** Checks what the configuration asks of a job, and returns its number of reducers. */
export async function checkSettings(job: Job, config: Configuration): Promise<number> {
  const asked = config.getNumber('mapreduce.job.reduces') ?? job.reducers ?? 1;
  const reducers = job.shuffle ? integerOption('the number of reducers', asked, 0, MAX_REDUCERS) : 0;
  const { key } = mappedTypes(job);
  if (reducers > 1 && !job.partition && !serializedOperations(key).hash) {
    throw invalidJob(
      `several reducers need a \`partition\` function, or a \`hash\` on the Writable of ${key.className}`,
    );
  }
  await chooseOutput(job.output, config).check?.(reducers > 0 ? reducedTypes(job) : mappedTypes(job), config);
  return reducers;
}

/** The paths of each of a job's inputs. */
export function assignPaths(job: Job, paths: readonly string[]): string[][] {
  const { length } = job.inputs;
  if (length === 1 && paths.length > 0) return [[...paths]];
  if (length === paths.length) return paths.map((path) => [path]);
  const reason = `the job has ${length} input${length > 1 ? 's' : ''} and was given ${paths.length} paths; give each input one path, glob or comma list`;
  throw new SequenceFileError('INVALID_OPTION', reason);
}

/** The map tasks, in input order. They depend on the input alone, so that results cannot depend on the machine. */
export async function planMaps(
  job: Job,
  paths: readonly string[][],
  config: Configuration,
  reducers: number,
  options: ListOptions,
): Promise<MapTask[]> {
  const tasks: MapTask[] = [];
  for (const [input, { format }] of job.inputs.entries()) {
    // A map-only job's part files show its splits, so it keeps Hadoop's.
    const blockSize = reducers > 0 ? evenBlockSize : undefined;
    const splits = await format.getSplits(paths[input], {
      ...options,
      fileSystems: job.fileSystems,
      config,
      blockSize,
    });
    for (const shared of shareTasks(splits)) tasks.push({ phase: 'map', index: tasks.length, input, splits: shared });
  }
  return tasks;
}

/** A size that cuts the input into a multiple of eight, which keeps two, four or eight cores evenly busy. */
function evenBlockSize(totalBytes: number): number {
  const rounds = Math.ceil(totalBytes / (TASKS_A_ROUND * BLOCK_BYTES)) || 1;
  return Math.max(Math.ceil(totalBytes / (rounds * TASKS_A_ROUND)), MIN_BLOCK_BYTES);
}

/** Lets neighbouring small files share a task. The splits of one file never do. */
function shareTasks(splits: readonly InputSplit[]): InputSplit[][] {
  if (splits.length <= MAX_UNSHARED_SPLITS) return splits.map((split) => [split]);
  const cost = ({ start, end }: InputSplit) => end - start + FILE_COST_BYTES;
  const target = evenBlockSize(splits.reduce((total, split) => total + cost(split), 0));
  const tasks: InputSplit[][] = [];
  let room = 0;
  for (const split of splits) {
    if (cost(split) > room || split.start > 0) {
      tasks.push([]);
      room = target;
    }
    tasks[tasks.length - 1].push(split);
    room -= cost(split);
  }
  return tasks;
}
