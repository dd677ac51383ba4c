import { join } from 'node:path';
import { FileStore } from '../../sort/node/file-store.js';
import type { Job } from '../job.js';
import { fileEnvironment, type JobSettings, runTask } from '../tasks/run-task.js';
import type { Task, TaskResult } from '../tasks/task.js';

/** Runs one task at a time. */
export interface Executor {
  run(settings: JobSettings, task: Task, onProgress: (bytes: number) => void): Promise<TaskResult>;
  /** Ends it, with any task that is under way, and resolves once it touches no more files. */
  stop(): Promise<void>;
}

/** Runs tasks on the calling thread. */
export class InProcessExecutor implements Executor {
  private readonly store: FileStore;
  private running: Promise<unknown> | undefined;
  private stopped = false;

  constructor(
    private readonly jobs: readonly Job[],
    scratch: string,
    id = 0,
  ) {
    this.store = new FileStore(join(scratch, `spill-${id}`));
  }

  run(settings: JobSettings, task: Task, onProgress: (bytes: number) => void): Promise<TaskResult> {
    const environment = fileEnvironment(this.jobs[settings.step], settings, this.store, (bytes) => {
      if (this.stopped) throw new Error('the task was stopped');
      onProgress(bytes);
    });
    const running = runTask(environment, task);
    this.running = running.catch(() => {});
    return running;
  }

  async stop(): Promise<void> {
    this.stopped = true;
    await this.running;
    this.store.close();
  }
}
