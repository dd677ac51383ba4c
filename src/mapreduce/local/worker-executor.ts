import { Worker } from 'node:worker_threads';
import { SequenceFileError } from '../../errors.js';
import { type PackedError, taskFailure, unpackError } from '../tasks/failure.js';
import type { JobSettings } from '../tasks/run-task.js';
import type { Task, TaskResult } from '../tasks/task.js';
import type { Executor } from './executor.js';

const YOUNG_GENERATION_MB = 32;
const GRACE_MS = 500;

export interface WorkerSetup {
  id: number;
  scratch: string;
  /** The job's module, and what it will be compiled to before the first task. */
  path: string;
  compiled: string;
}

export type Request = { settings: JobSettings; task: Task } | 'exit';
export type Reply = { progress: number } | { result: TaskResult } | { error: PackedError };

/** Runs tasks on a thread of its own. */
export class WorkerExecutor implements Executor {
  /** Shared, since a busy thread reads no messages. */
  private readonly stopping = new Int32Array(new SharedArrayBuffer(4));
  private readonly thread: Worker;
  private readonly exited: Promise<void>;
  private failure: Error | undefined;
  private task:
    | { resolve(result: TaskResult): void; reject(error: Error): void; onProgress(bytes: number): void }
    | undefined;

  constructor(setup: WorkerSetup) {
    this.thread = new Worker(new URL('./task-worker.js', import.meta.url), {
      workerData: { ...setup, stopping: this.stopping },
      execArgv: [],
      resourceLimits: { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB },
    });
    this.thread.on('message', (reply: Reply) => {
      const { task } = this;
      if ('progress' in reply) return task?.onProgress(reply.progress);
      this.task = undefined;
      if ('result' in reply) task?.resolve(reply.result);
      else task?.reject(unpackError(reply.error));
    });
    this.thread.on('error', (error) => {
      this.failure = taskFailure(error, 'the job failed');
    });
    this.exited = new Promise((resolve) => {
      this.thread.on('exit', (status) => {
        const early = this.task || status !== 0;
        if (early)
          this.failure ??= new SequenceFileError('JOB_FAILED', `the job ended its thread with the status ${status}`);
        if (this.failure) this.task?.reject(this.failure);
        resolve();
      });
    });
  }

  run(settings: JobSettings, task: Task, onProgress: (bytes: number) => void): Promise<TaskResult> {
    return new Promise((resolve, reject) => {
      if (this.failure) return reject(this.failure);
      this.task = { resolve, reject, onProgress };
      this.thread.postMessage({ settings, task } satisfies Request);
    });
  }

  async stop(): Promise<void> {
    // The thread ends by itself if it can, so that `cleanup` runs and what the job printed is not lost.
    Atomics.store(this.stopping, 0, 1);
    this.thread.postMessage('exit' satisfies Request);
    const impatience = this.task && setTimeout(() => this.thread.terminate(), GRACE_MS);
    await this.exited;
    clearTimeout(impatience);
  }

  /** Throws an error that the job raised outside any task, such as from a promise that it did not return. */
  check(): void {
    if (this.failure) throw this.failure;
  }
}
