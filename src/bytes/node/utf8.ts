import { Buffer, isAscii, isUtf8, transcode } from 'node:buffer';
import { getUnits } from '../units.js';

export { isUtf8 };

// What Buffer's toString and write dispatch to. They take any Uint8Array and cost half as much a call.
const { utf8Slice, ucs2Slice, latin1Slice, base64Slice, utf8Write } = Buffer.prototype as {
  utf8Slice(start: number, end: number): string;
  ucs2Slice(start: number, end: number): string;
  latin1Slice(start: number, end: number): string;
  base64Slice(start: number, end: number): string;
  utf8Write(text: string, start: number): number;
};

const SHORT_TEXT = 512;
const MAX_TRANSCODED = 16 * 2 ** 20;
const units = new Uint16Array(SHORT_TEXT);
const unitBytes = new Uint8Array(units.buffer);
const isLittleEndian = new Uint8Array(Uint16Array.of(1).buffer)[0] === 1;

export function decodeUtf8(bytes: Uint8Array, start: number, end: number): string {
  return utf8Slice.call(bytes, start, end);
}

export function decodeValidUtf8(bytes: Uint8Array, view: DataView, start: number, end: number): string | undefined {
  const isShort = end - start <= SHORT_TEXT;
  const count = isShort && isLittleEndian && end + 3 <= bytes.length ? getUnits(view, start, end, units) : -1;
  if (count >= 0) return ucs2Slice.call(unitBytes, 0, 2 * count);
  const range = bytes.subarray(start, end);
  if (!isUtf8(range)) return undefined;
  // Only this way does Node 20 use vector instructions on what is not ASCII.
  const transcodes = !isShort && end - start <= MAX_TRANSCODED && !isAscii(range);
  return transcodes ? transcode(range, 'utf8', 'utf16le').toString('utf16le') : utf8Slice.call(bytes, start, end);
}

export function decodeAscii(bytes: Uint8Array, start: number, end: number): string {
  return latin1Slice.call(bytes, start, end);
}

export function encodeUtf8(text: string, bytes: Uint8Array, start: number): number {
  return utf8Write.call(bytes, text, start);
}

export function toBase64(bytes: Uint8Array): string {
  return base64Slice.call(bytes, 0, bytes.length);
}

export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  const { buffer, byteOffset, length } = Buffer.from(text, 'base64');
  return new Uint8Array(buffer, byteOffset, length);
}
