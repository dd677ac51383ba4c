// npm run fuzz -- [--inputs N] [--seed S] [--only FAMILY] [--memory MIB]

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { choiceOption, integerOption } from '../../../dist/errors.js';
import { FAMILIES, type Family, loadCases } from './cases.js';

const FOLDER = '.cache/fuzz';
const HANG_MS = 20_000;
const SAVED_PER_TARGET = 3;

const text = { type: 'string' } as const;
const { values } = parseArgs({ options: { inputs: text, seed: text, only: text, memory: text } });
const memory = integerOption('--memory', Number(values.memory ?? 768), 256);
const settings = {
  inputs: integerOption('--inputs', Number(values.inputs ?? 1_000_000), 1, 2 ** 32),
  seed: integerOption('--seed', Number(values.seed ?? 1), 0, 2 ** 20),
  only: values.only === undefined ? undefined : choiceOption('--only', values.only, Object.keys(FAMILIES) as Family[]),
  progressFile: `${FOLDER}/progress-${process.pid}`,
};
export type Settings = typeof settings;

const caseOf = await loadCases(settings.seed, settings.only);
const faults = new Map<string, number>();

function save({ index, reason }: { index: number; reason: string }): void {
  process.exitCode = 1;
  const { name, input } = caseOf(index);
  const earlier = faults.get(name) ?? 0;
  faults.set(name, earlier + 1);
  if (earlier >= SAVED_PER_TARGET) return;
  const path = `${FOLDER}/${settings.only ?? 'all'}-${settings.seed}-${index}`;
  writeFileSync(`${path}.bin`, input);
  writeFileSync(`${path}.txt`, `${name}\n${reason}\n`);
  console.error(`${path}.bin: ${name}: ${reason.split('\n')[0]}`);
}

mkdirSync(FOLDER, { recursive: true });
writeFileSync(settings.progressFile, '0');
const script = fileURLToPath(new URL('child.ts', import.meta.url));
const node = [
  process.execPath,
  ...process.execArgv,
  `--max-old-space-size=${memory >> 2}`,
  script,
  JSON.stringify(settings),
];
// Linux counts buffers and WebAssembly's memory as data. A cap on address space would refuse WebAssembly's guard pages.
const isCapped = process.platform === 'linux';
const [command, ...args] = isCapped ? ['sh', '-c', `ulimit -d ${memory * 1024} && exec "$@"`, 'sh', ...node] : node;
console.log(`Memory cap: ${memory >> 2} MiB of heap${isCapped ? `, ${memory} MiB in all` : ''}`);
const child = spawn(command, args, { stdio: ['ignore', 'inherit', 'inherit', 'ipc'] }).on('message', save);

const current = () => Number(readFileSync(settings.progressFile, 'utf8'));
let seen = -1;
const watchdog = setInterval(() => {
  if (current() === seen) child.kill('SIGKILL');
  seen = current();
}, HANG_MS);
const [status, signal] = await once(child, 'close');
clearInterval(watchdog);
if (status !== 0) {
  faults.clear();
  save({ index: current(), reason: child.killed ? 'it hangs' : `the process ended with ${signal ?? status}` });
}
rmSync(settings.progressFile);
