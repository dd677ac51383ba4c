import { limitExceeded } from '../../limits.js';

/** Gives a `bigint` for an integer that a `number` would round. */
export async function exactJsonParser(): Promise<(text: string) => unknown> {
  const { parse } = await import('lossless-json');
  const parseNumber = (digits: string) =>
    /^-?\d+$/.test(digits) && !Number.isSafeInteger(Number(digits)) ? BigInt(digits) : Number(digits);
  const options = { parseNumber, onDuplicateKey: ({ newValue }: { newValue: unknown }) => newValue };
  return (text) => (mayHoldBigInteger(text) ? parse(text, null, options) : JSON.parse(text));
}

/** The built-in parser is several times as fast, and exact below sixteen digits. */
export function mayHoldBigInteger(text: string): boolean {
  return /(?:^|[:,[\s-])\d{16}/.test(text);
}

/** Comes before parsing, because the exact parser recurses. One unit of `maxDepth` allows `levels` brackets. */
export function checkDepth(text: string, maxDepth: number, levels = 1): void {
  const most = maxDepth * levels;
  if (text.length <= 2 * most) return;
  let inString = false;
  for (let at = 0, depth = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') inString = !inString;
    else if (inString) at += character === '\\' ? 1 : 0;
    else if (character === ']' || character === '}') depth--;
    else if ((character === '[' || character === '{') && ++depth > most) {
      throw limitExceeded('the nesting of a value', 'maxDepth', maxDepth);
    }
  }
}
