import type { ByteReader } from '../../bytes/byte-reader.js';
import { BytesWritable, MD5Hash } from '../binary.js';
import { optional } from '../combinators.js';
import { DoubleWritable, FloatWritable } from '../floats.js';
import { type MapEntry, mapWritable } from '../hadoop/maps.js';
import { badRecord, type Classes, checkCount, IO, memberType } from '../hadoop/members.js';
import { IntWritable, LongWritable } from '../integers.js';
import { BooleanWritable, NullWritable } from '../simple.js';
import { Text, UTF8 } from '../text.js';
import type { AnyWritable, Writable } from '../writable.js';
import { NutchProtocolStatus } from './statuses.js';

const NUMBERS = [IntWritable, LongWritable, FloatWritable, DoubleWritable];
const OTHERS = [NullWritable, BooleanWritable, Text, UTF8, BytesWritable, MD5Hash, NutchProtocolStatus];
const USUAL = new Map<string, AnyWritable>([...NUMBERS, ...OTHERS].map((type) => [type.className, type]));

/** A class whose metadata finds its members in a registry, and among the usual classes until it is given one. */
export function withMetadata<T, In>(
  make: (classes: Classes) => Writable<T, In>,
  classes: Classes = USUAL,
): Writable<T, In> {
  return { ...make(classes), withRegistry: (registry) => withMetadata(make, registry) };
}

/** A flag, and then any MapWritable. */
export const optionalMap = (classes: Classes) => optional(mapWritable(classes, false));

const NUTCH = 'org.apache.nutch.';
const FIRST_ID = 0x81;
const OLD_MAP_ID = 0x89;
const OLD_CLASSES = [
  ...['NullWritable', 'LongWritable', 'Text', 'MD5Hash'].map((name) => IO + name),
  ...['fetcher.FetcherOutput', 'protocol.Content', 'parse.ParseText', 'parse.ParseData'].map((name) => NUTCH + name),
  ...['Map', 'Bytes', 'Float', 'Int', 'Object'].map((name) => `${IO}${name}Writable`),
  NutchProtocolStatus.className,
];

/** Reads Nutch's own map, which came before Hadoop's, as one of Hadoop's. Its strings are all of the class `text`. */
export function readOldMap(input: ByteReader, classes: Classes, text: Writable<string>): MapEntry[] {
  const count = checkCount(input, input.readInt(), 2);
  const declared = new Map<number, string>();
  for (let left = count && input.readByte(); left > 0; left--) declared.set(input.readUnsignedByte(), text.read(input));
  const member = (id: number): [unknown, string] => {
    const listed = OLD_CLASSES[id - FIRST_ID] ?? declared.get(id);
    if (listed === undefined) throw badRecord(`the class id ${id} is not in the map's class table`);
    const name = listed === Text.className ? text.className : listed;
    const read = () => (id === OLD_MAP_ID ? readOldMap(input, classes, text) : memberType(classes, name).read(input));
    return [input.nested(read), name];
  };
  return Array.from({ length: count }, () => {
    const [[key, keyClass], [value, valueClass]] = Array.from(input.readBytes(2), member);
    return { key, value, keyClass, valueClass };
  });
}
