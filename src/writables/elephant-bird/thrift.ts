import { isUtf8 } from '#utf8';
import type { ByteReader } from '../../bytes/byte-reader.js';
import { type ByteWriter, writeSized } from '../../bytes/byte-writer.js';
import { lossyText } from '../../bytes/text.js';
import { invalidValue, SequenceFileError } from '../../errors.js';
import { BytesWritable } from '../binary.js';
import { DoubleWritable } from '../floats.js';
import { ByteWritable, IntWritable, LongWritable, ShortWritable } from '../integers.js';
import { checkList } from '../shape.js';
import { BooleanWritable } from '../simple.js';
import type { AnyWritable } from '../writable.js';

/**
 * A Thrift value with its type. A `struct` holds fields, which have an `id`. A `list` or `set` holds values of the one
 * type in `of`, and a `map` holds pairs of the two. A Thrift string that is not UTF-8 has the type `binary`.
 */
export interface ThriftValue {
  id?: number;
  type: string;
  of?: string[];
  value: unknown;
}

// By their codes in the binary protocol.
const TYPES = ',,bool,byte,double,,i16,,i32,,i64,string,struct,map,set,list'.split(',');
const SCALARS = new Map<string, AnyWritable>([
  ['bool', BooleanWritable],
  ['byte', ByteWritable],
  ['double', DoubleWritable],
  ['i16', ShortWritable],
  ['i32', IntWritable],
  ['i64', LongWritable],
  ['binary', BytesWritable],
]);

function typeOf(code: number): string {
  if (TYPES[code]) return TYPES[code];
  throw new SequenceFileError('BAD_RECORD', `${code} is not a type in Thrift's binary protocol`);
}

function codeOf(type: string): number {
  const code = TYPES.indexOf(type === 'binary' ? 'string' : type);
  if (code > 0) return code;
  throw invalidValue('a Thrift type', type);
}

export function readThriftStruct(input: ByteReader): ThriftValue[] {
  const fields = [];
  for (let code = input.readUnsignedByte(); code !== 0; code = input.readUnsignedByte()) {
    fields.push({ id: input.readShort(), ...readValue(input, typeOf(code)) });
  }
  return fields;
}

function readValue(input: ByteReader, type: string): ThriftValue {
  const scalar = SCALARS.get(type);
  if (scalar) return { type, value: scalar.read(input) };
  if (type === 'string') {
    const bytes = BytesWritable.read(input);
    return isUtf8(bytes) ? { type, value: lossyText(bytes) } : { type: 'binary', value: bytes };
  }
  return input.nested(() => {
    if (type === 'struct') return { type, value: readThriftStruct(input) };
    const of = Array.from({ length: type === 'map' ? 2 : 1 }, () => typeOf(input.readUnsignedByte()));
    const value = [];
    // A negative count becomes one that the bytes cannot meet.
    for (let left = input.readInt() >>> 0; left > 0; left--) {
      value.push(type === 'map' ? of.map((side) => readValue(input, side)) : readValue(input, of[0]));
    }
    return { type, of, value };
  });
}

export function writeThriftStruct(output: ByteWriter, fields: unknown): void {
  for (const field of checkList(fields) as ThriftValue[]) {
    output.put(codeOf(field?.type));
    output.writeShort(field.id as number);
    writeValue(output, field);
  }
  output.put(0);
}

function writeValue(output: ByteWriter, { type, of, value }: ThriftValue): void {
  const scalar = SCALARS.get(type);
  // A scalar that arrives as a string is in its JSON form.
  if (scalar) scalar.write(output, typeof value === 'string' || type === 'double' ? scalar.fromJson?.(value) : value);
  else if (type === 'struct') writeThriftStruct(output, value);
  else if (type === 'string') writeSized(output, () => output.writeUtf8(value as string));
  else {
    const codes = (checkList(of) as string[]).map(codeOf);
    if (codes.length !== (type === 'map' ? 2 : 1)) throw invalidValue(`the types in a ${type}`, String(of));
    const items = checkList(value);
    for (const code of codes) output.put(code);
    output.writeInt(items.length);
    for (const item of items) {
      const parts = (type === 'map' ? checkList(item) : [item]) as ThriftValue[];
      if (String(parts.map((part) => codeOf(part?.type))) !== String(codes)) throw invalidValue(`items of ${of}`, item);
      for (const part of parts) writeValue(output, part);
    }
  }
}
