import type { ByteReader } from '../bytes/byte-reader.js';
import { printJsonNumber } from './json.js';
import { compareNumbers, javaText, parseFloating, printShortDecimal, shortestFloat } from './numbers.js';
import { type ComparableWritable, defineComparable, type Writable } from './writable.js';

/** Java's order: -0 before 0, and NaN last. */
function compareFloating(a: number, b: number): number {
  if (a === b) return a === 0 ? compareNumbers(1 / a, 1 / b) : 0;
  return compareNumbers(a, b) || Number(Number.isNaN(a)) - Number(Number.isNaN(b));
}

function floating(
  name: string,
  shape: 'float' | 'double',
  read: (input: ByteReader) => number,
  write: Writable<number>['write'],
  shortest: (value: number) => number,
): ComparableWritable<number> {
  return defineComparable({
    className: `org.apache.hadoop.io.${name}`,
    shape,
    read,
    write,
    fromText: parseFloating,
    serialized: {
      skip: read,
      compare: (a, b) => compareFloating(read(a), read(b)),
      printJson: (input, output) => printJsonNumber(shortest(read(input)), output),
      printText(input, output) {
        const value = read(input);
        const short = shortest(value);
        if (!printShortDecimal(short, output)) output.writeUtf8(javaText(value, short));
      },
      // The low 32 bits, with NaN in its one canonical form.
      hash(input) {
        const start = input.position;
        if (!Number.isNaN(read(input))) return input.view.getInt32(input.position - 4);
        return input.position - start === 4 ? 0x7fc00000 : 0;
      },
      sortKey(input, output) {
        const start = output.length;
        write(output, read(input));
        if (output.bytes[start] < 0x80) output.bytes[start] ^= 0x80;
        else for (let i = start; i < output.length; i++) output.bytes[i] ^= 0xff;
      },
    },
  });
}

/** A 32-bit float. Writing rounds to the nearest one. */
export const FloatWritable = floating(
  'FloatWritable',
  'float',
  (input) => input.readFloat(),
  (output, value) => output.writeFloat(value),
  shortestFloat,
);

/** A 64-bit float. */
export const DoubleWritable = floating(
  'DoubleWritable',
  'double',
  (input) => input.readDouble(),
  (output, value) => output.writeDouble(value),
  (value) => value,
);
