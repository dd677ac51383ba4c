import { readFileSync } from 'node:fs';
import * as seq from 'hadoop-seqfile';
import Long from 'long';
import { describe, expect, test } from 'vitest';
import { file, header, record, short } from './support/by-hand.js';
import { collect, fault, fromHex, hex, int, readUntilError } from './support/files.js';

const { serialize, deserialize, decodeSequenceFile, encodeSequenceFile, defaultRegistry } = seq;
const samples: Record<string, { value: string; hex: string; text: string; hash: number }[]> = JSON.parse(
  readFileSync(new URL('../../test-data/golden/writables.json', import.meta.url), 'utf8'),
);

function nativeValue(className: string, json: string): unknown {
  if (className.endsWith('LongWritable')) return BigInt(json);
  if (/Float|Double/.test(className)) return Number(json);
  return /Bytes|MD5/.test(className) ? fromHex(json) : json;
}

describe.each(Object.entries(samples))('%s', (className, sorted) => {
  const type = defaultRegistry.resolve(className);
  const values = sorted.map(({ value }) => nativeValue(className, value));

  test("has Hadoop's bytes, text form and hash code", () => {
    for (const [i, sample] of sorted.entries()) {
      expect(hex(serialize(type, values[i]))).toBe(sample.hex);
      expect(deserialize(type, fromHex(sample.hex))).toEqual(values[i]);
      expect(type.toText?.(values[i])).toBe(sample.text);
      expect(type.hash?.(values[i])).toBe(sample.hash);
      expect(hex(serialize(type, type.fromText?.(sample.text)))).toBe(sample.hex);
    }
  });

  test("has Hadoop's order, by value, by bytes and by sort key", () => {
    const input = (i: number) => new seq.ByteReader(fromHex(sorted[i].hex));
    const keys = sorted.map((_, i) => {
      const output = new seq.ByteWriter();
      type.serialized?.sortKey?.(input(i), output);
      return output.written();
    });
    const table = (compare: (a: number, b: number) => number | undefined) =>
      values.map((_, a) => values.map((_, b) => Math.sign(compare(a, b) ?? Number.NaN) + 0));
    const expected = table((a, b) => a - b);
    expect(table((a, b) => type.compare?.(values[a], values[b]))).toEqual(expected);
    expect(table((a, b) => type.serialized?.compare?.(input(a), input(b)))).toEqual(expected);
    expect(table((a, b) => Buffer.compare(keys[a], keys[b]))).toEqual(expected);
  });

  test('refuses bytes that are too few or too many', () => {
    for (const { hex: digits } of sorted) {
      expect(() => deserialize(type, fromHex(`${digits}00`))).toThrow(seq.SequenceFileError);
      if (digits) expect(() => deserialize(type, fromHex(digits.slice(0, -2)))).toThrow(seq.SequenceFileError);
    }
  });
});

test.each([
  [12195n, '8e2fa3'],
  [-112n, '90'],
  [-113n, '8770'],
  [127n, '7f'],
  [128n, '8f80'],
])('VLong %s is %s', (value, digits) => {
  expect(hex(serialize(seq.VLongWritable, value))).toBe(digits);
  expect(deserialize(seq.VLongWritable, fromHex(digits))).toBe(value);
});

test('Text hashes its signed bytes, and bytes print unsigned', () => {
  expect(['a', 'é'].map((text) => seq.Text.hash?.(text))).toEqual([128, -1017]);
  expect(seq.BytesWritable.toText?.(fromHex('0080ff'))).toBe('00 80 ff');
});

test('Text and BytesWritable differ only in their length prefix', () => {
  const foo = fromHex('666f6f');
  expect(hex(serialize(seq.Text, 'foo'))).toBe('03666f6f');
  expect(deserialize(seq.TextAsBytes, fromHex('03666f6f'))).toEqual(foo);
  expect(deserialize(seq.BytesWritable, fromHex('00000003666f6f'))).toEqual(foo);
});

test.each<[seq.AnyWritable, unknown[]]>([
  [seq.NullWritable, [0, '']],
  [seq.BooleanWritable, [1, 'true', null]],
  [seq.ByteWritable, [128, -129, 0.5]],
  [seq.ShortWritable, [32768, -32769]],
  [seq.IntWritable, [2 ** 31, -(2 ** 31) - 1, 1.5, Number.NaN, '1', null, undefined]],
  [seq.VIntWritable, [2 ** 31, 1.5, '1', null]],
  [seq.LongWritable, [2n ** 63n, -(2n ** 63n) - 1n, 2 ** 53, 0.5, '1', null, Long.MAX_UNSIGNED_VALUE]],
  [seq.VLongWritable, [2n ** 63n, 2 ** 53, {}]],
  [seq.FloatWritable, [1e39, '1', null]],
  [seq.DoubleWritable, ['1', 1n]],
  [seq.Text, ['\ud800', `${'x'.repeat(200)}\udc00`, 1, null, undefined, new Uint8Array(1)]],
  [seq.UTF8, ['x'.repeat(21_846), 1, null]],
  [seq.BytesWritable, ['ab', [1], null, new Uint16Array(1)]],
  [seq.MD5Hash, [new Uint8Array(15), new Uint8Array(17)]],
])('$0.className refuses what it cannot hold', (type, values) => {
  for (const value of values)
    expect(() => serialize(type, value)).toThrow(expect.objectContaining(fault('INVALID_VALUE')));
});

test.each([
  [seq.LongWritable, seq.LongAsLong, seq.LongAsNumber],
  [seq.VLongWritable, seq.VLongAsLong, seq.VLongAsNumber],
])('the variants of $className agree, and none loses digits', (type, asLong, asNumber) => {
  for (const sample of samples[type.className]) {
    const bytes = fromHex(sample.hex);
    const long = deserialize(asLong, bytes);
    expect(Long.isLong(long) && long.toString()).toBe(sample.value);
    expect(serialize(type, long)).toEqual(bytes);
    if (Number.isSafeInteger(Number(sample.value))) {
      expect(deserialize(asNumber, bytes)).toBe(Number(sample.value));
      expect(serialize(type, Number(sample.value))).toEqual(bytes);
    } else {
      expect(() => deserialize(asNumber, bytes)).toThrow(/does not fit a number/);
    }
  }
});

test('Text that is not UTF-8 is an error, or bytes, or lossy, as declared', async () => {
  const value = fromHex('ffd80080');
  const bytes = await encodeSequenceFile([{ key: 1, value }], { key: seq.IntWritable, value: seq.TextAsBytes });
  await expect(decodeSequenceFile(bytes)).rejects.toMatchObject(fault('INVALID_TEXT'));
  expect(await decodeSequenceFile(bytes, { value: seq.TextAsBytes })).toEqual([{ key: 1, value }]);
  expect(await decodeSequenceFile(bytes, { value: seq.LossyText })).toEqual([
    { key: 1, value: '\ufffd\ufffd\0\ufffd' },
  ]);
  expect(deserialize(seq.textIn('gbk'), fromHex('04d6d0cec4'))).toBe('中文');
});

describe('classes', () => {
  const Point = seq.defineWritable<{ x: number; label: string }>({
    className: 'com.example.Point',
    read: (input) => ({ x: input.readInt(), label: input.readText() }),
    write(output, { x, label }) {
      output.writeInt(x);
      output.writeText(label);
    },
  });
  const points = [{ key: 1, value: { x: -7, label: 'é' } }];

  test("a user's Writable is declared or registered, and reads as bytes otherwise", async () => {
    const bytes = await encodeSequenceFile(points, { key: seq.IntWritable, value: Point });
    expect(await decodeSequenceFile(bytes, { value: Point })).toEqual(points);
    expect(await decodeSequenceFile(bytes, { registry: defaultRegistry.with(Point) })).toEqual(points);
    expect(await decodeSequenceFile(bytes)).toEqual([{ key: 1, value: fromHex('fffffff902c3a9') }]);
  });

  test('an alias maps an old name to a Writable', async () => {
    const bytes = file(header({ value: 'old.Point' }), record(int(1), fromHex('fffffff902c3a9')));
    const registry = defaultRegistry.with(Point).withAlias('old.Point', Point.className);
    expect(await decodeSequenceFile(bytes, { registry })).toEqual(points);
  });

  test.each<[string, seq.AnyWritable, unknown]>([
    ['null', seq.NullWritable, null],
    ['long', seq.LongWritable, 5n],
    ['UTF8', seq.UTF8, 'a'],
    ['MD5Hash', seq.MD5Hash, new Uint8Array(16)],
  ])('the short name %s resolves', async (name, type, value) => {
    const bytes = file(header({ version: 3, value: name }), record(int(1), serialize(type, value)));
    expect(await decodeSequenceFile(bytes)).toEqual([{ key: 1, value }]);
    expect(await decodeSequenceFile(bytes, { value: type })).toEqual([{ key: 1, value }]);
  });

  test('an unknown class can be counted, listed by key and recompressed', async () => {
    const bytes = file(
      header({ value: 'com.acme.Unknown' }),
      record(int(1), fromHex('aced')),
      record(int(2), fromHex('')),
    );
    expect(await (await seq.SequenceFileReader.open(bytes)).count()).toBe(2);
    expect(await collect((await seq.SequenceFileReader.open(bytes)).keys())).toEqual([1, 2]);
    const reader = await seq.SequenceFileReader.open(bytes);
    const copy = await encodeSequenceFile(reader, { key: reader.keyType, value: reader.valueType, codec: 'lz4' });
    expect(await decodeSequenceFile(copy, { value: seq.rawWritable('com.acme.Unknown') })).toEqual([
      { key: 1, value: fromHex('aced') },
      { key: 2, value: fromHex('') },
    ]);
  });

  test('a decoder sees exactly one value, and must use all of it', async () => {
    const bytes = file(header({ value: 'x.Y' }), record(int(1), short('ab')), record(int(2), short('c')));
    const taking = (count: (left: number) => number) => ({
      value: seq.defineWritable({
        className: 'x.Y',
        read: (input) => hex(input.readBytes(count(input.remaining))),
        write() {},
      }),
    });
    expect(
      (
        await decodeSequenceFile(
          bytes,
          taking((left) => left),
        )
      ).map(({ value }) => value),
    ).toEqual(['026162', '0163']);
    for (const excess of [-1, 1]) {
      expect(
        await readUntilError(
          bytes,
          taking((left) => left + excess),
        ),
      ).toMatchObject({ records: [], error: fault('BAD_RECORD') });
    }
  });
});
