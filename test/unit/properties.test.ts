import fc from 'fast-check';
import * as seq from 'hadoop-seqfile';
import { describe, expect, test } from 'vitest';
import {
  BACKENDS,
  CODECS,
  chunked,
  encodeRows,
  LAYOUTS,
  markerOffsets,
  openRows,
  readSplit,
  readUntilError,
  rows,
} from './support/files.js';

const seed = 20_060_919;
const text = fc.string({ unit: 'binary', maxLength: 150, size: 'max' });
const long = fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n });
const typed = fc.constantFrom<[seq.AnyWritable, fc.Arbitrary<unknown>]>(
  [seq.NullWritable, fc.constant(null)],
  [seq.BooleanWritable, fc.boolean()],
  [seq.ByteWritable, fc.integer({ min: -128, max: 127 })],
  [seq.ShortWritable, fc.integer({ min: -32768, max: 32767 })],
  [seq.IntWritable, fc.integer()],
  [seq.VIntWritable, fc.integer()],
  [seq.LongWritable, long],
  [seq.VLongWritable, long],
  [seq.FloatWritable, fc.float()],
  [seq.DoubleWritable, fc.double()],
  [seq.Text, text],
  [seq.Text, fc.string()],
  [seq.UTF8, text],
  [seq.BytesWritable, fc.uint8Array({ maxLength: 300, size: 'max' })],
  [seq.MD5Hash, fc.uint8Array({ minLength: 16, maxLength: 16 })],
);
const layout = fc.oneof(
  { weight: 1, arbitrary: fc.constant({}) },
  {
    weight: 4,
    arbitrary: fc.record({ compression: fc.constantFrom('record', 'block'), codec: fc.constantFrom(...CODECS) }),
  },
);
const backend = fc.constantFrom(...BACKENDS);
const spacing = fc.integer({ min: 1, max: 600 });
const anyFile = fc.tuple(typed, typed).chain(([[key, keys], [value, values]]) =>
  fc
    .tuple(
      fc.array(fc.record({ key: keys, value: values }, { noNullPrototype: true }), { maxLength: 25 }),
      layout,
      backend,
      spacing,
    )
    .map(([records, chosen, backend, size]) => ({
      records,
      options: { ...chosen, key, value, backend, blockSize: size, syncInterval: size },
    })),
);

test('records round-trip over layouts, codecs, back ends and Writables', () =>
  fc.assert(
    fc.asyncProperty(anyFile, backend, async ({ records, options }, backend) => {
      expect(await seq.decodeSequenceFile(await seq.encodeSequenceFile(records, options), { backend })).toEqual(
        records,
      );
    }),
    { seed, numRuns: 400 },
  ));

test('any chunking gives the same records', () =>
  fc.assert(
    fc.asyncProperty(
      anyFile,
      fc.array(fc.integer({ min: 1, max: 400 }), { minLength: 1 }),
      async ({ records, options }, sizes) => {
        expect(
          await seq.decodeSequenceFile(chunked(await seq.encodeSequenceFile(records, options), 0, ...sizes)),
        ).toEqual(records);
      },
    ),
    { seed, numRuns: 150 },
  ));

test('splits cut anywhere give each record once', () =>
  fc.assert(
    fc.asyncProperty(anyFile, fc.array(fc.nat()), fc.boolean(), async ({ records, options }, points, streamed) => {
      const bytes = await seq.encodeSequenceFile(records, options);
      const cuts = [0, ...points.map((point) => point % (bytes.length + 1)).sort((a, b) => a - b), bytes.length];
      const parts = cuts
        .slice(1)
        .map((end, i) =>
          seq.decodeSequenceFile(streamed ? chunked(bytes, 37) : bytes, { split: { start: cuts[i], end } }),
        );
      expect((await Promise.all(parts)).flat()).toEqual(records);
    }),
    { seed, numRuns: 150 },
  ));

describe.each(LAYOUTS)('%s', (compression) => {
  const records = rows(24);

  test.each([1, 2, 3, 7])('chunks of %i bytes give the same records', async (size) => {
    expect(await seq.decodeSequenceFile(chunked(await encodeRows(records, { compression }), size))).toEqual(records);
  });

  test('two splits cut at every byte give each record once', async () => {
    const bytes = await encodeRows(records, { compression });
    for (let cut = 0; cut <= bytes.length; cut++) {
      expect(
        [...(await readSplit(bytes, 0, cut)), ...(await readSplit(bytes, cut, bytes.length))],
        `cut ${cut}`,
      ).toEqual(records);
    }
  });

  test('a file cut at every byte gives a prefix, and an error unless the cut is on a boundary', async () => {
    const bytes = await encodeRows(records, { compression });
    const reader = await openRows(bytes);
    const ends: number[] = [];
    while (await reader.read()) ends.push(reader.position);
    const afterMarkers = compression === 'block' ? [] : markerOffsets(bytes).map((offset) => offset + 20);
    const boundaries = new Set([reader.header.length, ...ends, ...afterMarkers]);
    for (let cut = 1; cut <= bytes.length; cut++) {
      const part = bytes.subarray(0, cut);
      for (const source of [part, chunked(part, 50)]) {
        const result = await readUntilError(source);
        expect(result.records).toEqual(records.filter((_, i) => ends[i] <= cut));
        expect(result.error?.code, `cut ${cut}`).toBe(boundaries.has(cut) ? undefined : 'TRUNCATED');
      }
    }
  });

  test('damage to any byte gives records or an error of ours', async () => {
    const bytes = await encodeRows(records, { compression, metadata: { a: 'b' } });
    let errors = 0;
    for (let at = 0; at < bytes.length; at++) {
      if ((await readUntilError(bytes.with(at, bytes[at] ^ 0x88))).error) errors++;
    }
    expect(errors).toBeGreaterThan(bytes.length / 2);
  });
});

test('any bytes decode as TextDecoder decodes them, or are refused as it refuses them', () => {
  const edges = [0, 0x41, 0x7f, 0x80, 0x9f, 0xa0, 0xbf, 0xc0, 0xc1, 0xc2, 0xdf, 0xe0, 0xed, 0xef, 0xf0, 0xf4];
  const strict = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });
  const outcome = (decode: () => string) => {
    try {
      return decode();
    } catch {
      return undefined;
    }
  };
  const property = fc.property(fc.array(fc.constantFrom(...edges), { maxLength: 4 }), (list) => {
    // A continuation byte follows the text, and must not be taken for a part of it.
    const input = new seq.ByteReader(Uint8Array.of(...list, 0x80));
    return outcome(() => input.readUtf8(list.length)) === outcome(() => strict.decode(Uint8Array.from(list)));
  });
  fc.assert(property, { seed: 8, numRuns: 20_000 });
});

test('decimals of a few digits are parsed and printed exactly', () => {
  const decimal = fc.tuple(fc.nat(20_000_000), fc.stringMatching(/^\d{1,8}$/), fc.constantFrom('', '-'));
  const property = fc.property(decimal, ([whole, fraction, sign]) => {
    const text = `${sign}${whole % 10 ** fraction.length}.${fraction}`;
    const value = Number(text);
    expect(seq.DoubleWritable.fromText(text)).toBe(value);
    fc.pre(Math.abs(value) >= 1e-3 && Math.abs(value) < 1e7);
    expect(seq.DoubleWritable.toText(value)).toBe(Number.isInteger(value) ? `${value}.0` : String(value));
  });
  fc.assert(property, { seed, numRuns: 5000 });
  for (const text of ['.', '1.2.3', '1..', '1/2']) expect(() => seq.DoubleWritable.fromText(text)).toThrow(/decimal/);
  expect(() => seq.IntWritable.fromText('1.0')).toThrow(/integer/);
});
