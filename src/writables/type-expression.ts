import { SequenceFileError } from '../errors.js';
import { BytesWritable, MD5Hash, rawWritable } from './binary.js';
import { DoubleWritable, FloatWritable } from './floats.js';
import { ByteWritable, IntWritable, LongWritable, ShortWritable, VIntWritable, VLongWritable } from './integers.js';
import { defaultRegistry, type Registry } from './registry.js';
import { BooleanWritable, NullWritable } from './simple.js';
import { LossyText, Text, TextAsBytes, UTF8 } from './text.js';
import type { AnyWritable } from './writable.js';

const SHORT_NAMES = new Map<string, AnyWritable>([
  ['null', NullWritable],
  ['boolean', BooleanWritable],
  ['byte', ByteWritable],
  ['short', ShortWritable],
  ['int', IntWritable],
  ['long', LongWritable],
  ['vint', VIntWritable],
  ['vlong', VLongWritable],
  ['float', FloatWritable],
  ['double', DoubleWritable],
  ['text', Text],
  ['text-bytes', TextAsBytes],
  ['text-lossy', LossyText],
  ['utf8', UTF8],
  ['bytes', BytesWritable],
  ['md5', MD5Hash],
]);

/** The Writable that a `TYPE` of the command line stands for: a short name or a Java class name. */
export function parseType(expression: string, registry: Registry = defaultRegistry): AnyWritable {
  const known =
    SHORT_NAMES.get(expression) ?? registry.get(expression) ?? registry.get(`org.apache.hadoop.io.${expression}`);
  if (known) return known;
  if (/^[\p{L}_$][\p{L}\d_$]*(\.[\p{L}_$][\p{L}\d_$]*)+$/u.test(expression)) return rawWritable(expression);
  const names = [...SHORT_NAMES.keys()].join(', ');
  const reason = `unknown type ${JSON.stringify(expression)}; use a full Java class name or one of ${names}`;
  throw new SequenceFileError('INVALID_OPTION', reason);
}
