import { readFileSync } from 'node:fs';
import { type Damage, SequenceFileReader, verifyFile } from 'hadoop-seqfile';
import { expect, test } from 'vitest';
import { corpus, expecting } from './entries.js';

const IMPALA = 'apache+impala/bad_seq_snap/bad_file';

// Impala's second block has lost bytes and its third is cut, so neither has a record that can be proven.
test.each([
  { file: IMPALA, records: 9434, start: 899_494, end: 2_691_508 },
  { file: 'cloudera+hive/kv1_broken.seq', records: 5, start: 197, end: 216 },
])('$file keeps $records records', async ({ file, records, start, end }) => {
  expect(await verifyFile(corpus + file)).toMatchObject({ records, damage: [{ start, end }] });
});

test("an intact block after Impala's damage is saved", async () => {
  const bytes = readFileSync(corpus + IMPALA);
  const damage: Damage[] = [];
  const longer = Buffer.concat([bytes, bytes.subarray(129, 899_494)]);
  const reader = await SequenceFileReader.open(longer, { onDamage: (range) => damage.push(range) });
  expect(await reader.count()).toBe(2 * 9434);
  expect(damage).toMatchObject([{ start: 899_494, end: bytes.length }]);
});

test.each(expecting('ok'))('$file has no damage', async ({ file, records }) => {
  expect(await verifyFile(corpus + file)).toEqual({ records: Number(records), damage: [] });
});
