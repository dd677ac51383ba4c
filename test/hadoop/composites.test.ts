import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  type AnyWritable,
  deserialize,
  encodeSequenceFile,
  IntWritable,
  type LayoutOptions,
  MapWritable,
  ObjectWritable,
  serialize,
  TypedBytesWritable,
} from 'hadoop-seqfile';
import { describe, expect, test } from 'vitest';
import { entry, KINDS, TYPED_VALUES } from '../support/composites.js';
import { outputOf, run } from '../support/process.js';
import { seqfile } from '../support/seqfile.js';
import { tempDir } from '../support/temp.js';
import { hadoopClasspath } from './support/setup.js';
import { times, useHadoop } from './support/suite.js';

const hadoop = useHadoop();
const fromHex = (hex: string) => new Uint8Array(Buffer.from(hex, 'hex'));
const numbered = <T>(values: T[]) => values.map((value, key) => ({ key, value }));
const hadoopText = async (path: string) => Buffer.from(await hadoop().text({ path })).toString();

async function fileOf(value: AnyWritable, values: unknown[], layout?: LayoutOptions): Promise<string> {
  const path = join(tempDir(), 'ours.seq');
  writeFileSync(path, await encodeSequenceFile(numbered(values), { key: IntWritable, value, ...layout }));
  return path;
}

/** The values after Hadoop has deserialized them and serialized them again. */
async function throughHadoop(type: AnyWritable, path: string): Promise<unknown[]> {
  return (await hadoop().read({ path })).records.map(({ value }) => deserialize(type, value));
}

describe.each(Object.entries(KINDS))('%s', (kind, { type, values, text }) => {
  test('we read what Hadoop writes, and write the same bytes', async () => {
    const theirs = (await hadoop().call<string[]>('composites', { kind })).map(fromHex);
    expect(theirs.map((bytes) => deserialize(type, bytes))).toEqual(values);
    expect(values.map((value) => serialize(type, value))).toEqual(theirs);
  });

  test('Hadoop reads what we write', async () => {
    expect(await throughHadoop(type, await fileOf(type, values))).toEqual(values);
  });

  if (text) {
    test("the text is Hadoop's", async () => {
      const path = await fileOf(type, values);
      const declared = kind === 'generic' ? ['--value', 'generic(text,int)'] : [];
      expect(await outputOf(seqfile(['cat', path, ...declared]))).toBe(await hadoopText(path));
    });
  }
});

test.each(['map', 'sorted', 'tuple'])("the hash code of a %s is Hadoop's", async (kind) => {
  const { type, values } = KINDS[kind];
  const serialized = values.map((value) => serialize(type, value));
  const { hashes } = await hadoop().describe({ className: type.className, values: serialized });
  expect(values.map((value) => type.hash?.(value))).toEqual(hashes);
});

test('a map prints in the order of a HashMap', async () => {
  const maps = [3, 12, 13, 60].map((size) =>
    times(size, (index) => entry('Text', `key ${index}`, 'IntWritable', index)),
  );
  const path = await fileOf(MapWritable, maps);
  expect(await outputOf(seqfile(['cat', path]))).toBe(await hadoopText(path));
});

test.each(['none', 'record', 'block'] as const)(
  'Hadoop reads maps whose classes vary by record: %s',
  async (compression) => {
    const classes = ['DoubleWritable', 'ShortWritable', 'ByteWritable', 'ShortWritable', 'DoubleWritable'];
    const maps = times(5000, (index) => [entry('Text', 'k', classes[Math.floor(index / 1000)], 1)]);
    const path = await fileOf(MapWritable, maps, { compression, ...(compression === 'block' && { blockSize: 4096 }) });
    expect(await throughHadoop(MapWritable, path)).toEqual(maps);
  },
);

test('Hadoop reads a compact array', async () => {
  const path = await fileOf(ObjectWritable, [{ class: '[I', value: [1, 2], form: 'compact' }]);
  expect(await throughHadoop(ObjectWritable, path)).toEqual([{ class: '[I', value: [1, 2] }]);
});

test("typed bytes have Hadoop's bytes, text and hash code", async () => {
  const classpath = await hadoopClasspath();
  const theirs: { hex: string }[] = JSON.parse(await outputOf(run('java', ['-cp', classpath, 'TypedBytes'])));
  expect(theirs.map(({ hex }) => deserialize(TypedBytesWritable, fromHex(hex)))).toEqual(TYPED_VALUES);
  const ours = TYPED_VALUES.map((value) => ({
    hex: Buffer.from(serialize(TypedBytesWritable, value)).toString('hex'),
    text: TypedBytesWritable.toText?.(value),
    hash: TypedBytesWritable.hash?.(value),
  }));
  expect(ours).toEqual(theirs);
});
