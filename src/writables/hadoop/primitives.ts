import type { ByteReader } from '../../bytes/byte-reader.js';
import { type ByteWriter, checkBytes } from '../../bytes/byte-writer.js';
import { parseBase64 } from '../../bytes/text.js';
import { invalidValue } from '../../errors.js';
import { char } from '../fields.js';
import { DoubleWritable, FloatWritable } from '../floats.js';
import { ByteWritable, IntWritable, LongWritable, ShortWritable } from '../integers.js';
import { checkList, checkMembers } from '../shape.js';
import { BooleanWritable } from '../simple.js';
import { UTF8 } from '../text.js';
import type { AnyWritable, Writable } from '../writable.js';
import { badRecord, checkCount, IO, jsonOf, parsedBy } from './members.js';
import { sampleInt, sampleList } from './samples.js';

/** Java's primitive types, each with the letter that stands for it in the class name of an array. */
export const PRIMITIVES = new Map<string, { letter: string; type: AnyWritable }>([
  ['boolean', { letter: 'Z', type: BooleanWritable }],
  ['char', { letter: 'C', type: { ...char, toText: (value: string) => value.toWellFormed() } }],
  ['byte', { letter: 'B', type: ByteWritable }],
  ['short', { letter: 'S', type: ShortWritable }],
  ['int', { letter: 'I', type: IntWritable }],
  ['long', { letter: 'J', type: LongWritable }],
  ['float', { letter: 'F', type: FloatWritable }],
  ['double', { letter: 'D', type: DoubleWritable }],
]);

/** An array of a Java primitive type. */
export type PrimitiveArray =
  | { type: 'boolean'; values: boolean[] }
  | { type: 'char'; values: string[] }
  | { type: 'byte'; values: Uint8Array }
  | { type: 'short' | 'int' | 'float' | 'double'; values: number[] }
  | { type: 'long'; values: bigint[] };

function checkArray(array: unknown): { type: string; values: unknown; element: AnyWritable } {
  const { type, values } = checkMembers(array, ['type', 'values']);
  const element = PRIMITIVES.get(type as string)?.type;
  if (!element) throw invalidValue(`one of the types ${[...PRIMITIVES.keys()].join(', ')}`, type);
  return { type: type as string, values, element };
}

function read(input: ByteReader): PrimitiveArray {
  const type = input.readUTF();
  const element = PRIMITIVES.get(type)?.type;
  if (!element) throw badRecord(`${JSON.stringify(type.slice(0, 40))} is not a primitive type`);
  let left = checkCount(input, input.readInt(), 1);
  if (type === 'byte') return { type, values: input.readBytes(left) };
  const values: unknown[] = [];
  for (; left > 0; left--) values.push(element.read(input));
  return { type, values } as PrimitiveArray;
}

function write(output: ByteWriter, array: PrimitiveArray): void {
  const { type, values, element } = checkArray(array);
  UTF8.write(output, type);
  if (type === 'byte') {
    output.writeInt(checkBytes(values).length);
    output.writeBytes(values as Uint8Array);
    return;
  }
  const items = checkList(values);
  output.writeInt(items.length);
  for (const item of items) element.write(output, item);
}

function convert(array: unknown, change: typeof jsonOf, changeBytes: (bytes: unknown) => unknown): PrimitiveArray {
  const { type, values, element } = checkArray(array);
  const changed = type === 'byte' ? changeBytes(values) : checkList(values).map((item) => change(element, item));
  return { type, values: changed } as PrimitiveArray;
}

/** An array of a Java primitive type, as `{ type: 'int', values: [1, 2] }`. */
export const ArrayPrimitiveWritable: Writable<PrimitiveArray> = {
  className: `${IO}ArrayPrimitiveWritable`,
  shape: 'variant',
  read,
  write,
  toJson: (array) => convert(array, jsonOf, checkBytes),
  fromJson: (json) => convert(json, parsedBy, parseBase64),
  sample: (random) => ({ type: 'int', values: sampleList(random, () => sampleInt(random)) }),
};
