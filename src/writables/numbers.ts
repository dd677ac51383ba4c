import { invalidValue } from '../errors.js';

export type Integer = number | bigint;

export function compareNumbers(a: Integer, b: Integer): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** An integer in decimal, as a `number` where that is exact. */
export function parseInteger(text: string): Integer {
  let plain = text.length > 0 && text.length <= 15 ? 0 : Number.NaN;
  for (let i = 0; i < text.length && plain >= 0; i++) {
    const digit = text.charCodeAt(i) - 48;
    plain = digit >= 0 && digit <= 9 ? 10 * plain + digit : Number.NaN;
  }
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
  const trimmed = text.trim();
  const value = Number(trimmed);
  const isDecimal = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(trimmed) && Number.isFinite(value);
  if (isDecimal || /^(NaN|[+-]?Infinity)$/.test(trimmed)) return value;
  throw invalidValue('a decimal number, NaN or Infinity', text);
}
