import { constants } from 'node:buffer';
import {
  BytesWritable,
  ByteWriter,
  decodeSequenceFile,
  deserialize,
  encodeSequenceFile,
  IntWritable,
  NullWritable,
  Text,
} from 'hadoop-seqfile';
import { expect, test } from 'vitest';
import { fault, LAYOUTS, noise } from './support/files.js';

const TYPES = { key: IntWritable, value: BytesWritable };
const numbered = (values: Uint8Array[]) => values.map((value, key) => ({ key, value }));

test.each(LAYOUTS)('a value of 40 MB round-trips in %s', async (compression) => {
  const records = numbered([noise(10), Buffer.alloc(40e6, noise(1000)), noise(20)]);
  const found = await decodeSequenceFile(await encodeSequenceFile(records, { ...TYPES, compression }), TYPES);
  expect(found.map(({ value }, i) => Buffer.compare(value, records[i].value))).toEqual([0, 0, 0]);
});

test('blocks stay within the limits that they were written under', async () => {
  const limits = { maxRecordBytes: 10_000, maxDecompressedBytes: 10_000 };
  const records = numbered([4000, 9000, 100, 4800, 4800, 4800, 9500, 1].map((size, seed) => noise(size, seed + 1)));
  const bytes = await encodeSequenceFile(records, { ...TYPES, codec: 'zlib', blockSize: 2 ** 31 - 1, limits });
  expect(await decodeSequenceFile(bytes, { limits })).toEqual(records);
  const empty = Array(5000).fill({ key: null, value: null });
  const nulls = await encodeSequenceFile(empty, { key: NullWritable, value: NullWritable, codec: 'zlib', limits });
  expect(await decodeSequenceFile(nulls, { limits })).toEqual(empty);
});

test.each(['record', 'block'] as const)('%s refuses what compression takes over the limit', async (compression) => {
  const options = { ...TYPES, compression, limits: { maxRecordBytes: 10_000 } };
  await expect(encodeSequenceFile(numbered([noise(9990)]), options)).rejects.toMatchObject(fault('LIMIT_EXCEEDED'));
});

test("a Text over the runtime's limit for strings is refused, with a way out", () => {
  const output = new ByteWriter(constants.MAX_STRING_LENGTH + 8);
  output.writeVInt(constants.MAX_STRING_LENGTH + 1);
  output.advance(constants.MAX_STRING_LENGTH + 1);
  expect(() => deserialize(Text, output.written())).toThrow(/string.*(TextAsBytes|text-bytes)/);
});
