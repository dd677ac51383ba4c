import {
  BytesWritable,
  deserialize,
  encoded,
  hive,
  IntWritable,
  json,
  protobuf,
  serialize,
  Text,
} from 'hadoop-seqfile';
import { describe, expect, test } from 'vitest';
import { fromHex, hex } from './support/files.js';

const text = (value: string) => serialize(Text, value);

test.each([
  ['gbk', '中a', 'd6d061'],
  ['shift_jis', 'あ', '82a0'],
  ['windows-1252', '€é', '80e9'],
  ['utf-16be', 'a😀', '0061d83dde00'],
])('text in %s goes both ways', (encoding, value, digits) => {
  const type = encoded(BytesWritable, encoding);
  expect(hex(deserialize(BytesWritable, serialize(type, value)))).toBe(digits);
  expect(deserialize(type, serialize(BytesWritable, fromHex(digits)))).toBe(value);
});

test('a character that the encoding lacks is refused, as is a container of no bytes', () => {
  expect(() => serialize(encoded(Text, 'latin1'), 'a中')).toThrow('can be written in latin1');
  expect(() => json(IntWritable)).toThrow('cannot hold a payload');
});

test('JSON keeps big integers, and refuses what it would change', async () => {
  const type = json(Text);
  await type.load?.();
  for (const source of ['9007199254740993', '{"__proto__":[-9007199254740993,1.5,null]}']) {
    expect(serialize(type, deserialize(type, text(source)))).toEqual(text(source));
  }
  expect(() => deserialize(type, text('{'))).toThrow('not JSON');
  expect(() => deserialize(type, text('['.repeat(2000) + ']'.repeat(2000)))).toThrow('maxDepth');
  for (const value of [Number.NaN, new Map(), { a: undefined }]) expect(() => serialize(type, value)).toThrow('JSON');
});

describe('hive', () => {
  test('nested columns go both ways', () => {
    const type = hive(Text, 'id BIGINT, m map<string,array<int>>, s struct<a:decimal(5,2),`b c`:date>, t timestamp');
    const stored = text('9007199254740993\x01k\x031\x04\\N\x02e\x03\x011.50\x022020-02-29\x012020-01-01 00:00:01.5');
    const row = {
      id: 9007199254740993n,
      m: [
        { key: 'k', value: [1, null] },
        { key: 'e', value: [] },
      ],
      s: { a: '1.50', 'b c': new Date('2020-02-29') },
      t: '2020-01-01T00:00:01.5Z',
    };
    expect(deserialize(type, stored)).toEqual(row);
    expect(serialize(type, row)).toEqual(stored);
  });

  test('null, empty and missing fields differ, and the syntax is an option', () => {
    const columns = 'a string, b string, c string, d int';
    const row = { a: 'a', b: null, c: '', d: null };
    expect(deserialize(hive(Text, columns), text('a\x01\\N\x01'))).toEqual(row);
    const custom = hive(Text, columns, { fieldDelimiter: ',', nullMarker: 'NULL', escape: '\\' });
    expect(deserialize(custom, text('a,NULL,'))).toEqual(row);
    expect(deserialize(custom, serialize(custom, { ...row, a: 'x,\\n' })).a).toBe('x,\\n');
  });

  test.each([
    ['n int', 'x', 'field n: expected an integer'],
    ['n tinyint', '128', 'field n: expected an integer of 8 bits'],
    ['d date', '2021-02-30', 'field d: expected a date that exists'],
    ['n int', '1\x012', '2 fields where 1 are declared'],
    ['n integr', '', 'expected a type at "integr"'],
    ['n int, n int', '', 'a new column name'],
  ])('%s refuses %j', (columns, stored, message) => {
    expect(() => deserialize(hive(Text, columns), text(stored))).toThrow(message);
  });

  test.each([{ s: 'a\x01b' }, { s: '\\N' }, { l: [''] }, { other: 1 }])('%j would not read back', (row) => {
    expect(() => serialize(hive(Text, 's string, l array<string>'), row)).toThrow('expected');
  });
});

test('protobuf goes both ways without a schema', () => {
  const type = protobuf(BytesWritable);
  const stored = serialize(
    BytesWritable,
    fromHex('08ffffffffffffffffff01120268691a02080122030880002d01000000310200000000000000'),
  );
  const message = deserialize(type, stored);
  expect(message).toEqual([
    { field: 1, varint: 2n ** 64n - 1n },
    { field: 2, text: 'hi' },
    { field: 3, message: [{ field: 1, varint: 1n }] },
    { field: 4, bytes: Uint8Array.of(8, 128, 0) },
    { field: 5, fixed32: 1 },
    { field: 6, fixed64: 2n },
  ]);
  expect(serialize(type, message)).toEqual(stored);
  expect(() => serialize(type, [{ field: 1, varint: -1n }])).toThrow('unsigned');
});
