// The portable half of `#utf8`; `node/utf8.ts` has the same exports.

import { viewOf } from './arrays.js';

const utf8 = new TextDecoder('utf-8', { ignoreBOM: true });
const strict = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });
const singleByte = new TextDecoder('latin1');
const encoder = new TextEncoder();

/** Decodes UTF-8, with U+FFFD for what is malformed. */
export function decodeUtf8(bytes: Uint8Array, start: number, end: number): string {
  return utf8.decode(bytes.subarray(start, end));
}

/** Gives nothing for what is malformed. `view` covers the same memory as `bytes`. */
export function decodeValidUtf8(bytes: Uint8Array, _view: DataView, start: number, end: number): string | undefined {
  try {
    return strict.decode(bytes.subarray(start, end));
  } catch {
    return undefined;
  }
}

/** One character for each byte. Only the ASCII ones are meaningful. */
export function decodeAscii(bytes: Uint8Array, start: number, end: number): string {
  return singleByte.decode(bytes.subarray(start, end));
}

/** Encodes into room that the caller has made, and returns the byte count. */
export function encodeUtf8(text: string, bytes: Uint8Array, start: number): number {
  return encoder.encodeInto(text, bytes.subarray(start)).written;
}

export function isUtf8(bytes: Uint8Array): boolean {
  return decodeValidUtf8(bytes, viewOf(bytes), 0, bytes.length) !== undefined;
}

export function toBase64(bytes: Uint8Array): string {
  let binary = '';
  for (let i = 0; i < bytes.length; i += 8192) binary += String.fromCharCode(...bytes.subarray(i, i + 8192));
  return btoa(binary);
}

/** Decodes base64 that is known to be well formed. */
export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}
