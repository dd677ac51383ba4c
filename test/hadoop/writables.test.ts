import fc from 'fast-check';
import { parseType, serialize } from 'hadoop-seqfile';
import { describe, expect, test } from 'vitest';
import { seqfile } from '../support/seqfile.js';
import { useHadoop, writeTheirs } from './support/suite.js';

const hadoop = useHadoop();

const signed = (bits: number) => fc.integer({ min: -(2 ** (bits - 1)), max: 2 ** (bits - 1) - 1 });
// Shifted, so that every length of a VInt comes up.
const ints = fc.tuple(signed(32), fc.nat(31)).map(([value, shift]) => value >> shift);
const longs = fc
  .tuple(fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n), fc.bigInt(0n, 63n))
  .map(([value, shift]) => value >> shift);
const decimals = signed(32).map((value) => value / 1000);
const strings = fc.oneof(fc.string({ unit: 'binary' }), fc.string({ size: 'medium' }), fc.string({ unit: 'grapheme' }));

const VALUES: Record<string, fc.Arbitrary<unknown>> = {
  null: fc.constant(null),
  boolean: fc.boolean(),
  byte: signed(8),
  short: signed(16),
  int: ints,
  vint: ints,
  long: longs,
  vlong: longs,
  float: fc.oneof(fc.float(), decimals.map(Math.fround)),
  double: fc.oneof(fc.double(), decimals),
  text: strings,
  utf8: strings,
  bytes: fc.uint8Array(),
  md5: fc.uint8Array({ minLength: 16, maxLength: 16 }),
};

const sample = (name: string, numRuns: number) => fc.sample(VALUES[name], { seed: 20_061_001, numRuns });

/**
 * Before JDK 19, Java sometimes prints more digits than it takes to identify a number, or not the nearest ones
 * (JDK-4511638). We print what later JDKs do, so a difference must be that: the same number, and ours no longer.
 */
function expectSameNumbers(name: string, ours: string[], theirs: string[]): void {
  const parse = (text: string) => (name === 'float' ? Math.fround(Number(text)) : Number(text));
  const differences = ours.map((text, index) => [text, theirs[index]]).filter(([a, b]) => a !== b);
  for (const [our, their] of differences) {
    expect(parse(our)).toBe(parse(their));
    expect(our.length, `${our} for ${their}`).toBeLessThanOrEqual(their.length);
    expect(our.includes('E'), `${our} for ${their}`).toBe(their.includes('E'));
    expect(our).toMatch(/^-?\d+\.\d+(E-?\d+)?$/);
  }
  expect(differences.length / ours.length).toBeLessThan(name === 'float' ? 0.1 : 0.01);
}

describe.each(Object.keys(VALUES))('%s', (name) => {
  const type = parseType(name);
  const values = sample(name, 400);
  const serialized = values.map((value) => serialize(type, value));
  const isFractional = name === 'float' || name === 'double';

  test("has Hadoop's text form, hash code and order", async () => {
    const { texts, hashes, order } = await hadoop().describe({ className: type.className, values: serialized });
    const ourTexts = values.map((value) => type.toText?.(value) as string);
    const theirTexts = texts.map((text) => Buffer.from(text).toString());
    if (isFractional) expectSameNumbers(name, ourTexts, theirTexts);
    else expect(ourTexts).toEqual(theirTexts);
    expect(values.map((value) => type.hash?.(value))).toEqual(hashes);
    const sign = (difference?: number) => Math.sign(difference as number) + 0;
    expect(values.map((a) => values.map((b) => sign(type.compare?.(a, b))).join())).toEqual(order?.map(String));
  });

  test('`seqfile cat` prints what `hadoop fs -text` does', async () => {
    const records = serialized.map((key, index) => ({ key, value: serialized[serialized.length - 1 - index] }));
    const path = await writeTheirs(hadoop(), { key: type, value: type, records }, { compression: 'block' });
    const [ours, theirs] = [await seqfile(['cat', path]), Buffer.from(await hadoop().text({ path }))];
    expect(ours.status).toBe(0);
    const fields = (output: Buffer) => output.toString('latin1').split(/(?<=[\t\n])/);
    const numbers = (output: Buffer) => fields(output).map((field) => field.trim());
    if (isFractional) expectSameNumbers(name, numbers(ours.bytes), numbers(theirs));
    else expect(fields(ours.bytes)).toEqual(fields(theirs));
  });
});
