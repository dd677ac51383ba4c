// A file's name is bytes, which need not be UTF-8. Here names are strings with one character for each byte.

import { Buffer } from 'node:buffer';

const NOT_ASCII = /[\u0080-\uffff]/;

export function isAscii(name: string): boolean {
  return !NOT_ASCII.test(name);
}

export function byteName(text: string): string {
  return Buffer.from(text).toString('latin1');
}

/** The form that `fs` and TextAsBytes take. */
export function nativeName(name: string): string | Buffer {
  return isAscii(name) ? name : Buffer.from(name, 'latin1');
}

export function shownName(name: string): string {
  return nativeName(name).toString();
}
