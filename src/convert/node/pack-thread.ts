import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { type ReadTask, readSmallFiles } from './pack-read.js';

// Fewer batches are done before a thread has started.
const TASKS_BEFORE_THREAD = 4;
const MAX_WAITING = 4;

/** Shares the reading of small files between this thread and a second one. */
export class SmallFileReader {
  private thread: Worker | undefined;
  private isOnline = false;
  private tasks = 0;
  private readonly waiting: ((ends: number[]) => void)[] = [];

  read(task: ReadTask): number[] | Promise<number[]> {
    if (++this.tasks === TASKS_BEFORE_THREAD && availableParallelism() > 1) this.start();
    if (!this.isOnline || this.waiting.length === MAX_WAITING) return readSmallFiles(task);
    this.thread?.postMessage(task);
    return new Promise((resolve) => this.waiting.push(resolve));
  }

  close(): void {
    void this.thread?.terminate();
  }

  // The thread only adds speed. Where it cannot run, as in a bundle, its files come back unread.
  private start(): void {
    try {
      this.thread = new Worker(new URL('./pack-worker.js', import.meta.url), { execArgv: [] });
    } catch {
      return;
    }
    this.thread
      .on('online', () => {
        this.isOnline = true;
      })
      .on('message', (ends: number[]) => this.waiting.shift()?.(ends))
      .on('error', () => {})
      .on('exit', () => {
        this.isOnline = false;
        for (const resolve of this.waiting.splice(0)) resolve([]);
      });
  }
}
