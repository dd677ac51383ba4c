import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as library from 'hadoop-seqfile';
import { describe, expect, it } from 'vitest';
import { seqfile } from '../support/seqfile.js';
import { tempDir } from '../support/temp.js';

const { decodeSequenceFile, defaultRegistry, encodeSequenceFile, generateRecords, IntWritable, parseType } = library;

async function generated(options = ''): Promise<Buffer> {
  const cwd = tempDir();
  expect(await seqfile(`generate -o out ${options}`.trim(), { cwd })).toMatchObject({ status: 0, stderr: '' });
  return readFileSync(join(cwd, 'out'));
}

async function expectRoundTrip(value: library.AnyWritable): Promise<void> {
  await value.load?.();
  const options = { key: IntWritable, value, records: 200, seed: 1, sync: '0'.repeat(32) };
  const file = await encodeSequenceFile(generateRecords(options), options);
  const records = await decodeSequenceFile(file, options);
  expect(records).toHaveLength(200);
  expect(await decodeSequenceFile(await encodeSequenceFile(records, options), options)).toEqual(records);
}

describe('generate', () => {
  it('writes the Forduxie file by default', async () => {
    expect(await generated()).toEqual(readFileSync('test-data/reference-jobs/forduxie/sf1'));
  });

  it('gives the same bytes for the same seed alone', async () => {
    const options = '--records 500 --key text --value bytes --codec snappy --block-size 2000 --seed';
    const [first, again, other] = await Promise.all([1, 1, 2 ** 32 + 1].map((seed) => generated(`${options} ${seed}`)));
    expect(again).toEqual(first);
    expect(other).not.toEqual(first);
    expect(await decodeSequenceFile(first)).toHaveLength(500);
  });

  it('stops at a size', async () => {
    const { length } = await generated('--size 200K --seed 1');
    expect(length).toBeGreaterThan(200_000);
    expect(length).toBeLessThan(201_000);
  });

  it('mixes a few edge values among ordinary ones', () => {
    const values = Array.from(generateRecords({ value: IntWritable, records: 2000 }), ({ value }) => value);
    expect(values).toEqual(expect.arrayContaining([0, 2 ** 31 - 1, -(2 ** 31)]));
    expect(values.filter((value) => Math.abs(value) < 2 ** 25).length).toBeGreaterThan(1900);
  });

  it('refuses a type that does not describe its values', () => {
    const value = library.defineWritable({ className: 'com.acme.Opaque', read: () => 0, write() {} });
    expect(() => [...generateRecords({ value })]).toThrow(/com\.acme\.Opaque.*sample/);
  });

  // biome-ignore lint/complexity/useLiteralKeys: the list is private.
  it.each([...defaultRegistry['types'].keys()])('makes %s that reads back', (name) =>
    expectRoundTrip(defaultRegistry.resolve(name)),
  );

  it('keeps to the range of a narrower type', () => expectRoundTrip(library.LongAsNumber));

  it.each([
    'com.acme.Row=struct(id:int,tags:array(text),price:nullable(decimal),day:date,at:timestamp)',
    'com.acme.Row=struct(hash:md5,code:fixed(3),letter:char,name:jutf,note:string32,tail:rest)',
    'com.acme.Row=varray(struct(map:MapWritable,hashes:array(optional(md5))))',
  ])('makes %s that reads back', (expression) => expectRoundTrip(parseType(expression)));
});
