import { discardUnfinished } from '../index.js';

const MAX_CLEAN_UP_MS = 10_000;
const SIGNALS = { SIGHUP: 1, SIGINT: 2, SIGTERM: 15 };

let running: AbortController | undefined;
let status: number | undefined;

/** Makes a signal an ordinary exit, which removes unfinished files. */
export function handleSignals(): void {
  for (const [signal, number] of Object.entries(SIGNALS)) {
    process.on(signal, () => {
      const isFirst = status === undefined;
      status = 128 + number;
      if (!isFirst) process.exit(status);
      else if (running) running.abort();
      else void cleanUpAndExit();
    });
  }
}

/** Whether a signal is ending the process. The errors that this causes are no news. */
export function isInterrupted(): boolean {
  return status !== undefined;
}

async function cleanUpAndExit(): Promise<never> {
  setTimeout(() => process.exit(status), MAX_CLEAN_UP_MS);
  await discardUnfinished();
  process.exit(status);
}

/** Lets `work` stop and clean up before a signal ends the process. A second signal does not wait. */
export async function interruptible<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  running = new AbortController();
  try {
    return await work(running.signal);
  } catch (error) {
    if (isInterrupted()) await cleanUpAndExit();
    throw error;
  } finally {
    running = undefined;
  }
}
