const SIGNALS = { SIGHUP: 1, SIGINT: 2, SIGTERM: 15 };

let running: AbortController | undefined;
let status: number | undefined;

/** Makes a signal an ordinary exit, which removes unfinished files. */
export function handleSignals(): void {
  for (const [signal, number] of Object.entries(SIGNALS)) {
    process.on(signal, () => {
      const isFirst = status === undefined;
      status = 128 + number;
      if (running && isFirst) running.abort();
      else process.exit(status);
    });
  }
}

/** Lets `work` stop and clean up before a signal ends the process. A second signal does not wait. */
export async function interruptible<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  running = new AbortController();
  try {
    return await work(running.signal);
  } catch (error) {
    if (status !== undefined) process.exit(status);
    throw error;
  } finally {
    running = undefined;
  }
}
