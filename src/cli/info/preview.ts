const MAX_LENGTH = 400;
const MAX_TEXT = 120;
const MAX_BYTES = 24;

/** A decoded value on one short line, like JSON but with bytes in hex. `…` marks what is left out. */
export function preview(value: unknown, room = MAX_LENGTH): string {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, MAX_TEXT)) + (value.length > MAX_TEXT ? '…' : '');
  if (typeof value !== 'object' || value === null) return String(value);
  if (value instanceof Date) return JSON.stringify(value);
  if (value instanceof Uint8Array) {
    const hex = Buffer.from(value.subarray(0, MAX_BYTES)).toString('hex');
    return `<${value.length} bytes${hex && `: ${hex}`}${value.length > MAX_BYTES ? '…' : ''}>`;
  }
  const isList = Symbol.iterator in value;
  let text = '';
  for (const item of isList ? (value as Iterable<unknown>) : Object.keys(value)) {
    if (text !== '') text += ',';
    if (text.length >= room) {
      text += '…';
      break;
    }
    if (!isList) text += `${preview(item)}:`;
    text += preview(isList ? item : Reflect.get(value, item as string), room - text.length - 2);
  }
  return isList ? `[${text}]` : `{${text}}`;
}
