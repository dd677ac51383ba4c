import { statSync } from 'node:fs';
import { SequenceFileReader } from 'hadoop-seqfile';
import { describe, expect, test } from 'vitest';
import type { ReaderState } from './support/oracle.js';
import { expectRecords, numbered, prose, readOurs, times, useHadoop, writeTheirs } from './support/suite.js';

const hadoop = useHadoop();
const content = numbered(times(24, (index) => prose((index * 7) % 30, index)));
const stateOf = ({ position, syncSeen }: ReaderState) => ({ position, syncSeen });

describe.each([
  { compression: 'none', syncAfter: [] },
  { compression: 'none', syncAfter: [0, 5, 6, 23] },
  { compression: 'record', syncAfter: [0, 5, 6, 23] },
  { compression: 'block', syncAfter: [0, 5, 6, 23] },
] as const)('$compression with syncs after $syncAfter', (layout) => {
  const write = () =>
    writeTheirs(hadoop(), content, { ...layout, syncInterval: 150, blockSize: 120, metadata: { a: 'b' } });

  test('position and syncSeen after each record', async () => {
    const path = await write();
    const theirs = await hadoop().positions({ path });
    await using reader = await SequenceFileReader.open(path);
    expect(reader.position).toBe(theirs.headerEnd);
    const states: ReaderState[] = [];
    while (await reader.read()) states.push(stateOf(reader));
    expect(states).toEqual(theirs.records);
  });

  test('sync from every offset', async () => {
    const path = await write();
    const { size } = statSync(path);
    const syncFrom = times(size + 2, (offset) => offset);
    const { syncs } = await hadoop().positions({ path, syncFrom });
    for (const offset of syncFrom) {
      await using reader = await SequenceFileReader.open(path);
      await reader.sync(offset);
      expect(stateOf(reader), `from ${offset}`).toEqual(syncs[offset]);
    }
  });

  test('both splits of a cut at every offset', async () => {
    const path = await write();
    const { size } = statSync(path);
    for (let cut = 1; cut < size; cut++) {
      for (const split of [
        { start: 0, end: cut },
        { start: cut, end: size },
      ]) {
        const [theirs, ours] = await Promise.all([hadoop().read({ path, split }), readOurs(path, { split })]);
        expectRecords(ours, theirs.records, JSON.stringify(split));
      }
    }
  });

  test.each([17, 100, 333])('splits of %i bytes', async (length) => {
    const path = await write();
    for (let start = 0; start < statSync(path).size; start += length) {
      const split = { start, end: start + length };
      expectRecords(await readOurs(path, { split }), (await hadoop().read({ path, split })).records, `from ${start}`);
    }
  });
});
