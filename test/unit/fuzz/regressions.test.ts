import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import * as seq from '../../../dist/index.js';
import { accepts } from './target.js';

const text = (content: string) => seq.serialize(seq.Text, content);

test('JSON is refused for its nesting before a parser can overflow the stack', async () => {
  const type = seq.json(seq.Text);
  await type.load?.();
  for (const opening of ['[', '{"a":']) {
    const deep = `${opening.repeat(100_000)}12345678901234567890`;
    expect(() => seq.deserialize(type, text(deep))).toThrow('maxDepth');
    expect(() => type.fromText?.(deep)).toThrow('maxDepth');
  }
  const brackets = `"${'['.repeat(300)}`;
  for (const source of [JSON.stringify([brackets, '\\', brackets]), `${'['.repeat(100)} ${']'.repeat(100)}`]) {
    expect(seq.deserialize(type, text(source))).toEqual(JSON.parse(source));
  }
});

test("a bad encoding, or bad text in one, does not carry the platform's TypeError or RangeError", () => {
  expect(accepts(() => seq.parseType('encoded(bytes,hbk)'))).toBe(false);
  expect(accepts(() => seq.deserialize(seq.encoded(seq.Text, 'utf-16le'), text('odd')))).toBe(false);
});

test("a Writable that inflates keeps to its cursor's limit", async () => {
  await seq.NutchParseText.load?.();
  const bytes = Uint8Array.of(1, ...seq.serialize(seq.BytesWritable, gzipSync('x'.repeat(5000))));
  const read = (maxDecompressedBytes: number) => () =>
    seq.NutchParseText.read(new seq.ByteReader(bytes).limitTo({ maxDecompressedBytes }));
  expect(read(5000)).not.toThrow();
  expect(read(4999)).toThrow('limits.maxDecompressedBytes');
});

test.each([
  ['snappy', 'holds less than it declares', '080041'],
  ['snappy', 'copies from before its start', '0800410d05'],
  ['snappy', 'copies from a distance of 0', '0800410d00'],
  ['lz4', 'holds less than it declares', '8041'],
  ['lz4', 'copies from before its start', '1041050030414141'],
  ['lz4', 'copies from a distance of 0', '1041000030414141'],
] as const)('a chunk of %s that %s is refused, and not filled from an earlier one', async (name, _, digits) => {
  const chunk = Buffer.from(digits, 'hex');
  const frame = Uint8Array.of(0, 0, 0, 8, 0, 0, 0, chunk.length, ...chunk);
  for (const backend of ['auto', 'portable'] as const) {
    const decompress = await seq.codecs[name].loadDecompressor(backend);
    expect(() => decompress(frame, new seq.ByteWriter(), 100)).toThrow();
  }
});
