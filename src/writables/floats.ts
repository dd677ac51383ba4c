import type { ByteReader } from '../bytes/byte-reader.js';
import { invalidValue } from '../errors.js';
import { compareNumbers } from './integers.js';
import { printJsonNumber } from './json.js';
import { type ComparableWritable, defineComparable, type Writable } from './writable.js';

/** The double with the fewest digits that is still this float. */
export function shortestFloat(value: number): number {
  if (!Number.isFinite(value) || value === 0) return value;
  // Any decimal of six digits survives a float, so rounding to six also finds the shorter ones.
  for (let digits = Math.abs(value) < 2 ** -126 ? 1 : 6; ; digits++) {
    const candidate = Number(value.toPrecision(digits));
    if (Math.fround(candidate) === value) return candidate;
  }
}

/** Java's `Double.toString`, given the value and its shortest form. */
function javaText(value: number, shortest: number): string {
  if (!Number.isFinite(value)) return String(value);
  if (value === 0) return Object.is(value, -0) ? '-0.0' : '0.0';
  const size = Math.abs(shortest);
  if (size >= 1e-3 && size < 1e7) return Number.isInteger(shortest) ? `${shortest}.0` : String(shortest);
  const text = shortest.toExponential();
  // Java always prints two digits, and picks the nearest two: 4.9E-324, not 5.0E-324.
  return (text.includes('.') ? text : value.toExponential(1)).replace(/e\+?/, 'E');
}

function parseFloating(text: string): number {
  const trimmed = text.trim();
  const value = Number(trimmed);
  const isDecimal = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(trimmed) && Number.isFinite(value);
  if (isDecimal || /^(NaN|[+-]?Infinity)$/.test(trimmed)) return value;
  throw invalidValue('a decimal number, NaN or Infinity', text);
}

/** Java's order: -0 before 0, and NaN last. */
function compareFloating(a: number, b: number): number {
  if (a === b) return a === 0 ? compareNumbers(1 / a, 1 / b) : 0;
  return compareNumbers(a, b) || Number(Number.isNaN(a)) - Number(Number.isNaN(b));
}

function floating(
  name: string,
  read: (input: ByteReader) => number,
  write: Writable<number>['write'],
  shortest: (value: number) => number,
): ComparableWritable<number> {
  return defineComparable({
    className: `org.apache.hadoop.io.${name}`,
    read,
    write,
    fromText: parseFloating,
    fromJson: (json) =>
      typeof json === 'string' ? parseFloating(json) : typeof json === 'bigint' ? Number(json) : (json as number),
    serialized: {
      skip: read,
      compare: (a, b) => compareFloating(read(a), read(b)),
      printJson: (input, output) => printJsonNumber(shortest(read(input)), output),
      printText(input, output) {
        const value = read(input);
        output.writeUtf8(javaText(value, shortest(value)));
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
  (input) => input.readFloat(),
  (output, value) => output.writeFloat(value),
  shortestFloat,
);

/** A 64-bit float. */
export const DoubleWritable = floating(
  'DoubleWritable',
  (input) => input.readDouble(),
  (output, value) => output.writeDouble(value),
  (value) => value,
);
