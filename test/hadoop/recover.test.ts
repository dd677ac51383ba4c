import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { recoverFile } from 'hadoop-seqfile';
import { expect, test } from 'vitest';
import { tempDir } from '../support/temp.js';
import { expectRecords, numbered, prose, times, useHadoop, writeTheirs } from './support/suite.js';

const hadoop = useHadoop();
const content = numbered(times(300, (index) => prose(40, index)));

test.each(['none', 'record', 'block'] as const)(
  'Hadoop reads what is saved of a zeroed and cut %s file',
  async (compression) => {
    const original = await writeTheirs(hadoop(), content, { compression, syncInterval: 1000, blockSize: 500 });
    const { headerEnd, records: after } = await hadoop().positions({ path: original });
    const ends = after.map(({ position }) => position);
    const starts = ends.map((end) => ends.findLast((other) => other < end) ?? headerEnd);
    const [from, to, cut] = [ends[100] - 5, ends[130] - 5, ends[299] - 5];
    const path = join(tempDir(), 'saved.seq');
    const { damage } = await recoverFile(readFileSync(original).fill(0, from, to).subarray(0, cut), path);
    const intact = content.records.filter((_, i) => ends[i] <= from || (starts[i] >= to && ends[i] <= cut));
    expectRecords((await hadoop().read({ path })).records, intact);
    expect(damage).toHaveLength(2);
  },
);
