import { decodeUtf8, fromBase64 } from '#utf8';
import { invalidValue, SequenceFileError } from '../errors.js';

export function toHex(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

export function parseHex(text: unknown): Uint8Array {
  const digits = typeof text === 'string' ? text.replaceAll(' ', '') : '?';
  if (digits.length % 2 !== 0 || /[^0-9a-f]/i.test(digits)) throw invalidValue('pairs of hex digits', text);
  return Uint8Array.from({ length: digits.length / 2 }, (_, i) => Number.parseInt(digits.slice(2 * i, 2 * i + 2), 16));
}

export function parseBase64(text: unknown): Uint8Array {
  if (typeof text !== 'string' || text.length % 4 !== 0 || /[^A-Za-z0-9+/=]|=[^=]|===/.test(text)) {
    throw invalidValue('base64', text);
  }
  return fromBase64(text);
}

/** Decodes UTF-8, with U+FFFD for what is malformed. */
export function lossyText(bytes: Uint8Array): string {
  return decodeUtf8(bytes, 0, bytes.length);
}

/** The UTF-16 that a byte order mark names, if the bytes begin with one. */
export function markedUtf16([a, b]: Uint8Array): string | undefined {
  return a === 0xfe && b === 0xff ? 'utf-16be' : a === 0xff && b === 0xfe ? 'utf-16le' : undefined;
}

/** A strict decoder for a WHATWG encoding name. It keeps a leading BOM. */
export function textDecoder(encoding: string): TextDecoder {
  try {
    return new TextDecoder(encoding, { fatal: true, ignoreBOM: true });
  } catch {
    const reason = `unknown encoding ${JSON.stringify(encoding)}; use a name such as utf-8, gbk, shift_jis or latin1`;
    throw new SequenceFileError('INVALID_OPTION', reason);
  }
}

/** Returns a function that decodes whole values, and fails on bytes that the encoding does not allow. */
export function strictDecoder(encoding: string): (bytes: Uint8Array) => string {
  let decoder = textDecoder(encoding);
  return (bytes) => {
    try {
      // Without `stream`, some Node releases decode windows-1252 as ISO-8859-1.
      return decoder.decode(bytes, { stream: true }) + decoder.decode();
    } catch {
      decoder = textDecoder(encoding);
      throw new SequenceFileError('INVALID_TEXT', `the text is not valid ${encoding}`);
    }
  };
}
