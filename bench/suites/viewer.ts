import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync, statSync } from 'node:fs';
import type { Browser } from 'playwright-core';
import { launchChromium } from '../../test/browser/support/chromium.js';
import { scratch, seeded, sentenceFile } from '../support/data.js';
import { run, seqfile } from '../support/process.js';
import { median, type Suite, table } from '../support/table.js';

const JUMPS = 20;
// The copies of 2 million lines that make each file about 2 GB.
const CASES = [
  { name: 'none', layout: [], copies: 10 },
  { name: 'block snappy', layout: ['--codec', 'snappy'], copies: 17 },
];

/** The peak of the process that holds the page and its workers. Linux only. */
async function peakMegabytes(browser: Browser): Promise<number> {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
  const peakOf = (id: number) => Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, 'utf8'))?.[1]);
  return (Math.max(...processInfo.filter(({ type }) => type === 'renderer').map(({ id }) => peakOf(id))) * 1024) / 1e6;
}

const suite: Suite = async (wanted) => {
  const row = table(
    'Viewer',
    'Layout',
    'File, GB',
    'First records, ms',
    'Jump, median ms',
    'Slowest jump, ms',
    'Peak MB',
  );
  const [program, ...parameters] = seqfile('view', '--no-open');
  const server = spawn(program, parameters, { stdio: ['ignore', 'pipe', 'ignore'] });
  try {
    const url = String((await once(server.stdout, 'data'))[0]).trim();
    for (const { name, layout, copies } of CASES) {
      if (!wanted(name)) continue;
      const file = scratch('large.seq');
      const inputs = Array<string>(copies).fill(sentenceFile(2_000_000));
      run(seqfile('write', ...inputs, '-o', file, '--key', 'long', '--value', 'text', '--from', 'lines', ...layout));
      const browser = await launchChromium();
      const page = await browser.newPage({ viewport: { width: 1360, height: 760 } });
      await page.goto(url, { waitUntil: 'networkidle' });
      const selected = "document.querySelector('#selected-row')?.textContent";
      // Until another record is selected in the table, with the driver's own delay.
      const time = async (act: () => Promise<void>) => {
        const before = JSON.stringify((await page.evaluate(selected)) ?? '');
        const start = performance.now();
        await act();
        await page.evaluate(
          `(async () => { while ((${selected} ?? ${before}) === ${before}) await new Promise(requestAnimationFrame); })()`,
        );
        return performance.now() - start;
      };
      const first = await time(() => page.setInputFiles('#picker', file));
      const random = seeded(1);
      const jumps: number[] = [];
      while (jumps.length < JUMPS) {
        await page.waitForTimeout(300);
        jumps.push(await time(() => page.mouse.click(300 + 1030 * random(), 90)));
      }
      row(name, statSync(file).size / 1e9, first, median(jumps), Math.max(...jumps), await peakMegabytes(browser));
      await browser.close();
      rmSync(file);
    }
  } finally {
    server.kill();
  }
};

export default suite;
