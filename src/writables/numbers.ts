import type { ByteWriter } from '../bytes/byte-writer.js';
import { invalidValue } from '../errors.js';

export type Integer = number | bigint;

export function compareNumbers(a: Integer, b: Integer): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

// Up to this many, the digits and the power of ten are exact, so one division rounds correctly.
const MAX_PLAIN_LENGTH = 15;
const POINT = -2;

/** The value of a few digits, with a point among them if that is allowed. Anything else gives NaN. */
function plainNumber(text: string, allowsPoint: boolean): number {
  if (text.length === 0 || text.length > MAX_PLAIN_LENGTH) return Number.NaN;
  let digits = 0;
  let scale = 0;
  for (let i = 0; i < text.length; i++) {
    const digit = text.charCodeAt(i) - 48;
    if (digit >= 0 && digit <= 9) {
      digits = 10 * digits + digit;
      scale *= 10;
    } else if (digit === POINT && allowsPoint && scale === 0 && i > 0) scale = 1;
    else return Number.NaN;
  }
  return scale === 0 ? digits : digits / scale;
}

/** An integer in decimal, as a `number` where that is exact. */
export function parseInteger(text: string): Integer {
  const plain = plainNumber(text, false);
  if (plain >= 0) return plain;
  if (!/^\s*[+-]?\d{1,40}\s*$/.test(text)) throw invalidValue('an integer', text);
  const value = Number(text);
  return Number.isSafeInteger(value) ? value + 0 : BigInt(text);
}

/** The double with the fewest digits that is still this float. */
export function shortestFloat(value: number): number {
  if (!Number.isFinite(value) || value === 0) return value;
  // Any decimal of six digits survives a float, so rounding to six also finds the shorter ones.
  for (let digits = Math.abs(value) < 2 ** -126 ? 1 : 6; ; digits++) {
    const candidate = Number(value.toPrecision(digits));
    if (Math.fround(candidate) === value) return candidate;
  }
}

/** Prints a number of at most six decimals as Java does, without making a string. It returns false for any other. */
export function printShortDecimal(value: number, output: ByteWriter): boolean {
  const size = Math.abs(value);
  const millionths = Math.round(size * 1e6);
  if (!(size >= 1e-3 && size < 1e7 && millionths / 1e6 === size)) return false;
  const whole = Math.floor(size);
  if (value < 0) output.put(0x2d);
  output.writeDecimal(whole);
  // The leading 1 keeps the zeros after it, and then gives way to the point.
  const point = output.length;
  output.writeDecimal(millionths - 1e6 * (whole - 1));
  output.bytes[point] = 0x2e;
  while (output.length > point + 2 && output.bytes[output.length - 1] === 0x30) output.length--;
  return true;
}

/** Java's `Double.toString`, given the value and its shortest form. */
export function javaText(value: number, shortest: number): string {
  if (!Number.isFinite(value)) return String(value);
  if (value === 0) return Object.is(value, -0) ? '-0.0' : '0.0';
  const size = Math.abs(shortest);
  if (size >= 1e-3 && size < 1e7) return Number.isInteger(shortest) ? `${shortest}.0` : String(shortest);
  const text = shortest.toExponential();
  // Java always prints two digits, and picks the nearest two: 4.9E-324, not 5.0E-324.
  return (text.includes('.') ? text : value.toExponential(1)).replace(/e\+?/, 'E');
}

export function parseFloating(text: string): number {
  const plain = plainNumber(text, true);
  if (plain >= 0) return plain;
  const trimmed = text.trim();
  const value = Number(trimmed);
  const isDecimal = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(trimmed) && Number.isFinite(value);
  if (isDecimal || /^(NaN|[+-]?Infinity)$/.test(trimmed)) return value;
  throw invalidValue('a decimal number, NaN or Infinity', text);
}
