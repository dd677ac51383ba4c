import { readFileSync } from 'node:fs';
import { deserialize, encodeSequenceFile } from 'hadoop-seqfile';
import { describe, expect, test } from 'vitest';
import {
  type Content,
  noise,
  numbered,
  prose,
  SYNC,
  times,
  useHadoop,
  valueless,
  writeOurs,
  writeTheirs,
} from './support/suite.js';

const hadoop = useHadoop();

const LAYOUTS = [
  { compression: 'none', backend: 'auto' },
  { compression: 'record', codec: 'zlib', backend: 'portable' },
  { compression: 'record', codec: 'gzip', backend: 'portable' },
  { compression: 'block', codec: 'zlib', backend: 'portable' },
  { compression: 'block', codec: 'gzip', backend: 'portable' },
] as const;

const lines = (count: number) => numbered(times(count, (index) => prose((index * 37) % 500, index)));

const CASES: [string, () => Content, object][] = [
  ['no records', () => numbered([]), {}],
  ['empty values', () => valueless(50), {}],
  ['many default sync intervals and blocks', () => lines(12_000), {}],
  ['small sync intervals and blocks', () => lines(500), { syncInterval: 2000, blockSize: 2000 }],
  ['a sync at every record', () => lines(30), { syncInterval: 1, blockSize: 1 }],
  ['explicit syncs', () => lines(20), { syncAfter: [0, 7, 8, 19] }],
  ['metadata', () => lines(3), { metadata: { '\u{1f600}': 'astral', '\uff5e': 'wide', b: '', a: 'é' } }],
  ['large values', () => numbered([prose(1_500_000), noise(5_000_000), prose(10)]), {}],
];

function expectSameBytes(ours: Uint8Array, theirs: Uint8Array): void {
  const firstDifference = ours.findIndex((byte, offset) => byte !== theirs[offset]);
  expect({ length: ours.length, firstDifference }).toEqual({ length: theirs.length, firstDifference: -1 });
}

describe.each(LAYOUTS)("$compression $codec equals Hadoop's file, byte for byte", ({ backend, ...layout }) => {
  test.each(CASES)('%s', async (_, make, settings) => {
    const content = make();
    const options = { ...layout, ...settings };
    const theirs = await writeTheirs(hadoop(), content, options);
    expectSameBytes(readFileSync(await writeOurs(content, { ...options, backend })), readFileSync(theirs));
  });

  test('typed records through appendAll', async () => {
    const content = lines(5000);
    const { key, value } = content;
    const records = content.records.map((raw) => ({
      key: deserialize(key, raw.key),
      value: deserialize(value, raw.value),
    }));
    const ours = await encodeSequenceFile(records, { key, value, ...layout, backend, sync: SYNC });
    expectSameBytes(ours, readFileSync(await writeTheirs(hadoop(), content, layout)));
  });
});
