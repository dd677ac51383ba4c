import { Buffer, isAscii } from 'node:buffer';

export { isUtf8 } from 'node:buffer';

// What Buffer's toString and write dispatch to. They take any Uint8Array and cost half as much a call.
const { utf8Slice, ucs2Slice, latin1Slice, base64Slice, utf8Write } = Buffer.prototype as {
  utf8Slice(start: number, end: number): string;
  ucs2Slice(start: number, end: number): string;
  latin1Slice(start: number, end: number): string;
  base64Slice(start: number, end: number): string;
  utf8Write(text: string, start: number): number;
};

const SHORT_TEXT = 512;
const units = new Uint16Array(16 * 1024);
const unitBytes = new Uint8Array(units.buffer);
const isLittleEndian = new Uint8Array(Uint16Array.of(1).buffer)[0] === 1;

export function decodeUtf8(bytes: Uint8Array, start: number, end: number): string {
  const isWide = end - start <= SHORT_TEXT || (end - start <= units.length && !isAscii(bytes.subarray(start, end)));
  const count = isWide && isLittleEndian ? toUnits(bytes, start, end) : -1;
  return count < 0 ? utf8Slice.call(bytes, start, end) : ucs2Slice.call(unitBytes, 0, 2 * count);
}

/** Fills `units`, three times as fast as Node 20 decodes Chinese. It gives -1 at a 4-byte or malformed sequence. */
function toUnits(bytes: Uint8Array, start: number, end: number): number {
  let count = 0;
  for (let at = start; at < end; ) {
    let unit = bytes[at++];
    if (unit >= 0xe0) {
      if (unit >= 0xf0 || at + 2 > end || (bytes[at] & 0xc0) !== 0x80 || (bytes[at + 1] & 0xc0) !== 0x80) return -1;
      unit = ((unit & 0x0f) << 12) | ((bytes[at++] & 0x3f) << 6) | (bytes[at++] & 0x3f);
      if (unit < 0x800 || (unit & 0xf800) === 0xd800) return -1;
    } else if (unit >= 0x80) {
      if (unit < 0xc2 || at === end || (bytes[at] & 0xc0) !== 0x80) return -1;
      unit = ((unit & 0x1f) << 6) | (bytes[at++] & 0x3f);
    }
    units[count++] = unit;
  }
  return count;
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
