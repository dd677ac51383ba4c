import type { SpillStore } from '../../sort/store.js';
import { locatePath } from '../../storage/locate.js';
import type { Sink } from '../../storage/types.js';
import { Configuration } from '../configuration.js';
import { type Counter, OUTPUT_COUNTERS } from '../counters.js';
import type { Job } from '../job.js';
import { chooseOutput } from '../output/choose.js';
import { runMapTask } from './map-task.js';
import { runReduceTask } from './reduce-task.js';
import type { Task, TaskEnvironment, TaskResult } from './task.js';

/** What all the tasks of one job share. Plain data. */
export interface JobSettings {
  /** The job's place in its chain. */
  step: number;
  properties: Record<string, string>;
  reducers: number;
  sideFiles: string[];
  /** The directory that part files go to. */
  output: string;
  sortBytes: number;
}

export function runTask(environment: TaskEnvironment, task: Task): Promise<TaskResult> {
  return task.phase === 'map' ? runMapTask(environment, task) : runReduceTask(environment, task);
}

/** The environment of a task that writes files. */
export function fileEnvironment(
  job: Job,
  settings: JobSettings,
  store: SpillStore,
  onProgress: TaskEnvironment['onProgress'],
): TaskEnvironment {
  const config = new Configuration(settings.properties);
  const { fileSystems } = job;
  return {
    ...settings,
    job,
    config,
    store,
    onProgress,
    async openOutput(name, types, counters) {
      const { fileSystem, path: directory } = await locatePath(settings.output, job);
      const bytesWritten = counters.get(OUTPUT_COUNTERS, 'Bytes Written');
      const create = async (path: string) =>
        counted(await fileSystem.create(fileSystem.join(directory, path), {}), bytesWritten);
      return chooseOutput(job.output, config).open({ name, types, config, fileSystems, create });
    },
  };
}

function counted(sink: Sink, bytesWritten: Counter): Sink {
  return {
    write(bytes) {
      bytesWritten.increment(bytes.length);
      return sink.write(bytes);
    },
    commit: () => sink.commit(),
    abort: (reason) => sink.abort(reason),
  };
}
