// Shares codec work between the calling thread and a few workers. A task goes to a worker that has room for it,
// and otherwise runs at once, so the load balances itself and nothing waits for a worker to start.

import { availableParallelism } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { isMainThread, MessageChannel, receiveMessageOnPort, Worker } from 'node:worker_threads';
import type { Column } from '../../bytes/column.js';
import { type CodecName, codecs } from '../builtin.js';
import type { Codec } from '../codec.js';
import type { Keep, TaskResult, TaskSettings } from '../task.js';

// Code that already runs in a worker has the other cores in use.
const MAX_WORKERS = isMainThread ? Math.min(availableParallelism() - 1, 4) : 0;
const TASKS_PER_WORKER = 3;
// A worker gets one task fewer of those that take this long, or the caller would wait for them at the end.
const SLOW_TASK_MS = 8;
// Work that is this quick costs less than passing its bytes to a worker and back.
const QUICK_MS_PER_BYTE = 0.6 / 2 ** 20;
// A worker costs about 40 ms of another core, so a small file never starts one.
const BUSY_MS_BEFORE_WORKER = 20;
const IDLE_MS_BEFORE_EXIT = 5000;
const BYTES_PER_TURN = 8 * 2 ** 20;
const MIN_SHARED_BYTES = 16 * 1024;
const MAX_SHARED_BYTES = 8 * 2 ** 20;

export const TASKS_IN_FLIGHT = MAX_WORKERS === 0 ? 1 : (MAX_WORKERS + 1) * TASKS_PER_WORKER + 1;

export interface TaskMessage {
  codec: CodecName;
  settings: TaskSettings;
  input: Column;
  /** Shared memory for the output, if it fits. Otherwise it comes in new memory. */
  room: Uint8Array | undefined;
}

const workers = new Set<CodecWorker>();
const msPerByte = new WeakMap<TaskSettings, number>();

let busyMs = 0;
let lastTaskMs = 0;
let bytesSinceTurn = 0;
let workersFail = false;

export function schedule(
  codec: Codec,
  settings: TaskSettings,
  input: Column,
  runHere: (input: Column) => TaskResult,
  keep: Keep | undefined,
): TaskResult | Promise<TaskResult> {
  const name = codec.name as CodecName;
  const size = input.bounds[input.bounds.length - 1] - input.bounds[0] || 0;
  if (codecs[name] !== codec || size < MIN_SHARED_BYTES || size > MAX_SHARED_BYTES)
    return afterTurn(runHere(input), size);
  const isQuick = (msPerByte.get(settings) ?? Infinity) < QUICK_MS_PER_BYTE;
  if (!isQuick)
    for (const worker of workers) if (worker.hasRoom()) return worker.run(name, settings, input, runHere, keep);
  if (busyMs > BUSY_MS_BEFORE_WORKER && workers.size < MAX_WORKERS && !workersFail) {
    busyMs = 0;
    try {
      workers.add(new CodecWorker());
    } catch {
      workersFail = true;
    }
  }
  const before = performance.now();
  const result = runHere(input);
  lastTaskMs = performance.now() - before;
  if (!isQuick) busyMs += lastTaskMs;
  msPerByte.set(settings, lastTaskMs / size);
  return afterTurn(result, size);
}

/** LZ4's buffers are freed only by the event loop, which a caller that does no slow I/O would never reach. */
function afterTurn(result: TaskResult, size: number): TaskResult | Promise<TaskResult> {
  bytesSinceTurn += size;
  if (bytesSinceTurn < BYTES_PER_TURN) return result;
  bytesSinceTurn = 0;
  return setImmediate(result);
}

class CodecWorker {
  private readonly channel = new MessageChannel();
  private readonly port = this.channel.port1;
  private readonly pending: { resolve(result: TaskResult): void; runHere(): TaskResult; keep?: Keep }[] = [];
  private readonly idle = setTimeout(() => this.pending.length === 0 && this.stop(), IDLE_MS_BEFORE_EXIT).unref();
  private readonly thread: Worker;
  /** Shared memory, used in turn. A transfer would detach a buffer, which slows every typed array of this thread. */
  private readonly slots: SharedArrayBuffer[] = [];
  private sent = 0;
  private ready = false;

  constructor() {
    const { port2 } = this.channel;
    this.thread = new Worker(new URL('./codec-worker.js', import.meta.url), {
      workerData: port2,
      transferList: [port2],
      execArgv: [],
      resourceLimits: { maxYoungGenerationSizeMb: 1 },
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
    return this.ready && this.pending.length < TASKS_PER_WORKER - Number(lastTaskMs > SLOW_TASK_MS);
  }

  run(
    codec: CodecName,
    settings: TaskSettings,
    { bytes, bounds }: Column,
    runHere: (input: Column) => TaskResult,
    keep: Keep | undefined,
  ): Promise<TaskResult> {
    const source = bytes.subarray(bounds[0], bounds[bounds.length - 1]);
    // The engine copies shared memory by words only where both sides are aligned alike.
    const shift = source.byteOffset & 7;
    const turn = this.sent++ % TASKS_PER_WORKER;
    const inputEnd = 8 * Math.ceil((shift + source.length) / 8);
    const size = keep ? 2 * inputEnd : inputEnd;
    if (!(this.slots[turn]?.byteLength >= size))
      this.slots[turn] = new SharedArrayBuffer(2 ** Math.ceil(Math.log2(size)));
    const room = keep && new Uint8Array(this.slots[turn], inputEnd);
    const input = {
      bytes: new Uint8Array(this.slots[turn], 0, shift + source.length),
      bounds: bounds.map((bound) => bound - bounds[0] + shift),
    };
    input.bytes.set(source, shift);
    this.port.postMessage({ codec, settings, input, room } satisfies TaskMessage);
    this.port.ref();
    return new Promise((resolve) =>
      this.pending.push({ resolve, keep, runHere: () => runHere({ ...input, bytes: input.bytes.slice() }) }),
    );
  }

  private receive(message: TaskResult | 'ready'): void {
    if (message === 'ready') this.ready = true;
    else this.finish(message);
    if (this.pending.length > 0) return;
    this.port.unref();
    this.idle.refresh();
  }

  private finish({ column: { bytes, bounds }, failure }: TaskResult): void {
    const task = this.pending.shift();
    const isShared = bytes.buffer instanceof SharedArrayBuffer;
    task?.resolve({ column: { bytes: task.keep && isShared ? task.keep(bytes) : bytes, bounds }, failure });
  }

  private stop(): void {
    workers.delete(this);
    this.port.close();
    void this.thread.terminate();
    for (const { resolve, runHere } of this.pending.splice(0)) resolve(runHere());
  }
}
