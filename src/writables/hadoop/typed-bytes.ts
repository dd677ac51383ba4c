import type { ByteReader } from '../../bytes/byte-reader.js';
import { type ByteWriter, writeSized } from '../../bytes/byte-writer.js';
import { toHex } from '../../bytes/text.js';
import { invalidValue } from '../../errors.js';
import { BytesWritable, payloadOperations } from '../binary.js';
import { DoubleWritable, FloatWritable } from '../floats.js';
import { ByteWritable, IntWritable, LongWritable } from '../integers.js';
import { checkList, checkMembers } from '../shape.js';
import { BooleanWritable } from '../simple.js';
import { type AnyWritable, defineWritable, type Writable } from '../writable.js';
import { badRecord, checkCount, jsonOf, parsedBy, textOf } from './members.js';
import { sampleInt, sampleWord } from './samples.js';

/** A value of Hadoop Streaming's typed bytes. A numeric `type` is an application's own code, from 50 to 200. */
export type TypedValue =
  | { type: 'bytes' | number; value: Uint8Array }
  | { type: 'boolean'; value: boolean }
  | { type: 'byte' | 'int' | 'float' | 'double'; value: number }
  | { type: 'long'; value: bigint }
  | { type: 'string'; value: string }
  | { type: 'vector' | 'list'; value: TypedValue[] }
  | { type: 'map'; value: { key: TypedValue; value: TypedValue }[] };

// By code.
const NAMES = ['bytes', 'byte', 'boolean', 'int', 'long', 'float', 'double', 'string', 'vector', 'list', 'map'];
const [VECTOR, LIST, MAP, END_OF_LIST] = [8, 9, 10, 255];

const string: Writable<string> = {
  className: 'java.lang.String',
  read: (input) => input.readUtf8(input.readInt()),
  write: (output, value) => writeSized(output, () => output.writeUtf8(value)),
  compare: (a, b) => Number(a > b) - Number(a < b),
  toText: (value) => value,
};
const bytes: Writable<Uint8Array> = { ...BytesWritable, toText: toHex };
const SCALARS: AnyWritable[] = [
  bytes,
  ByteWritable,
  BooleanWritable,
  IntWritable,
  LongWritable,
  FloatWritable,
  DoubleWritable,
  string,
];

const isOwnCode = (code: number) => Number.isInteger(code) && code >= 50 && code <= 200;
const scalarOf = (code: number): AnyWritable | undefined => (isOwnCode(code) ? bytes : SCALARS[code]);

function codeOf(typed: unknown): number {
  const { type } = checkMembers(typed, ['type', 'value']);
  const code = typeof type === 'number' && isOwnCode(type) ? type : NAMES.indexOf(type as string);
  if (code < 0) throw invalidValue(`one of the types ${NAMES.join(', ')}, or a code from 50 to 200`, type);
  return code;
}

function readTyped(input: ByteReader, code = input.readUnsignedByte()): TypedValue {
  const scalar = scalarOf(code);
  if (!scalar && code > MAP) throw badRecord(`${code} is not a type code of typed bytes`);
  const value = scalar ? scalar.read(input) : input.nested(() => readItems(input, code));
  return { type: NAMES[code] ?? code, value } as TypedValue;
}

function readItems(input: ByteReader, code: number): unknown[] {
  const items: unknown[] = [];
  if (code === LIST) {
    for (let next = input.readUnsignedByte(); next !== END_OF_LIST; next = input.readUnsignedByte()) {
      items.push(readTyped(input, next));
    }
  } else {
    for (let left = checkCount(input, input.readInt(), 2); left > 0; left--) {
      items.push(code === VECTOR ? readTyped(input) : { key: readTyped(input), value: readTyped(input) });
    }
  }
  return items;
}

function writeTyped(output: ByteWriter, typed: unknown): void {
  const code = codeOf(typed);
  const { value } = typed as TypedValue;
  const scalar = scalarOf(code);
  output.put(code);
  if (scalar) {
    scalar.write(output, value);
    return;
  }
  const items = checkList(value);
  if (code !== LIST) output.writeInt(items.length);
  for (const item of items) {
    const entry = code === MAP ? checkMembers(item, ['key', 'value']) : undefined;
    if (entry) writeTyped(output, entry.key);
    writeTyped(output, entry ? entry.value : item);
  }
  if (code === LIST) output.put(END_OF_LIST);
}

function convert(typed: unknown, change: typeof jsonOf): TypedValue {
  const code = codeOf(typed);
  const { type, value } = typed as TypedValue;
  const scalar = scalarOf(code);
  const convertItem = (item: unknown) => {
    if (code !== MAP) return convert(item, change);
    const entry = checkMembers(item, ['key', 'value']);
    return { key: convert(entry.key, change), value: convert(entry.value, change) };
  };
  return { type, value: scalar ? change(scalar, value) : checkList(value).map(convertItem) } as TypedValue;
}

/** Hadoop decodes a map into a TreeMap. Keys that it can't compare, and so can't print, stay as they are. */
function inKeyOrder<E extends { key: TypedValue }>(entries: E[]): E[] {
  const scalar = entries.length > 0 ? scalarOf(codeOf(entries[0].key)) : undefined;
  const compare = scalar?.compare;
  if (!compare || entries.some(({ key }) => key.type !== entries[0].key.type)) return entries;
  return entries.toSorted((a, b) => compare(a.key.value, b.key.value));
}

function toText(typed: TypedValue): string {
  if (typed.type === 'vector' || typed.type === 'list') return `[${typed.value.map(toText).join(', ')}]`;
  if (typed.type !== 'map') return textOf(scalarOf(codeOf(typed)) ?? bytes, typed.value);
  const entries = inKeyOrder(typed.value);
  return `{${entries.map(({ key, value }) => `${toText(key)}=${toText(value)}`).join(', ')}}`;
}

const { hash, compare, sortKey } = payloadOperations((input) => input.readInt());

/** One value of typed bytes, as `{ type: 'int', value: 1 }`. It is hashed and ordered as a BytesWritable. */
export const TypedBytesWritable: Writable<TypedValue> = defineWritable<TypedValue>({
  className: 'org.apache.hadoop.typedbytes.TypedBytesWritable',
  shape: 'variant',
  read(input) {
    const start = input.skip(input.readInt());
    const outerEnd = input.end;
    input.end = input.position;
    input.position = start;
    try {
      const typed = readTyped(input);
      input.expectEnd();
      return typed;
    } finally {
      input.end = outerEnd;
    }
  },
  write: (output, typed) => writeSized(output, () => writeTyped(output, typed)),
  toText,
  toJson: (typed) => convert(typed, jsonOf),
  fromJson: (json) => convert(json, parsedBy),
  sample: (random) =>
    random() < 0.5 ? { type: 'string', value: sampleWord(random) } : { type: 'int', value: sampleInt(random) },
  serialized: { hash, compare, sortKey },
});
