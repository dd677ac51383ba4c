import { BytesWritable, MD5Hash } from '../binary.js';
import { DoubleWritable, FloatWritable } from '../floats.js';
import { ByteWritable, IntWritable, LongWritable, ShortWritable, VIntWritable, VLongWritable } from '../integers.js';
import { BooleanWritable, NullWritable } from '../simple.js';
import { Text, UTF8 } from '../text.js';
import type { AnyWritable } from '../writable.js';
import { EnumSetWritable } from './enum-set.js';
import { mapWritable } from './maps.js';
import { objectWritable } from './object.js';
import { ArrayPrimitiveWritable } from './primitives.js';
import { tupleWritable } from './tuple.js';
import { TypedBytesWritable } from './typed-bytes.js';

export { generic, twoDArray } from './declared.js';
export type { EnumSetValue } from './enum-set.js';
export type { MapEntry, MapInput } from './maps.js';
export type { ClassedValue } from './members.js';
export type { ObjectValue } from './object.js';
export type { PrimitiveArray } from './primitives.js';
export type { TupleSlot } from './tuple.js';
export type { TypedValue } from './typed-bytes.js';
export { ArrayPrimitiveWritable, EnumSetWritable, TypedBytesWritable };

// What a composite can hold until it is given a registry. The default registry can't serve, as it is made from these.
const ownClasses = new Map<string, AnyWritable>();

/** A map, as an array of `{ key, value, keyClass, valueClass }`. */
export const MapWritable = mapWritable(ownClasses, false);

/** Like MapWritable, and written in Hadoop's order of its keys. */
export const SortedMapWritable = mapWritable(ownClasses, true);

/** A Java primitive, string, enum, array or Writable, as `{ class, value }`. */
export const ObjectWritable = objectWritable(ownClasses);

/** A row of a join, as an array of `{ class, value }`. */
export const TupleWritable = tupleWritable(ownClasses, 'org.apache.hadoop.mapreduce.lib.join.TupleWritable');

/** Hadoop's composites that can be read with nothing declared. */
export const hadoopWritables: readonly AnyWritable[] = [
  MapWritable,
  SortedMapWritable,
  ObjectWritable,
  ArrayPrimitiveWritable,
  EnumSetWritable,
  TupleWritable,
  tupleWritable(ownClasses, 'org.apache.hadoop.mapred.join.TupleWritable'),
  TypedBytesWritable,
];

const integers = [ByteWritable, ShortWritable, IntWritable, LongWritable, VIntWritable, VLongWritable];
const others = [NullWritable, BooleanWritable, FloatWritable, DoubleWritable, Text, UTF8, BytesWritable, MD5Hash];
for (const type of [...integers, ...others, ...hadoopWritables]) ownClasses.set(type.className, type);
