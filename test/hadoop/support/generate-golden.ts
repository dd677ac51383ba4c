// Has Hadoop write test-data/golden/ anew. A second run gives the same bytes.
import { createHash } from 'node:crypto';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type GoldenCase, goldenCases } from './golden-cases.js';
import { digestRecords, type Oracle, startOracle } from './oracle.js';

const folder = fileURLToPath(new URL('../../../test-data/golden', import.meta.url));

async function writeCase(hadoop: Oracle, { name, options, ...content }: GoldenCase): Promise<void> {
  const path = join(folder, `${name}.seq`);
  await hadoop.write({ path, sync: createHash('md5').update(name).digest(), ...options, ...content });

  const { header, records } = await hadoop.read({ path });
  const sha256 = digestRecords(records);
  if (sha256 !== digestRecords(content.records)) throw new Error(`Hadoop reads other records than it wrote: ${name}`);

  const text = await hadoop.text({ path });
  const textSha256 = createHash('sha256').update(text).digest('hex');
  await writeJson(name, { header, options, records: records.length, sha256, textSha256 });
}

async function writeWritables(hadoop: Oracle): Promise<void> {
  const samples = await hadoop.call<Record<string, { value: unknown }[]>>('samples');
  // Java's spelling of a double varies with the JDK; JavaScript's does not.
  for (const [className, values] of Object.entries(samples)) {
    if (!/\.(Float|Double)Writable$/.test(className)) continue;
    for (const sample of values) sample.value = sample.value === '-0.0' ? '-0' : String(Number(sample.value));
  }
  await writeJson('writables', samples);
}

function writeJson(name: string, content: unknown): Promise<void> {
  return writeFile(join(folder, `${name}.json`), `${JSON.stringify(content, null, 2)}\n`);
}

const hadoop = await startOracle();
try {
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder, { recursive: true });
  const cases = goldenCases();
  for (const goldenCase of cases) await writeCase(hadoop, goldenCase);
  await writeWritables(hadoop);
  console.log(`Wrote ${cases.length} SequenceFiles and writables.json to test-data/golden.`);
} finally {
  await hadoop.stop();
}
