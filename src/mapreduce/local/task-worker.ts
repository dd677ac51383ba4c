import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { importJobs } from '../bundle.js';
import { packError } from '../tasks/failure.js';
import { InProcessExecutor } from './executor.js';
import type { Reply, Request, WorkerSetup } from './worker-executor.js';

const REPORT_MS = 100;

const port = parentPort as MessagePort;
const { id, scratch, path, compiled } = workerData as WorkerSetup;
const send = (reply: Reply) => port.postMessage(reply);
let executor: InProcessExecutor | undefined;
let reported = 0;

function report(progress: number): void {
  if (performance.now() - reported < REPORT_MS) return;
  reported = performance.now();
  send({ progress });
}

// Deep enough to reach the job's own line from inside `emit`.
Error.stackTraceLimit = 30;

port.on('message', async (request: Request) => {
  if (request === 'exit') process.exit(0);
  try {
    executor ??= new InProcessExecutor(await importJobs(compiled, path), scratch, id);
    send({ result: await executor.run(request.settings, request.task, report) });
  } catch (error) {
    send({ error: packError(error) });
  }
});
