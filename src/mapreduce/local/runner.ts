import { availableParallelism } from 'node:os';
import { integerOption } from '../../errors.js';
import { CounterSet, type Counters } from '../counters.js';
import type { Job } from '../job.js';
import type { Runner, RunOptions, Step } from '../runner.js';
import type { JobSettings } from '../tasks/run-task.js';
import { type Task, type TaskResult, taskBytes } from '../tasks/task.js';
import { type Executor, InProcessExecutor } from './executor.js';
import { WorkerExecutor, type WorkerSetup } from './worker-executor.js';

const MB = 2 ** 20;
const DEFAULT_MEMORY = 1e9;
// What the process and each thread need whatever they sort.
const PROCESS_BYTES = 100 * MB;
const THREAD_BYTES = 100 * MB;
// A sort buffer grows by doubling, and the one before it waits for the collector.
const SORT_HEADROOM = 4;
const MIN_SORT_BYTES = 4 * MB;
// Larger buffers are slower, since they fit no cache.
const MAX_SORT_BYTES = 40 * MB;

/** Runs tasks on this machine: on worker threads if the job is a module that they can load, and otherwise in process. */
export class LocalRunner implements Runner {
  private readonly executors: Executor[] = [];
  private readonly threads: number;
  private readonly sortBytes: number;

  constructor(
    private readonly scratch: string,
    private readonly module: Pick<WorkerSetup, 'path' | 'compiled'> | undefined,
    private readonly options: RunOptions,
  ) {
    const memory = integerOption('memory', options.memory ?? DEFAULT_MEMORY, 1) - PROCESS_BYTES;
    const affordable = Math.max(Math.floor(memory / (THREAD_BYTES + SORT_HEADROOM * MIN_SORT_BYTES)), 1);
    const asked = integerOption('workers', options.workers ?? Math.min(availableParallelism(), affordable), 0, 1024);
    this.threads = module ? asked : 0;
    const share = (memory / Math.max(this.threads, 1) - THREAD_BYTES) / SORT_HEADROOM;
    this.sortBytes = Math.floor(Math.min(Math.max(share, MIN_SORT_BYTES), MAX_SORT_BYTES));
    // These load while the job compiles.
    this.startThreads(2);
  }

  async runStep(jobs: readonly Job[], { maps, sortBytes = this.sortBytes, ...step }: Step): Promise<Counters> {
    if (this.threads === 0 && this.executors.length === 0)
      this.executors.push(new InProcessExecutor(jobs, this.scratch));
    const settings = { ...step, sortBytes };
    const mapped = await this.runPhase(settings, maps);
    const reduces = Array.from({ length: step.reducers }, (_, index): Task => {
      return { phase: 'reduce', index, segments: mapped.flatMap(({ segments }) => segments[index]) };
    });
    const counters = new CounterSet();
    for (const result of [...mapped, ...(await this.runPhase(settings, reduces))]) counters.add(result.counters);
    return counters.toRecord();
  }

  async finish(): Promise<void> {
    await this.stop();
    for (const executor of this.executors) if (executor instanceof WorkerExecutor) executor.check();
  }

  async stop(): Promise<void> {
    await Promise.all(this.executors.map((executor) => executor.stop()));
  }

  private startThreads(wanted: number): void {
    const { executors, module, scratch } = this;
    while (module && executors.length < Math.min(wanted, this.threads)) {
      executors.push(new WorkerExecutor({ ...module, scratch, id: executors.length }));
    }
  }

  private async runPhase(settings: JobSettings, tasks: readonly Task[]): Promise<TaskResult[]> {
    this.startThreads(tasks.length);
    const { onProgress, signal } = this.options;
    const total = tasks.reduce((sum, task) => sum + taskBytes(task), 0);
    const results: TaskResult[] = [];
    let done = 0;
    let next = 0;
    const work = async (executor: Executor) => {
      while (next < tasks.length) {
        signal?.throwIfAborted();
        const task = tasks[next++];
        let counted = 0;
        const report = (bytes: number) => {
          done += bytes - counted;
          counted = bytes;
          onProgress?.({ step: settings.step, phase: task.phase, done, total });
        };
        results[task.index] = await executor.run(settings, task, report);
        report(taskBytes(task));
      }
    };
    try {
      await Promise.all(this.executors.map(work));
    } finally {
      next = tasks.length;
    }
    return results;
  }
}
