import { entryCount, entryOf } from '../bytes/column.js';
import type { KeyValue } from '../files/reader-options.js';
import { memoryStore } from '../sort/store.js';
import { deserialize } from '../writables/writable.js';
import { checkJob } from './check-job.js';
import { CounterSet, type Counters } from './counters.js';
import type { InputFormat } from './input/format.js';
import type { Job } from './job.js';
import { assignPaths, checkSettings } from './plan.js';
import { configure, findSideFiles } from './run.js';
import type { RunOptions } from './runner.js';
import { runTask } from './tasks/run-task.js';
import type { Task, TaskEnvironment } from './tasks/task.js';

type Records = readonly KeyValue<unknown, unknown>[];

const SORT_BYTES = 64 * 2 ** 20;

/** What `testJob` gives. */
export interface TestResult {
  /** The records of all parts, in order. */
  records: KeyValue<unknown, unknown>[];
  /** The records of each part file. */
  parts: KeyValue<unknown, unknown>[][];
  counters: Counters;
}

/**
 * Runs a job on an array of `{ key, value }` records, with the real tasks and no files. A job with several inputs takes
 * an array of such arrays.
 */
export async function testJob(
  definition: Job,
  input: Records | readonly Records[],
  options: Pick<RunOptions, 'config' | 'reducers' | 'files'> = {},
): Promise<TestResult> {
  const checked = checkJob(definition);
  const arrays = (Array.isArray(input[0]) ? input : [input]) as readonly Records[];
  assignPaths(checked, arrays.map(String));
  const inputs = checked.inputs.map((entry, index) => ({
    ...entry,
    format: arrayFormat(entry.format, checked.inputs.length > 1 ? arrays[index] : arrays.flat()),
  }));
  const job = { ...checked, inputs };
  const config = configure(job, options);
  const parts: TestResult['parts'] = [];
  const environment: TaskEnvironment = {
    job,
    config,
    reducers: await checkSettings(job, config),
    sideFiles: findSideFiles([...(job.files ?? []), ...(options.files ?? [])]),
    store: memoryStore(),
    sortBytes: SORT_BYTES,
    onProgress() {},
    async openOutput(_name, types) {
      const part: TestResult['records'] = [];
      parts.push(part);
      return {
        async write(column) {
          for (let i = 0; i < entryCount(column); i += 2) {
            part.push({
              key: deserialize(types.key, entryOf(column, i)),
              value: deserialize(types.value, entryOf(column, i + 1)),
            });
          }
        },
        async close() {},
        async abort() {},
      };
    },
  };
  const counters = new CounterSet();
  const run = async (task: Task) => {
    const result = await runTask(environment, task);
    counters.add(result.counters);
    return result.segments;
  };
  const mapped = [];
  for (const index of inputs.keys()) {
    mapped.push(
      await run({ phase: 'map', index, input: index, splits: [{ path: `input ${index}`, start: 0, end: 0 }] }),
    );
  }
  for (let index = 0; index < environment.reducers; index++) {
    await run({ phase: 'reduce', index, segments: mapped.flatMap((segments) => segments[index]) });
  }
  return { records: parts.flat(), parts, counters: counters.toRecord() };
}

/** A record's index stands for its offset. */
function arrayFormat(format: InputFormat, records: Records): InputFormat {
  return {
    ...format,
    async *batches() {
      yield {
        count: records.length,
        position: 0,
        key: (i) => records[i].key,
        value: (i) => records[i].value,
        offset: (i) => i,
      };
    },
  };
}
