// Shares codec work between the calling thread and a few workers. A task goes to a worker that has room for it,
// and otherwise runs at once, so the load balances itself and nothing waits for a worker to start.

import { availableParallelism } from 'node:os';
import { isMainThread, MessageChannel, receiveMessageOnPort, Worker } from 'node:worker_threads';
import type { Column } from '../../bytes/column.js';
import { type CodecName, codecs } from '../builtin.js';
import type { Codec } from '../codec.js';
import type { TaskResult, TaskSettings } from '../task.js';

// Code that already runs in a worker has the other cores in use.
const MAX_WORKERS = isMainThread ? Math.min(availableParallelism() - 1, 4) : 0;
const TASKS_PER_WORKER = 3;
// A worker costs about 40 ms of another core, so a small file never starts one.
const BUSY_MS_BEFORE_WORKER = 20;
const IDLE_MS_BEFORE_EXIT = 5000;
const MIN_SHARED_BYTES = 16 * 1024;
const MAX_SHARED_BYTES = 32 * 2 ** 20;

export const TASKS_IN_FLIGHT = MAX_WORKERS === 0 ? 1 : (MAX_WORKERS + 1) * TASKS_PER_WORKER + 1;

export interface TaskMessage {
  codec: CodecName;
  settings: TaskSettings;
  input: Column;
}

const workers = new Set<CodecWorker>();
let busyMs = 0;
let workersFail = false;

export function schedule(
  codec: Codec,
  settings: TaskSettings,
  input: Column,
  runHere: () => TaskResult,
): TaskResult | Promise<TaskResult> {
  const name = codec.name as CodecName;
  const start = input.bounds[0];
  const end = input.bounds[input.bounds.length - 1];
  if (codecs[name] !== codec || end - start < MIN_SHARED_BYTES || end - start > MAX_SHARED_BYTES) return runHere();
  for (const worker of workers) {
    if (!worker.hasRoom()) continue;
    const copy = { bytes: input.bytes.slice(start, end), bounds: input.bounds.map((bound) => bound - start) };
    return worker.run({ codec: name, settings, input: copy }, runHere);
  }
  if (busyMs > BUSY_MS_BEFORE_WORKER && workers.size < MAX_WORKERS && !workersFail) {
    busyMs = 0;
    try {
      workers.add(new CodecWorker());
    } catch {
      workersFail = true;
    }
  }
  const before = performance.now();
  const result = runHere();
  busyMs += performance.now() - before;
  return result;
}

class CodecWorker {
  private readonly channel = new MessageChannel();
  private readonly port = this.channel.port1;
  private readonly pending: { resolve(result: TaskResult): void; runHere(): TaskResult }[] = [];
  private readonly idle = setTimeout(() => this.pending.length === 0 && this.stop(), IDLE_MS_BEFORE_EXIT).unref();
  private readonly thread: Worker;
  private ready = false;

  constructor() {
    const { port2 } = this.channel;
    this.thread = new Worker(new URL('./worker.js', import.meta.url), {
      workerData: port2,
      transferList: [port2],
      execArgv: [],
    });
    // A bundler may have left the worker's file behind. Its tasks then run here.
    this.thread.on('error', () => {
      workersFail = true;
      this.stop();
    });
    this.thread.unref();
    this.port.on('message', (message) => this.receive(message)).unref();
  }

  hasRoom(): boolean {
    // A busy caller may not reach the event loop for a long time.
    for (let next = receiveMessageOnPort(this.port); next; next = receiveMessageOnPort(this.port)) {
      this.receive(next.message);
    }
    return this.ready && this.pending.length < TASKS_PER_WORKER;
  }

  run(task: TaskMessage, runHere: () => TaskResult): Promise<TaskResult> {
    this.port.postMessage(task, [task.input.bytes.buffer, task.input.bounds.buffer] as ArrayBuffer[]);
    this.port.ref();
    return new Promise((resolve) => this.pending.push({ resolve, runHere }));
  }

  private receive(message: TaskResult | 'ready'): void {
    if (message === 'ready') this.ready = true;
    else this.pending.shift()?.resolve(message);
    if (this.pending.length > 0) return;
    this.port.unref();
    this.idle.refresh();
  }

  private stop(): void {
    workers.delete(this);
    this.port.close();
    void this.thread.terminate();
    for (const { resolve, runHere } of this.pending.splice(0)) resolve(runHere());
  }
}
