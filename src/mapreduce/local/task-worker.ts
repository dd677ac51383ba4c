import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { importJobs } from '../bundle.js';
import { packError } from '../tasks/failure.js';
import { InProcessExecutor } from './executor.js';
import type { Reply, Request, WorkerSetup } from './worker-executor.js';

const REPORT_MS = 100;

const port = parentPort as MessagePort;
const { id, scratch, path, compiled, stopping } = workerData as WorkerSetup & { stopping: Int32Array };
const send = (reply: Reply) => port.postMessage(reply);
let executor: InProcessExecutor | undefined;
let reported = 0;

function report(progress: number): void {
  if (Atomics.load(stopping, 0) !== 0) throw new Error('the task was stopped');
  if (performance.now() - reported < REPORT_MS) return;
  reported = performance.now();
  send({ progress });
}

async function exit(): Promise<void> {
  await executor?.stop();
  // Node 20 can abort the process if a thread ends while its code is being optimized in the background. Turning
  // coverage on is the one call that waits for the optimizer.
  if (executor && process.features.inspector) {
    const session = new (await import('node:inspector')).Session();
    session.connect();
    session.post('Profiler.enable');
    session.post('Profiler.startPreciseCoverage');
    session.disconnect();
  }
  process.exit(0);
}

// Deep enough to reach the job's own line from inside `emit`.
Error.stackTraceLimit = 30;

port.on('message', async (request: Request) => {
  if (request === 'exit') return exit();
  try {
    executor ??= new InProcessExecutor(await importJobs(compiled, path), scratch, id);
    send({ result: await executor.run(request.settings, request.task, report) });
  } catch (error) {
    send({ error: packError(error) });
  }
});
