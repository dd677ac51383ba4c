import { toBase64 } from '#utf8';
import { checkBytes } from '../../bytes/byte-writer.js';
import { parseBase64 } from '../../bytes/text.js';
import { invalidValue } from '../../errors.js';
import { DoubleWritable, FloatWritable } from '../floats.js';
import { parseFloating, parseInteger } from '../numbers.js';
import type { Shape } from '../shape.js';
import { type ComparableWritable, deserialize, serialize } from '../writable.js';

/** The text form of one of Hive's types. */
export interface HiveField {
  shape: Shape;
  parse(text: string): unknown;
  print(value: unknown): string;
}

function refuse(expected: string, value: unknown): never {
  throw invalidValue(expected, value);
}

function matching(pattern: RegExp, expected: string): (value: unknown) => string {
  return (value) => (typeof value === 'string' && pattern.test(value) ? value : refuse(expected, value));
}

function integer(bits: 8 | 16 | 32 | 64): HiveField {
  const limit = 2 ** (bits - 1);
  const check = (value: unknown) =>
    (typeof value === 'bigint' || Number.isSafeInteger(value)) &&
    (value as number) >= -limit &&
    (value as number) < limit
      ? (value as number | bigint)
      : refuse(`an integer of ${bits} bits`, value);
  return {
    shape: `int${bits}`,
    parse: bits === 64 ? (text) => BigInt(check(parseInteger(text))) : (text) => check(parseInteger(text)),
    print: (value) => String(check(value)),
  };
}

function floating(shape: 'float' | 'double', type: ComparableWritable<number>): HiveField {
  const check = (value: unknown) => deserialize(type, serialize(type, value as number));
  return {
    shape,
    parse: shape === 'float' ? (text) => check(parseFloating(text)) : parseFloating,
    print: (value) => type.toText(check(value)),
  };
}

/** The Date of an ISO time to the second, which must exist: `new Date` rolls 30 February over. */
function realTime(time: string, source: unknown): Date {
  const date = new Date(`${time}Z`);
  return date.toJSON()?.startsWith(time) ? date : refuse('a date that exists', source);
}

const anyText = (value: unknown) => (typeof value === 'string' ? value : refuse('a string', value));
const decimalText = matching(/^-?\d+(\.\d+)?$/, 'a decimal such as "-1.50"');
const dateText = matching(/^\d{4}-\d\d-\d\d$/, 'a date such as 2020-01-31');
const timeText = matching(/^\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d(\.\d{1,9})?Z?$/, 'a time such as 2020-01-31 23:59:59');
const booleanText = matching(/^(true|false)$/i, 'true or false');

function isoTime(value: unknown): string {
  const time = timeText(value).replace(' ', 'T').replace('Z', '');
  realTime(time.slice(0, 19), value);
  return time;
}

const string: HiveField = { shape: 'string', parse: anyText, print: anyText };
const decimal: HiveField = { shape: 'decimal', parse: decimalText, print: decimalText };

/** Hive's scalar types, by name. */
export const HIVE_SCALARS: ReadonlyMap<string, HiveField> = new Map(
  Object.entries<HiveField>({
    tinyint: integer(8),
    smallint: integer(16),
    int: integer(32),
    integer: integer(32),
    bigint: integer(64),
    float: floating('float', FloatWritable),
    double: floating('double', DoubleWritable),
    string,
    varchar: string,
    char: string,
    decimal,
    numeric: decimal,
    boolean: {
      shape: 'boolean',
      parse: (text) => booleanText(text).length === 4,
      print: (value) => (typeof value === 'boolean' ? String(value) : refuse('a boolean', value)),
    },
    binary: { shape: 'bytes', parse: parseBase64, print: (value) => toBase64(checkBytes(value)) },
    date: {
      shape: 'date',
      parse: (text) => realTime(`${dateText(text)}T00:00:00`, text),
      print: (value) =>
        value instanceof Date && value.getTime() % 86_400_000 === 0
          ? dateText(value.toJSON().split('T')[0])
          : refuse('a Date at midnight in UTC', value),
    },
    timestamp: {
      shape: 'timestamp',
      parse: (text) => `${isoTime(text)}Z`,
      print: (value) => isoTime(value instanceof Date ? value.toJSON() : value).replace('T', ' '),
    },
  }),
);
