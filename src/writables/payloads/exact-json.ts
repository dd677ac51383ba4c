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
