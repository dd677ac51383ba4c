import { Buffer } from 'node:buffer';

export { isUtf8 } from 'node:buffer';

// What Buffer's toString and write dispatch to. They take any Uint8Array and cost half as much a call.
const { utf8Slice, latin1Slice, base64Slice, utf8Write } = Buffer.prototype as {
  utf8Slice(start: number, end: number): string;
  latin1Slice(start: number, end: number): string;
  base64Slice(start: number, end: number): string;
  utf8Write(text: string, start: number): number;
};

export function decodeUtf8(bytes: Uint8Array, start: number, end: number): string {
  return utf8Slice.call(bytes, start, end);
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
