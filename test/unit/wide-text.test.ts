// Text beyond ASCII has its own loops and is decoded in runs, so Node's own UTF-8 is the judge here.
import fc from 'fast-check';
import { decodeSequenceFile, encodeSequenceFile, NullWritable, Text, TextAsBytes } from 'hadoop-seqfile';
import { expect, test } from 'vitest';
import { fault, readUntilError } from './support/files.js';

const seed = 8;
const EDGES = ['a', '\x7f', '\x80', 'я', '\u07ff', '\u0800', '序', '\ud7ff', '\ue000', '\ufeff', '\ufffd', '\uffff'];
const textOf = (units: string[]) =>
  fc.oneof(
    { arbitrary: fc.string({ unit: fc.constantFrom(...units), maxLength: 60, size: 'max' }), weight: 10 },
    { arbitrary: fc.string({ unit: fc.constantFrom(...units), maxLength: 400, size: 'max' }), weight: 1 },
  );
const recordsOf = (values: unknown[]) => values.map((value) => ({ key: null, value }) as never);

test.each([
  ['of up to three bytes', EDGES],
  ['with NULs and emoji', [...EDGES, '\0', '🐘']],
])('characters %s are written and read as Node does', async (_name, units) => {
  const texts = fc.array(textOf(units), { maxLength: 200, size: 'max' });
  const property = fc.asyncProperty(texts, fc.constantFrom('none', 'block' as const), async (values, compression) => {
    const bytes = await encodeSequenceFile(recordsOf(values), { key: NullWritable, value: Text, compression });
    const stored = await decodeSequenceFile(bytes, { value: TextAsBytes });
    expect(stored.map(({ value }) => Buffer.from(value).toString('hex'))).toEqual(
      values.map((value) => Buffer.from(value).toString('hex')),
    );
    expect(await decodeSequenceFile(bytes)).toEqual(recordsOf(values));
  });
  await fc.assert(property, { seed, numRuns: 25 });
});

test.each(['e5ba', 'ba8f', 'c080', 'c1bf', 'c2', 'c228', 'e08080', 'eda080', 'e5ba28', 'f4908080', 'ff'])(
  'the bytes %s fail their own record, after the ones before it',
  async (digits) => {
    // The next value begins with what would complete a character that is cut short.
    const bad = [Buffer.concat([Buffer.from('序'), Buffer.from(digits, 'hex')]), Buffer.from('8f', 'hex')];
    const good = Array.from({ length: 40 }, (_, i) => `序列${i}`);
    for (const compression of ['none', 'block'] as const) {
      const options = { key: NullWritable, value: TextAsBytes, compression };
      const bytes = await encodeSequenceFile(recordsOf([...good, ...bad, ...good]), options);
      const { records, error } = await readUntilError(bytes);
      expect(records).toEqual(recordsOf(good));
      expect(error).toMatchObject(fault('INVALID_TEXT'));
    }
  },
);

test.each(['序\ud800列', '序列\udc00', '\udc00\ud800'])('a lone surrogate in wide text is refused', async (value) => {
  const writing = encodeSequenceFile(recordsOf([value]), { key: NullWritable, value: Text });
  await expect(writing).rejects.toMatchObject(fault('INVALID_VALUE'));
});
