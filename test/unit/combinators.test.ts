import fc from 'fast-check';
import {
  array,
  date,
  decimal,
  decodeSequenceFile,
  deserialize,
  encodeSequenceFile,
  IntWritable,
  named,
  nullable,
  parseType,
  serialize,
  struct,
  Text,
  timestamp,
} from 'hadoop-seqfile';
import { describe, expect, test } from 'vitest';
import { outputOf } from '../support/process.js';
import { expectFailure, seqfile } from '../support/seqfile.js';
import { tempDir } from '../support/temp.js';
import { fault, fromHex, hex } from './support/files.js';

const Row = struct({ id: IntWritable, name: nullable(Text) });

test.each([
  ['struct(id:int, "full name":nullable(text))', { id: 1, 'full name': null }, '0000000101'],
  ['optional(vint)', 5, '0105'],
  ['array(a.B=byte)', [1, -1], '0000000201ff'],
  ['struct(a:a.B=varray(boolean))', { a: [true] }, '0101'],
  [
    'struct(a:jutf,b:string32,c:string32,d:char)',
    { a: '\0', b: null, c: 'é', d: 'x' },
    '0002c080ffffffff00000002c3a90078',
  ],
  ['struct(a:fixed(1),b:rest)', { a: Uint8Array.of(1), b: Uint8Array.of(2, 3) }, '010203'],
  ['decimal', '-0.05', '0000000201fffffffffffffffb'],
  ['decimal', '12E+3', 'fffffffd01000000000000000c'],
  ['decimal', '9223372036854775807', `000000000013${hex(Buffer.from('9223372036854775807'))}`],
  ['date', new Date(-1), 'ffffffffffffffff'],
  ['timestamp', '1969-12-31T23:59:59.999000001Z', 'ffffffffffffffff3b8b87c1'],
])('%s holds %o', (expression, value, bytes) => {
  const type = parseType(expression);
  expect(hex(serialize(type, value))).toBe(bytes);
  expect(deserialize(type, fromHex(bytes))).toEqual(value);
});

test.each([
  ['', /character 1: expected a name/],
  ['struct(id:int', /character 14: expected a comma or \)/],
  ['struct(int)', /expected struct\(name:TYPE/],
  ['struct(a:int,a:int)', /different names/],
  ['struct(__proto__:int)', /cannot be called/],
  ['array(com.acme.Unknown)', /layout of com.acme.Unknown is unknown/],
  ['array(null)', /at least a byte/],
  ['list(int)', /unknown form/],
  ['int int', /expected the end/],
  ['hive(text,"a int",delimiter=",")', /fieldDelimiter/],
  [`${'array('.repeat(10_000)}int`, /at most 100 levels/],
])('a wrong expression is explained: %#', (expression, message) => {
  expect(() => parseType(expression)).toThrow(message);
});

test.each([
  [Row, { id: 1, nmae: 'x' }, /only the members id, name/],
  [Row, { name: 'x' }, /the field id/],
  [decimal, 1.5, /in a string/],
  [date, new Date(Number.NaN), /valid Date/],
  [timestamp, '2023-02-30', /a time such as/],
  [timestamp, '01/02/2024', /a time such as/],
])('a wrong value is refused: %#', (type, value, message) => {
  expect(() => serialize(type, value)).toThrow(message);
});

test('bytes left over and false counts are errors', () => {
  expect(() => deserialize(Row, fromHex('000000010100'))).toThrow(/left over/);
  expect(() => deserialize(array(Text), fromHex('7fffffff00'))).toThrow(/2147483647 elements/);
});

test('a struct is ordered by its fields in turn', () => {
  const type = struct({ a: nullable(Text), b: array(IntWritable) });
  const rows = fc.record({
    a: fc.option(fc.string({ unit: fc.constantFrom('\0', '\x01', 'a'), maxLength: 2 })),
    b: fc.array(fc.integer({ min: -1, max: 1 }), { maxLength: 2 }),
  });
  const byText = (x, y) => (x === y ? 0 : x === null ? -1 : y === null ? 1 : Text.compare(x, y));
  const byList = (x, y) => x.map((item, i) => (i < y.length ? item - y[i] : 0)).find(Boolean) ?? x.length - y.length;
  const property = fc.property(
    rows,
    rows,
    (x, y) => Math.sign(type.compare(x, y)) === Math.sign(byText(x.a, y.a) || byList(x.b, y.b)),
  );
  fc.assert(property, { seed: 4, numRuns: 500 });
});

test('a layout reads a file of any class, and needs a name to write one', async () => {
  const records = [{ key: 1, value: { id: 2, name: 'x' } }];
  await expect(encodeSequenceFile(records, { key: IntWritable, value: Row })).rejects.toMatchObject(
    fault('INVALID_OPTION'),
  );
  const file = await encodeSequenceFile(records, { key: IntWritable, value: named('com.acme.Row', Row) });
  expect(await decodeSequenceFile(file, { value: Row })).toEqual(records);
});

describe('the command', () => {
  const folder = async () =>
    tempDir({
      'rows.seq': await encodeSequenceFile([{ key: 1, value: { id: 2, name: 'x' } }], {
        key: IntWritable,
        value: named('com.acme.Row', Row),
      }),
      'types.ts': `import * as s from 'hadoop-seqfile';
        export const Row = s.named('com.acme.Row', s.struct({ id: s.IntWritable, name: s.nullable(s.Text) }));`,
    });

  test.each([
    '--value struct(id:int,name:nullable(text))',
    '--alias com.acme.Row=struct(id:int,name:nullable(text))',
    '--types types.ts',
  ])('reads a class with %s', async (flags) => {
    expect(await outputOf(seqfile(`cat rows.seq ${flags}`, { cwd: await folder() }))).toBe('1\t{"id":2,"name":"x"}\n');
  });

  test('names the record that a layout does not fit', async () => {
    expectFailure(
      await seqfile('cat rows.seq --value struct(id:int)', { cwd: await folder() }),
      1,
      /record 1 as com.acme.Row: 3 of its bytes/,
    );
  });
});
