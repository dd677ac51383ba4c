import {
  type AnyWritable,
  ArrayPrimitiveWritable,
  array,
  decodeSequenceFile,
  defaultRegistry,
  deserialize,
  EnumSetWritable,
  encodeSequenceFile,
  generic,
  IntWritable,
  importRecords,
  MapWritable,
  NullWritable,
  named,
  ObjectWritable,
  printRecords,
  SequenceFileReader,
  SequenceFileWriter,
  SortedMapWritable,
  serialize,
  struct,
  Text,
  TupleWritable,
  TypedBytesWritable,
  twoDArray,
} from 'hadoop-seqfile';
import { describe, expect, test } from 'vitest';
import { hadoopWritables } from '../../dist/writables/hadoop/index.js';
import { entry, io, KINDS, type Kind, TYPED_VALUES } from '../support/composites.js';
import { tempDir } from '../support/temp.js';
import { chunked, collect, fault, fromHex, hex, noise } from './support/files.js';

const fileOf = (value: AnyWritable, values: unknown[]) =>
  encodeSequenceFile(
    values.map((item) => ({ key: null, value: item })),
    { key: NullWritable, value },
  );
const valuesOf = async (...input: Parameters<typeof decodeSequenceFile>) =>
  (await decodeSequenceFile(...input)).map(({ value }) => value);
const failure = (code: Parameters<typeof fault>[0]) => expect.objectContaining(fault(code));

async function print(file: Uint8Array, options: Parameters<typeof printRecords>[1], value?: AnyWritable) {
  const chunks = await collect(printRecords(await SequenceFileReader.open(file, { value }), options));
  return Buffer.concat(chunks.map(({ bytes }) => bytes));
}

const ALL: Record<string, Kind> = {
  ...KINDS,
  typedBytes: { type: TypedBytesWritable, values: [...TYPED_VALUES, { type: 100, value: Uint8Array.of(1) }] },
  compact: { type: ObjectWritable, values: [{ class: '[B', value: Uint8Array.of(200), form: 'compact' }] },
  'map with odd keys': {
    type: MapWritable,
    values: [
      [
        entry('BytesWritable', Uint8Array.of(0, 255), 'FloatWritable', Math.fround(1.1)),
        entry('DoubleWritable', Number.NaN, 'DoubleWritable', 1e20),
        entry('NullWritable', null, 'VLongWritable', 2n ** 53n + 1n),
        entry('Text', '__proto__', 'FloatWritable', -Infinity),
        entry('MapWritable', [entry('LongWritable', 1n, 'Text', '1')], 'ObjectWritable', {
          class: 'double',
          value: -0,
        }),
      ],
    ],
  },
};

describe.each(Object.entries(ALL))('%s', (_name, { type, values }) => {
  test.each([false, true])('goes through jsonl unchanged, with longsAsStrings %s', async (longsAsStrings) => {
    const lines = await print(await fileOf(type, values), { format: 'jsonl', longsAsStrings }, type);
    const path = `${tempDir()}/back.seq`;
    const writer = await SequenceFileWriter.create(path, { key: NullWritable, value: type });
    await importRecords(chunked(lines, 100), writer, { format: 'jsonl' });
    await writer.close();
    expect(await valuesOf(path, { value: type })).toEqual(values);
  });

  test('cut short at any byte, it is a bad record', () => {
    const bytes = serialize(type, values.at(-1));
    for (let end = 0; end < bytes.length; end++) {
      expect(() => deserialize(type, bytes.subarray(0, end))).toThrow(failure('BAD_RECORD'));
    }
  });
});

test.each([...hadoopWritables, generic(Text, IntWritable), twoDArray(MapWritable)])(
  'samples of $className can be written',
  (type: AnyWritable) => {
    const bytes = noise(10_000);
    let at = 0;
    for (let i = 0; i < 20; i++) {
      const value = type.sample?.(() => bytes[at++] / 256);
      expect(deserialize(type, serialize(type, value))).toEqual(value);
    }
  },
);

describe('maps', () => {
  test('each record holds only its own entries', async () => {
    const maps = [[entry('Text', 'a', 'IntWritable', 1)], [entry('Text', 'b', 'IntWritable', 2)]];
    expect(await valuesOf(await fileOf(MapWritable, maps))).toEqual(maps);
  });

  test('writing takes a Map and short class names, and asks for the class of a number', () => {
    expect(hex(serialize(MapWritable, [{ key: 'k', value: 1, valueClass: 'IntWritable' }]))).toBe(
      '00000000018c016b8500000001',
    );
    expect(deserialize(MapWritable, serialize(MapWritable, new Map([['k', 1n]])))).toEqual([
      entry('Text', 'k', 'LongWritable', 1n),
    ]);
    expect(() => serialize(MapWritable, new Map([['k', 1]]))).toThrow(/a class, such as IntWritable/);
  });

  test('a repeated key is refused', () => {
    const twice = [1, 2].map((value) => entry('IntWritable', 5, 'IntWritable', value));
    expect(() => serialize(MapWritable, twice)).toThrow(/only once/);
  });

  test("a sorted map is written in Hadoop's order, and has keys of one class", () => {
    const entries = [300, -5, 2].map((key) => entry('VIntWritable', key, 'NullWritable', null));
    expect(deserialize(SortedMapWritable, serialize(SortedMapWritable, entries)).map(({ key }) => key)).toEqual([
      -5, 2, 300,
    ]);
    expect(() => serialize(SortedMapWritable, [...entries, { key: 'a', value: null }])).toThrow(
      failure('INVALID_VALUE'),
    );
  });

  test('a registered class decodes; another is named in the error, and raw access works', async () => {
    const registry = defaultRegistry.with(named('com.acme.Point', struct({ x: IntWritable })));
    const inner = [{ key: 'p', value: { x: 1 }, keyClass: io('Text'), valueClass: 'com.acme.Point' }];
    const map = [entry('Text', 'nested', 'MapWritable', inner)];
    const type = MapWritable.withRegistry(registry);
    const file = await fileOf(type, [map]);
    expect(await valuesOf(file, { registry })).toEqual([map]);
    await expect(valuesOf(file)).rejects.toThrow(/com\.acme\.Point.*not registered.*--types/);
    expect(JSON.parse(String(await print(file, { format: 'raw' }))).value).toBe(
      Buffer.from(serialize(type, map)).toString('base64'),
    );
  });

  test('a bare ArrayWritable is bytes alone, and must be registered inside a map', async () => {
    const ints = named(io('ArrayWritable'), array(IntWritable));
    expect(await valuesOf(await fileOf(ints, [[7]]))).toEqual([serialize(ints, [7])]);
    const registry = defaultRegistry.with(ints);
    const map = [entry('Text', 'k', 'ArrayWritable', [7])];
    const file = await fileOf(MapWritable.withRegistry(registry), [map]);
    await expect(valuesOf(file)).rejects.toThrow(/register .*array\(T\)/);
    expect(await valuesOf(file, { registry })).toEqual([map]);
  });
});

test('typed bytes print as words and counts', async () => {
  const record = { key: TYPED_VALUES[0], value: TYPED_VALUES[1] };
  const file = await encodeSequenceFile([record], { key: TypedBytesWritable, value: TypedBytesWritable });
  expect(String(await print(file, {}))).toBe('word\t7\n');
});

const utf = (text: string) => text.length.toString(16).padStart(4, '0') + hex(Buffer.from(text));

test.each<[string, AnyWritable, string]>([
  ['maps', MapWritable, '00000000018987'.repeat(20_000)],
  ['object arrays', ObjectWritable, `${utf('[[I')}00000001`.repeat(20_000)],
  ['objects', ObjectWritable, utf(io('ObjectWritable')).repeat(20_000)],
  ['tuples', TupleWritable, `0101${hex(serialize(Text, TupleWritable.className))}`.repeat(20_000)],
  ['typed lists', TypedBytesWritable, `00004e20${'09'.repeat(20_000)}`],
])('the nesting of %s is limited', (_name, type, bytes) => {
  expect(() => deserialize(type, fromHex(bytes))).toThrow(failure('LIMIT_EXCEEDED'));
});

test.each<[string, AnyWritable, string]>([
  ['map', MapWritable, '00#'],
  ['rows', twoDArray(IntWritable), '#'],
  ['row', twoDArray(IntWritable), '00000001#'],
  ['primitive array', ArrayPrimitiveWritable, `${utf('int')}#`],
  ['object array', ObjectWritable, `${utf('[I')}#`],
  ['enum set', EnumSetWritable, '#'],
  ['tuple', TupleWritable, '8c#00'],
  ['typed vector', TypedBytesWritable, '0000000508#'],
])('a false count in a %s is a bad record', (_name, type, layout) => {
  for (const count of ['7fffffff', 'fffffffe']) {
    expect(() => deserialize(type, fromHex(layout.replace('#', count)))).toThrow(failure('BAD_RECORD'));
  }
});
