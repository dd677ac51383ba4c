// Apart from the other integers, so that a bundle without these has no need of `long`.

import Long from 'long';
import type { LongInput } from '../bytes/byte-writer.js';
import { fixed, variable } from './integers.js';
import type { ComparableWritable } from './writable.js';

function asLong({ variant, readCompact }: typeof fixed): ComparableWritable<Long, LongInput> {
  return variant((input) => {
    const value = readCompact(input);
    return typeof value === 'number' ? Long.fromNumber(value) : Long.fromBigInt(value);
  });
}

/** LongWritable read as a `Long` of the `long` package. */
export const LongAsLong = asLong(fixed);
/** VLongWritable read as a `Long` of the `long` package. */
export const VLongAsLong = asLong(variable);
