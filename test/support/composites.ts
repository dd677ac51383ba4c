// Values of Hadoop's composites. Composites.java and TypedBytes.java build the same ones.

import {
  type AnyWritable,
  ArrayPrimitiveWritable,
  array,
  EnumSetWritable,
  generic,
  IntWritable,
  MapWritable,
  named,
  ObjectWritable,
  parseType,
  SortedMapWritable,
  Text,
  TupleWritable,
  type TypedValue,
  twoDArray,
} from 'hadoop-seqfile';

export const io = (name: string) => `org.apache.hadoop.io.${name}`;

export function entry(keyClass: string, key: unknown, valueClass: string, value: unknown) {
  return { key, value, keyClass: io(keyClass), valueClass: io(valueClass) };
}

const tuple = (length: number, ...filled: number[]) =>
  Array.from({ length }, (_, slot) => ({ class: io('IntWritable'), ...(filled.includes(slot) && { value: slot }) }));

const UNIT = 'java.util.concurrent.TimeUnit';
const STRING = 'java.lang.String';
const COLUMNS = ['int', 'long', 'text', 'double', 'boolean', 'decimal', 'decimal', 'date', 'timestamp', 'bytes'];
const row = (...cells: unknown[]) => Object.fromEntries(COLUMNS.map((_, index) => [`c${index}`, cells[index] ?? null]));

export interface Kind {
  type: AnyWritable;
  values: unknown[];
  /** Whether the text form is Hadoop's. */
  text?: boolean;
}

export const KINDS: Record<string, Kind> = {
  map: {
    type: MapWritable,
    text: true,
    values: [
      [],
      [entry('Text', 'a', 'DoubleWritable', -0)],
      [entry('IntWritable', 1, 'MapWritable', [entry('Text', 'a', 'LongWritable', -(2n ** 63n))])],
    ],
  },
  sorted: {
    type: SortedMapWritable,
    text: true,
    values: [[entry('Text', '\uffff', 'Text', 'a'), entry('Text', '😀', 'IntWritable', 1)]],
  },
  array: { type: named('oracle.Composites$Ints', array(IntWritable)), values: [[], [1, 1]] },
  grid: { type: named('oracle.Composites$Grid', twoDArray(IntWritable)), values: [[[1, 1], [], [1]]] },
  generic: {
    type: named('oracle.Composites$Either', generic(Text, IntWritable)),
    text: true,
    values: [
      { class: io('Text'), value: 'a' },
      { class: io('IntWritable'), value: 1 },
    ],
  },
  primitive: {
    type: ArrayPrimitiveWritable,
    values: Object.entries({
      boolean: [true],
      char: ['x'],
      byte: Uint8Array.of(255),
      short: [-2],
      int: [],
      long: [2n ** 63n - 1n],
      float: [1.5],
      double: [Number.NaN],
    }).map(([type, values]) => ({ type, values })),
  },
  object: {
    type: ObjectWritable,
    text: true,
    values: [
      { class: STRING, value: 's' },
      { class: 'long', value: 5n },
      { class: 'char', value: 'x' },
      { class: 'float', value: 1.5 },
      { class: STRING, value: null },
      { class: UNIT, value: 'DAYS', form: 'enum' },
      { class: io('Text'), value: 'a' },
      { class: io('NullWritable'), value: null, instanceClass: io('NullWritable') },
      { class: io('Writable'), value: 1, instanceClass: io('IntWritable') },
    ],
  },
  objectArray: {
    type: ObjectWritable,
    values: [
      { class: '[I', value: [1, 2] },
      { class: '[B', value: Uint8Array.of(255) },
      { class: `[L${STRING};`, value: ['s', null] },
      { class: `[L${io('Text')};`, value: [{ class: io('Text'), value: 'a' }] },
      { class: '[[J', value: [{ class: '[J', value: [5n] }] },
    ],
  },
  enumSet: {
    type: EnumSetWritable,
    text: true,
    values: [['SECONDS', 'DAYS'], [], null].map((values) => ({ class: UNIT, values })),
  },
  tuple: {
    type: TupleWritable,
    text: true,
    values: [tuple(0), tuple(3, 0, 2), tuple(64, 63), tuple(90, 1, 64, 73, 89)],
  },
  sqoop: {
    type: parseType(`oracle.SqoopRow=struct(${COLUMNS.map((type, index) => `c${index}:nullable(${type})`)})`),
    values: [
      row(),
      row(
        -7,
        2n ** 63n - 1n,
        'é',
        0.1,
        true,
        '-1.50',
        '123456789012345678901234567890.123',
        new Date(86_400_000),
        '1969-12-31T23:59:58.123456789Z',
        Uint8Array.of(0, 255),
      ),
    ],
  },
};

const scalars: TypedValue[] = [
  { type: 'string', value: 'word' },
  { type: 'int', value: 7 },
  { type: 'long', value: -(2n ** 63n) },
  { type: 'byte', value: -3 },
  { type: 'boolean', value: true },
  { type: 'float', value: Math.fround(1.1) },
  { type: 'double', value: -0 },
  { type: 'bytes', value: Uint8Array.of(0, 255) },
];

export const TYPED_VALUES: TypedValue[] = [
  ...scalars,
  { type: 'vector', value: scalars },
  { type: 'list', value: scalars },
  {
    type: 'map',
    value: ['b', 'c', 'a'].map((value) => ({ key: { type: 'string', value }, value: { type: 'int', value: 1 } })),
  },
];
