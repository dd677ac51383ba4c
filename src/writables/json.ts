import { isUtf8, toBase64 } from '#utf8';
import { isBytes } from '../bytes/arrays.js';
import { type ByteReader, notUtf8 } from '../bytes/byte-reader.js';
import type { ByteWriter } from '../bytes/byte-writer.js';

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const BASE64_STEP = 3 * 2 ** 20;

/** How values are printed as JSON. */
export interface JsonOptions {
  /** Print 64-bit integers as strings, for parsers that would round them. */
  longsAsStrings?: boolean;
}

export function printJsonLong(value: number | bigint, output: ByteWriter, options: JsonOptions): void {
  if (options.longsAsStrings) output.put(QUOTE);
  output.writeDecimal(value);
  if (options.longsAsStrings) output.put(QUOTE);
}

export function printJsonNumber(value: number, output: ByteWriter): void {
  output.writeUtf8(!Number.isFinite(value) ? `"${value}"` : Object.is(value, -0) ? '-0.0' : String(value));
}

export function printJsonBytes(bytes: Uint8Array, output: ByteWriter): void {
  output.put(QUOTE);
  for (let at = 0; at < bytes.length; at += BASE64_STEP)
    output.writeUtf8(toBase64(bytes.subarray(at, at + BASE64_STEP)));
  output.put(QUOTE);
}

/** Prints the next `length` bytes, which must be UTF-8, as a string. */
export function printJsonUtf8(input: ByteReader, length: number, output: ByteWriter): void {
  const start = input.skip(length);
  const end = start + length;
  const { bytes, view } = input;
  let copied = start;
  let highBits = 0;
  output.put(QUOTE);
  for (let at = start; at < end; at++) {
    // Four bytes at a time, while none is a control character, a quote or a backslash.
    for (; at + 4 < end; at += 4) {
      const word = view.getInt32(at, true);
      const special = (word - 0x20202020) | ((word ^ 0x22222222) - 0x01010101) | ((word ^ 0x5c5c5c5c) - 0x01010101);
      if ((special & ~word & 0x80808080) !== 0) break;
      highBits |= word;
    }
    const byte = bytes[at];
    highBits |= byte;
    if (byte >= 0x20 && byte !== QUOTE && byte !== BACKSLASH) continue;
    output.copy(input, copied, at);
    output.writeUtf8(ESCAPES[byte]);
    copied = at + 1;
  }
  if ((highBits & 0x80808080) !== 0 && !isUtf8(bytes.subarray(start, end))) throw notUtf8();
  output.copy(input, copied, end);
  output.put(QUOTE);
}

const ESCAPES = Array.from({ length: BACKSLASH + 1 }, (_, code) =>
  JSON.stringify(String.fromCharCode(code)).slice(1, -1),
);

/** Prints any decoded value, including what `JSON.stringify` refuses or loses. */
export function printJsonValue(value: unknown, output: ByteWriter, options: JsonOptions): void {
  if (typeof value === 'bigint') printJsonLong(value, output, options);
  else if (typeof value === 'number') printJsonNumber(value, output);
  else if (typeof value !== 'object' || value === null || value instanceof Date) {
    output.writeUtf8(JSON.stringify(value) ?? 'null');
  } else if (isBytes(value)) printJsonBytes(value, output);
  else {
    const isList = Symbol.iterator in value;
    const members = isList ? Array.from(value as Iterable<unknown>, (item) => ['', item]) : Object.entries(value);
    output.writeUtf8(isList ? '[' : '{');
    members.forEach(([name, member], index) => {
      if (index > 0) output.put(0x2c);
      if (!isList) output.writeUtf8(`${JSON.stringify(name)}:`);
      printJsonValue(member, output, options);
    });
    output.writeUtf8(isList ? ']' : '}');
  }
}
