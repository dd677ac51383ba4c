import { deflateSync, gzipSync } from 'node:zlib';
import * as seq from 'hadoop-seqfile';
import { type AnyWritable, deserialize, serialize } from 'hadoop-seqfile';
import { beforeAll, describe, expect, test } from 'vitest';
import { projectWritables } from '../../dist/writables/projects.js';
import { fault, fromHex, hex, int } from './support/files.js';
import { reimport } from './support/reimport.js';

const ascii = (text: string) => hex(Buffer.from(text));
const bytes = (text: string) => fromHex(ascii(text));
const sized = (body: Uint8Array) => hex(int(body.length)) + hex(body);
const parse = (digits: string) => fromHex(digits.replaceAll(' ', ''));
const read = (type: AnyWritable, digits: string) => deserialize(type, parse(digits));

const vector = { name: null, size: 300, sequential: false, laxPrecision: false };
const cell = {
  row: bytes('r'),
  family: bytes('f'),
  qualifier: bytes('q'),
  timestamp: 5n,
  value: bytes('v'),
  tags: null,
};
const row = { exists: null, stale: null, partial: null };
const link = { fromUrl: 'u', anchor: 'a', metadata: null };
const entry = { key: 'k', value: 7, keyClass: seq.Text.className, valueClass: seq.IntWritable.className };
const page = { url: 'u', base: 'b', content: bytes('c'), contentType: 't', metadata: [{ name: 'n', values: ['v'] }] };
const PAGE = '0175 0162 0000000163 0174 00000001 016e 00000001 0176';
const NUMBER = `7872 0010 ${ascii('java.lang.Number')} 86ac951d0b94e08b 02 0000 7870`;
const boxed = (name: string, version: string, code: string, parent = NUMBER) =>
  `797372 ${hex(int(10 + name.length)).slice(4)} ${ascii(`java.lang.${name}`)} ${version} 020001 ${ascii(code)} 0005 ${ascii('value')} ${parent}`;

const EXACT: [string, AnyWritable, string, unknown][] = [
  ['a negative VarInt', seq.VarIntWritable, 'ffffffff0f', -(2 ** 31)],
  ['the largest VarLong', seq.VarLongWritable, 'feffffffffffffffff01', 2n ** 63n - 1n],
  ['the least VarLong', seq.VarLongWritable, 'ffffffffffffffffff01', -(2n ** 63n)],
  [
    'a random-access vector',
    seq.VectorWritable,
    '00 ac02 02 8001 3ff0000000000000 01 7ff8000000000000',
    { ...vector, indices: [128, 1], values: [1, Number.NaN] },
  ],
  [
    'a named sequential vector of floats',
    seq.VectorWritable,
    '0e ac02 02 05 3fc00000 02 3dcccccd 00016e',
    { name: 'n', size: 300, indices: [5, 7], values: [1.5, Math.fround(0.1)], sequential: true, laxPrecision: true },
  ],
  [
    'a Result of 0.94',
    seq.HBaseResult,
    '0000001c 00000018 0000000f 00000001 000172 0166 71 0000000000000005 04 76',
    { ...row, layout: 'writable', cells: [{ ...cell, type: 'Put' }] },
  ],
  [
    'a protobuf Result',
    seq.HBaseResult,
    '19 0a13 0a0172 120166 1a0171 2005 280c 320176 3a0174 2000 2801',
    {
      ...row,
      layout: 'protobuf',
      cells: [{ ...cell, type: 'DeleteColumn', tags: bytes('t') }],
      stale: false,
      partial: true,
    },
  ],
  ['an empty protobuf Result', seq.HBaseResult, '00', { ...row, layout: 'protobuf', cells: [] }],
  ['ParseText', seq.NutchParseText, '02 026869', { text: 'hi' }],
  ['Content', seq.NutchContent, `ffffffff ${PAGE}`, page],
  ['Inlinks', seq.NutchInlinks, '00000002 0175 0161 0175 0161', { inlinks: [link, link] }],
  [
    'Inlinks with metadata',
    seq.NutchInlinks,
    '00000002 0175 0161 00 0175 0161 01 00 00000001 8c016b 8500000007',
    { inlinks: [link, { ...link, metadata: [entry] }] },
  ],
  ['a null message', seq.ProtobufWritable, '00000000', null],
  [
    'a protobuf message',
    seq.ProtobufWritable,
    '00000020 08ffffffffffffffffff01 120161 1a01ff 25feffffff 8101 0100000000000000',
    [
      { id: 1, type: 'varint', value: -1n },
      { id: 2, type: 'string', value: 'a' },
      { id: 3, type: 'bytes', value: fromHex('ff') },
      { id: 4, type: 'fixed32', value: -2 },
      { id: 16, type: 'fixed64', value: 1n },
    ],
  ],
  [
    'a Thrift struct',
    seq.ThriftWritable,
    sized(
      parse(
        '0a0001 7fffffffffffffff 0d0002 0b0c 00000001 00000001ff 02000101 00 0f0003 04 00000001 7ff0000000000000 0b0004 0000000161 00',
      ),
    ),
    [
      { id: 1, type: 'i64', value: 2n ** 63n - 1n },
      {
        id: 2,
        type: 'map',
        of: ['string', 'struct'],
        value: [
          [
            { type: 'binary', value: fromHex('ff') },
            { type: 'struct', value: [{ id: 1, type: 'bool', value: true }] },
          ],
        ],
      },
      { id: 3, type: 'list', of: ['double'], value: [{ type: 'double', value: Infinity }] },
      { id: 4, type: 'string', value: 'a' },
    ],
  ],
  ['a Java string', seq.JavaString, '7974 0005 61c080c3a9', 'a\0é'],
  ['a Java Long', seq.JavaLong, `${boxed('Long', '3b8be490cc8f23df', 'J')} fffffffffffffffe`, -2n],
  ['a Java Float', seq.JavaFloat, `${boxed('Float', 'daedc9a2db3cf0ec', 'F')} 3dcccccd`, Math.fround(0.1)],
  ['a Java Boolean', seq.JavaBoolean, `${boxed('Boolean', 'cd207280d59cfaee', 'Z', '7870')} 01`, true],
];

describe.each(EXACT)('%s', (_name, type, digits, value) => {
  test('is read and written', () => {
    expect(read(type, digits)).toEqual(value);
    expect(serialize(type, value)).toEqual(parse(digits));
  });

  test('keeps its bytes through JSON Lines', async () => {
    const file = await seq.encodeSequenceFile([{ key: null, value }], { key: seq.NullWritable, value: type });
    const [record] = await seq.decodeSequenceFile(await reimport(file, 'jsonl'), {
      value: seq.rawWritable(type.className),
    });
    expect(record.value).toEqual(parse(digits));
  });
});

// Cut short, Inlinks with metadata can be whole ones without it.
test.each(EXACT.filter(([name]) => name !== 'Inlinks with metadata'))(
  '%s is refused when cut short',
  (_name, type, digits) => {
    const whole = parse(digits);
    for (let length = 0; length < whole.length; length++) {
      // One zero byte is an empty protobuf Result.
      if (type === seq.HBaseResult && length === 1 && whole[0] === 0) continue;
      expect(() => deserialize(type, whole.subarray(0, length))).toThrow(seq.SequenceFileError);
    }
  },
);

describe('old Nutch layouts', () => {
  beforeAll(() => seq.NutchContent.load?.());
  const datum = {
    status: 'fetch_success',
    fetchTime: 1n,
    retries: 2,
    fetchInterval: 2_592_000,
    score: 1,
    modifiedTime: 0n,
    signature: fromHex(''),
    metadata: [entry],
  };
  const OLD_MAP = '0000000000000000 00 01 00000001 00 838c 016b 00000007';

  test.each<[string, AnyWritable, string, unknown]>([
    ['CrawlDatum 2', seq.NutchCrawlDatum, '02 05 0000000000000001 02 41f00000 3f800000', { ...datum, metadata: null }],
    ['CrawlDatum 5', seq.NutchCrawlDatum, `05 21 0000000000000001 02 41f00000 3f800000 ${OLD_MAP}`, datum],
    ['CrawlDatum 6', seq.NutchCrawlDatum, `06 21 0000000000000001 02 00278d00 3f800000 ${OLD_MAP}`, datum],
    ['ParseText 1', seq.NutchParseText, `01 ${sized(gzipSync('hé'))}`, { text: 'hé' }],
    ['Content 2', seq.NutchContent, sized(deflateSync(parse(`02 ${PAGE}`))), page],
    [
      'Content 1',
      seq.NutchContent,
      sized(deflateSync(parse('01 000175 000162 0000000163 000174 00000001 00016e 00000001 000176'))),
      page,
    ],
    ['Inlinks in UTF8', seq.NutchInlinks, '00000001 000175 000161', { inlinks: [link] }],
    [
      'ParseData without link metadata',
      seq.NutchParseData,
      `05 01 02 00c8 00000001 ${sized(gzipSync('x'))} 0174 00000001 0175 0161 00000000 00000000`,
      {
        status: { majorCode: 2, minorCode: 200, args: ['x'] },
        title: 't',
        outlinks: [{ toUrl: 'u', anchor: 'a', metadata: null }],
        contentMeta: [],
        parseMeta: [],
      },
    ],
  ])('%s is read, and written with the same content', (_name, type, digits, value) => {
    expect(read(type, digits)).toEqual(value);
    expect(deserialize(type, serialize(type, value))).toEqual(value);
  });

  test('a compressed field is bounded, and must be whole', () => {
    const text = (stream: Uint8Array) => () => read(seq.NutchParseText, `01${sized(stream)}`);
    expect(text(gzipSync(Buffer.alloc(2 ** 26 + 1)))).toThrow(expect.objectContaining(fault('LIMIT_EXCEEDED')));
    expect(text(gzipSync('hello').subarray(0, -3))).toThrow(expect.objectContaining(fault('BAD_RECORD')));
  });
});

test.each<[string, AnyWritable, string]>([
  ['vector flags', seq.VectorWritable, '1000'],
  ['an index beyond the size', seq.VectorWritable, '00 02 01 02 3ff0000000000000'],
  ['a size beyond the bytes', seq.VectorWritable, '01 ffffffff07'],
  ['a VarInt of 33 bits', seq.VarIntWritable, '8080808010'],
  ['a future CrawlDatum', seq.NutchCrawlDatum, '08'],
  ['an object of another class', seq.JavaLong, `${boxed('Lung', '3b8be490cc8f23df', 'J')} 0000000000000000`],
])('reading refuses %s', (_name, type, digits) => {
  expect(() => read(type, digits)).toThrow(expect.objectContaining(fault('BAD_RECORD')));
});

test.each([
  { size: 3, indices: [2, 1], values: [1, 1], sequential: true },
  { size: 3, indices: [3], values: [1] },
  { size: 3, indices: [1], values: [] },
  { size: 3, values: [1] },
])('writing refuses the vector %j', (value) => {
  expect(() => serialize(seq.VectorWritable, value)).toThrow(expect.objectContaining(fault('INVALID_VALUE')));
});

test('a Java string over 65535 bytes takes the long form', () => {
  const text = 'é😀'.repeat(20_000);
  const written = serialize(seq.JavaString, text);
  expect(hex(written.subarray(0, 10))).toBe('797c0000000000027100');
  expect(deserialize(seq.JavaString, written)).toBe(text);
});

test('keys have the order and hash of their Java classes', () => {
  expect(seq.ImmutableBytesWritable.hash(bytes('hello'))).toBe(127_791_473);
  expect(seq.ImmutableBytesWritable.compare(fromHex('80'), fromHex('7f00'))).toBeGreaterThan(0);
  expect(seq.VarIntWritable.compare(-2, 1)).toBeLessThan(0);
  expect(seq.VarLongWritable.hash(2n ** 32n + 2n)).toBe(3);
  expect(seq.ProtobufWritable.hash?.(null)).toBe(31);
});

test.each(projectWritables.filter((type) => type.sample))('a sample of $className can be written', (type) => {
  const written = serialize(
    type,
    type.sample?.(() => 0.75),
  );
  expect(serialize(type, deserialize(type, written))).toEqual(written);
});
