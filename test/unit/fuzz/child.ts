// Runs the cases for main.ts. It notes each number before running it, so that a crash or a hang can be traced.

import { openSync, writeSync } from 'node:fs';
import { inspect } from 'node:util';
import { loadCases } from './cases.js';
import type { Settings } from './main.js';

const { seed, inputs, only, progressFile }: Settings = JSON.parse(process.argv[2]);
const caseOf = await loadCases(seed, only);
const progress = openSync(progressFile, 'r+');
const figures: Record<string, { inputs: number; accepted: number; faults: number; ms: number }> = {};
let slowest = { ms: 0, index: 0, name: '', bytes: 0 };

for (let index = 0; index < inputs; index++) {
  writeSync(progress, String(index), 0);
  const { family, name, input, run } = caseOf(index);
  figures[family] ??= { inputs: 0, accepted: 0, faults: 0, ms: 0 };
  const tally = figures[family];
  const before = performance.now();
  try {
    if (await run()) tally.accepted++;
  } catch (error) {
    tally.faults++;
    process.send?.({ index, reason: inspect(error) });
  }
  const ms = performance.now() - before;
  tally.inputs++;
  tally.ms += ms;
  if (ms > slowest.ms) slowest = { ms, index, name, bytes: input.length };
  // Native buffers are freed, and messages sent, only between turns of the event loop.
  if (index % 256 === 0) await new Promise(setImmediate);
}

const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage();
for (const tally of Object.values(figures)) tally.ms = Math.round(tally.ms);
console.table(figures);
console.log(`${inputs} inputs with seed ${seed} in ${Math.round((userCPUTime + systemCPUTime) / 1e6)} s of CPU time`);
console.log(`Peak memory: ${Math.round(maxRSS / 1024)} MiB resident`);
console.log(`Slowest: input ${slowest.index} (${slowest.name}, ${slowest.bytes} bytes), ${slowest.ms.toFixed(0)} ms`);
