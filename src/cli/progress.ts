import { createRequire } from 'node:module';
import type { SingleBar } from 'cli-progress';

const QUIET_MS = 500;
const MB = 1e6;

let bar: SingleBar | undefined;

/** Shows how many bytes are done, on a terminal only, once the work has taken a moment. */
export function showProgress(done: number, total: number | undefined, label = ''): void {
  if (!process.stderr.isTTY || performance.now() < QUIET_MS) return;
  if (!bar) {
    const library: typeof import('cli-progress') = createRequire(import.meta.url)('cli-progress');
    const format =
      total === undefined
        ? '{label}{megabytes} MB'
        : '{label}[{bar}] {percentage}% | {megabytes} MB | {eta_formatted} left';
    bar = new library.SingleBar({ format, clearOnComplete: true, linewrap: true, barsize: 30 });
    // Ctrl-C would otherwise leave the bar in front of the prompt.
    process.once('exit', endProgress);
    bar.start(total ?? Infinity, done, { label, megabytes: Math.round(done / MB) });
  }
  bar.setTotal(total ?? Infinity);
  bar.update(done, { label, megabytes: Math.round(done / MB) });
}

export function endProgress(): void {
  process.off('exit', endProgress);
  bar?.stop();
  bar = undefined;
}
