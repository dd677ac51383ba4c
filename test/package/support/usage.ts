// What a user does with an installed copy. Each function takes the folder of the user's project.

import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { outputOf, ROOT, run, start } from '../../support/process.js';

const CODECS = ['zlib', 'deflate', 'gzip', 'snappy', 'lz4', 'zstd', 'bzip2'];
const FRUIT = 'apples\t3\npears\t5\n';

// Large enough to start the worker threads, whose file must be in the package too.
const ROUND_TRIPS = `
async function main() {
  const records = Array.from({ length: 20000 }, (_, key) => ({ key, value: \`value \${key} \`.repeat(8) }));
  for (const codec of ${JSON.stringify(CODECS)}) {
    const file = await library.encodeSequenceFile(records, { key: library.IntWritable, value: library.Text, codec });
    console.log(codec, JSON.stringify(await library.decodeSequenceFile(file)) === JSON.stringify(records));
  }
  console.log(jobs.tokens('a b').length);
}
main();`;

const commandIn = (cwd: string) => join(cwd, 'node_modules/.bin/seqfile');

export async function useLibrary(cwd: string): Promise<void> {
  const scripts = {
    'import.mjs': "import * as library from 'hadoop-seqfile'; import * as jobs from 'hadoop-seqfile/mapreduce';",
    'require.cjs': "const library = require('hadoop-seqfile'), jobs = require('hadoop-seqfile/mapreduce');",
  };
  for (const [name, imports] of Object.entries(scripts)) {
    writeFileSync(join(cwd, name), imports + ROUND_TRIPS);
    const output = await outputOf(run(process.execPath, [name], { cwd }));
    expect(output, name).toBe(`${CODECS.map((codec) => `${codec} true\n`).join('')}2\n`);
  }
}

/** Needs the README's examples to have run, whose `run` compiled a TypeScript job. */
export async function useCommands(cwd: string): Promise<void> {
  const used = new Set(['run', 'view', 'help']);
  const seqfile = (line: string, ...more: string[]) => {
    used.add(line.split(' ')[0]);
    return outputOf(run(commandIn(cwd), [...line.split(' '), ...more], { cwd }));
  };
  const read = (name: string) => readFileSync(join(cwd, name), 'utf8');
  expect(read('counts/part-r-00000')).toContain('line\t10\n');

  mkdirSync(join(cwd, 'loose'));
  writeFileSync(join(cwd, 'loose/fruit.tsv'), FRUIT);
  await seqfile('write loose/fruit.tsv -o a.seq --key text --value int --codec lz4');
  expect(await seqfile('info a.seq')).toContain('IntWritable');
  await seqfile('verify a.seq');
  await seqfile('recover a.seq -o saved.seq');
  expect(await seqfile('cat save*.seq')).toBe(FRUIT);
  await seqfile('convert a.seq -o a.csv');
  expect(read('a.csv')).toContain('pears,5');
  await seqfile('sort a.seq -o table --map-file');
  expect(await seqfile('get table pears')).toBe('5\n');
  await seqfile('pack loose -o packed.seq');
  await seqfile('unpack packed.seq -o unpacked');
  expect(read('unpacked/fruit.tsv')).toBe(FRUIT);
  await seqfile('generate -o made.seq');
  expect(await seqfile('count made.seq')).toBe('10\n');
  const golden = (name: string) => seqfile('cat', join(ROOT, 'test-data/golden', name));
  expect(await golden('block-lzo.seq')).toBe(await golden('none.seq'));

  const help = await seqfile('help');
  const listed = Array.from(help.matchAll(/^ {2}(\w+) \[/gm), ([, name]) => name);
  expect(listed.sort()).toEqual([...used].sort());
}

export async function useViewer(cwd: string): Promise<void> {
  const { child, outcome } = start(commandIn(cwd), ['view', 'a.seq', '--no-open'], { cwd });
  try {
    const [line] = await Promise.race([once(child.stdout, 'data'), outputOf(outcome)]);
    const page = new URL(String(line).trim());
    const get = async (path: string, headers = {}) => {
      const response = await fetch(new URL(path, page), { headers });
      expect(response.ok, path).toBe(true);
      return response.text();
    };
    expect(await get('/')).toContain('main.js');
    expect(await get('/main.js')).toContain('worker.js');
    const chunks = (await get('/worker.js')).match(/\.\/[\w-]+\.js/g) ?? [];
    expect(chunks.length).toBeGreaterThan(0);
    for (const chunk of chunks) await get(chunk);
    expect(await get(`/files/${page.hash.slice(1)}/0`, { range: 'bytes=1-2' })).toBe('EQ');
  } finally {
    child.kill();
    await outcome;
  }
}
