import {
  type AnyWritable,
  decodeSequenceFile,
  deserialize,
  type ImportOptions,
  importRecords,
  json,
  SequenceFileWriter,
  serialize,
  Text,
} from 'hadoop-seqfile';
import { expect, test } from 'vitest';

async function imported(text: string, options: ImportOptions, value: AnyWritable = Text) {
  const chunks: Uint8Array[] = [];
  const target = new WritableStream<Uint8Array>({ write: (chunk) => void chunks.push(chunk) });
  const writer = await SequenceFileWriter.create(target, { key: Text, value });
  await importRecords(Buffer.from(text), writer, options);
  await writer.close();
  return decodeSequenceFile(Buffer.concat(chunks));
}

const deep = `${'['.repeat(50_000)}12345678901234567890${']'.repeat(50_000)}`;

test.each([
  ['jsonl', `{"key":"a","value":${deep}}`],
  ['csv', `key,value\na,${deep}\n`],
] as const)('%s that is nested too deeply names the limit', async (format, text) => {
  await expect(imported(text, { format }, json(Text))).rejects.toMatchObject({ code: 'LIMIT_EXCEEDED' });
});

test('jsonl with added columns is imported once a member is named', async () => {
  const line = '{"key":"a","value":"b","source_path":"t/dt=1/part-0","dt":"1"}';
  const format = 'jsonl';
  await expect(imported(line, { format })).rejects.toThrow('--value-columns value');
  expect(await imported(line, { format, valueColumns: ['value'] })).toEqual([{ key: 'a', value: 'b' }]);
  expect(await imported(line, { format, keyColumns: ['dt'] })).toEqual([{ key: '1', value: 'b' }]);
  await expect(imported(line, { format, keyColumns: ['id'] })).rejects.toThrow('no member "id"');
  await expect(imported(line, { format, keyColumns: ['key', 'dt'] })).rejects.toThrow('one member');
});

test('a JSON number beyond a double is not read as Infinity', () => {
  const read = (text: string) => deserialize(json(Text), serialize(Text, text));
  for (const text of ['1e999', '{"a":[-1.5E+400]}']) expect(() => read(text)).toThrow('fit a double');
  expect(read('[1e308,"1e999"]')).toEqual([1e308, '1e999']);
});

test('JSON may hold an object twice, but not inside itself', () => {
  const shared: unknown[] = [];
  expect(deserialize(Text, serialize(json(Text), [shared, shared]))).toBe('[[],[]]');
  shared.push(shared);
  expect(() => serialize(json(Text), shared)).toThrow('does not hold itself');
});
