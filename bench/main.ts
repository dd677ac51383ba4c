// Usage: npm run bench [-- SUITE[:FILTER]...]
// Runs every file in suites/, or the named ones, and prints Markdown tables. FILTER is a pattern for case names.

import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { scratch } from './support/data.js';
import type { Suite } from './support/table.js';

const names = readdirSync(new URL('./suites', import.meta.url)).map((file) => file.replace(/\.ts$/, ''));
const asked = process.argv.length > 2 ? process.argv.slice(2) : names;

console.log(`${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.versions.node}`);
for (const request of asked) {
  const [name, filter = ''] = request.split(':');
  if (!names.includes(name)) throw new Error(`There is no suite ${name}. There are: ${names.join(', ')}.`);
  const suite: Suite = (await import(`./suites/${name}.js`)).default;
  mkdirSync(scratch(''), { recursive: true });
  try {
    await suite((title) => new RegExp(filter).test(title));
  } finally {
    rmSync(scratch(''), { recursive: true, force: true });
  }
}
