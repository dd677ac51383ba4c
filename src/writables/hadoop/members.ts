import { isBytes } from '../../bytes/arrays.js';
import type { ByteReader } from '../../bytes/byte-reader.js';
import { lossyText } from '../../bytes/text.js';
import { invalidValue, SequenceFileError } from '../../errors.js';
import { printJsonValue } from '../json.js';
import { withScratch } from '../scratch.js';
import type { AnyWritable, Writable } from '../writable.js';

export const IO = 'org.apache.hadoop.io.';

/** Where a composite finds the classes of its members. A Registry is one. */
export interface Classes {
  get(name: string): AnyWritable | undefined;
}

/** A Writable that holds others by name. */
export type Composite<T, In = T> = Writable<T, In> & { withRegistry(registry: Classes): Composite<T, In> };

/** A value with the Java class that holds it. */
export interface ClassedValue {
  class: string;
  value: unknown;
}

const ARRAY_ADVICE = new Map([
  [`${IO}ArrayWritable`, 'array(T)'],
  [`${IO}TwoDArrayWritable`, 'twoDArray(T)'],
]);

/** A member has no length of its own, so one of an unknown class can't be kept as bytes or passed over. */
export function memberType(classes: Classes, name: string): AnyWritable {
  const type = classes.get(name);
  if (type) return type;
  const combinator = ARRAY_ADVICE.get(name);
  const remedy = combinator
    ? `which does not store the class of its elements; register named('${name}', ${combinator})`
    : 'which is not registered; register a Writable for it';
  const how = 'with registry.with(...) or --types MODULE, or keep whole records as bytes with --format raw';
  throw new SequenceFileError('UNSUPPORTED', `it holds the class ${JSON.stringify(name)}, ${remedy} ${how}`);
}

/** The full name of a class given for writing, where Hadoop's own may go without their package. */
export function fullName(classes: Classes, name: unknown): string {
  if (typeof name !== 'string' || name === '') throw invalidValue('the name of a class', name);
  return classes.get(name) ? name : (classes.get(IO + name)?.className ?? name);
}

/** The class that is given, or else the only natural one for the value. A number has several. */
export function classOf(classes: Classes, name: unknown, value: unknown): string {
  if (name !== undefined) return fullName(classes, name);
  if (typeof value === 'string') return 'org.apache.hadoop.io.Text';
  if (typeof value === 'bigint') return 'org.apache.hadoop.io.LongWritable';
  if (typeof value === 'boolean') return 'org.apache.hadoop.io.BooleanWritable';
  if (value === null) return 'org.apache.hadoop.io.NullWritable';
  if (isBytes(value)) return 'org.apache.hadoop.io.BytesWritable';
  throw invalidValue('a class, such as IntWritable, beside all but a string, bigint, boolean, bytes or null', value);
}

export function jsonOf(type: AnyWritable, value: unknown): unknown {
  return type.toJson ? type.toJson(value) : value;
}

export function parsedBy(type: AnyWritable, json: unknown): unknown {
  return type.fromJson ? type.fromJson(json) : json;
}

export function jsonText(json: unknown): string {
  return withScratch((output) => {
    printJsonValue(json, output, {});
    return lossyText(output.written());
  });
}

export function textOf(type: AnyWritable, value: unknown): string {
  return type.toText ? type.toText(value) : jsonText(jsonOf(type, value));
}

/** Refuses a count of items, each of at least `size` bytes, that the rest of the input can't hold. */
export function checkCount(input: ByteReader, count: number, size: number): number {
  if (count >= 0 && count * size <= input.remaining) return count;
  throw badRecord(`it holds the count ${count} where ${input.remaining} bytes are left`);
}

export function badRecord(reason: string): SequenceFileError {
  return new SequenceFileError('BAD_RECORD', reason);
}

/** The order in which a new Java HashMap gives back items that were put in this order. */
export function hashMapOrder<T>(items: readonly T[], hash: (item: T) => number): T[] {
  let buckets = 16;
  while (items.length > 0.75 * buckets) buckets *= 2;
  const bucketOf = (code: number) => (code ^ (code >>> 16)) & (buckets - 1);
  return items
    .map((item) => ({ item, bucket: bucketOf(hash(item)) }))
    .sort((a, b) => a.bucket - b.bucket)
    .map(({ item }) => item);
}
