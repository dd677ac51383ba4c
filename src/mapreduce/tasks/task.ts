import { basename } from 'node:path';
import type { Extent, SpillStore } from '../../sort/store.js';
import { invalidJob } from '../check-job.js';
import type { Configuration } from '../configuration.js';
import { type Counter, CounterSet, type Counters } from '../counters.js';
import type { InputSplit } from '../input/format.js';
import type { Job, RecordTypes, TaskContext } from '../job.js';
import type { RecordWriter } from '../output/format.js';
import { taskFailure } from './failure.js';

/** Plain data, like the other tasks and results here, so that it can go to another thread or machine. */
export interface MapTask {
  phase: 'map';
  index: number;
  /** Which of the job's inputs the splits belong to. */
  input: number;
  splits: InputSplit[];
}

export interface ReduceTask {
  phase: 'reduce';
  index: number;
  /** In the order of the map tasks that wrote them. */
  segments: Extent[];
}

export type Task = MapTask | ReduceTask;

export interface TaskResult {
  counters: Counters;
  /** For each reducer, what a map task has for it. */
  segments: Extent[][];
}

/** What a runner gives to a task. */
export interface TaskEnvironment {
  job: Job;
  config: Configuration;
  reducers: number;
  /** Local paths. */
  sideFiles: readonly string[];
  store: SpillStore;
  /** The bytes that sorting or merging may hold. */
  sortBytes: number;
  openOutput(name: string, types: RecordTypes, counters: CounterSet): Promise<RecordWriter>;
  /** Told how many of the task's input bytes are done. It may throw to stop the task. */
  onProgress(bytes: number): void;
}

export function taskBytes(task: Task): number {
  const sizes =
    task.phase === 'map' ? task.splits.map(({ start, end }) => end - start) : task.segments.map(({ length }) => length);
  return sizes.reduce((total, size) => total + (Number.isFinite(size) ? size : 0), 0);
}

export function isPromise(result: unknown): result is PromiseLike<unknown> {
  return typeof result === 'object' && result !== null && 'then' in result;
}

export class Context implements TaskContext {
  readonly config: Configuration;
  readonly phase: Task['phase'];
  readonly task: number;
  readonly counters = new CounterSet();
  state: unknown;
  inputFile: string | undefined;

  constructor(
    private readonly environment: TaskEnvironment,
    { phase, index }: Task,
  ) {
    this.config = environment.config;
    this.phase = phase;
    this.task = index;
  }

  counter(group: string, name: string): Counter {
    return this.counters.get(group, name);
  }

  sideFile(name: string): string {
    const path = this.environment.sideFiles.find((file) => basename(file) === name);
    if (path === undefined)
      throw invalidJob(`there is no side file ${name}; pass it with --files, or list it in the job's \`files\``);
    return path;
  }

  /** Runs `work` between the job's `setup` and `cleanup`. */
  async within(work: () => Promise<void>): Promise<void> {
    const { setup, cleanup } = this.environment.job;
    this.state = await this.call('setup', () => setup?.(this as TaskContext<undefined>));
    try {
      await work();
    } catch (error) {
      // The first failure is the one to report.
      await this.call('cleanup', () => cleanup?.(this)).catch(() => {});
      throw error;
    }
    await this.call('cleanup', () => cleanup?.(this));
  }

  /** Runs one of the job's functions, and names it if it fails. */
  async call<T>(name: string, run: () => T): Promise<Awaited<T>> {
    try {
      return await run();
    } catch (error) {
      throw taskFailure(error, `${name} failed`);
    }
  }
}
