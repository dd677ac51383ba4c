import { isBytes } from '../../bytes/arrays.js';
import { strictDecoder, textDecoder } from '../../bytes/text.js';
import { invalidValue } from '../../errors.js';
import { type AnyWritable, defineWritable, type Writable } from '../writable.js';
import { asBytes } from './container.js';

/** Text in a WHATWG encoding such as `gbk`, inside Text or BytesWritable. Writing also takes bytes already in it. */
export function encoded(container: AnyWritable, encoding: string): Writable<string, string | Uint8Array> {
  const holder = asBytes(container);
  const decode = strictDecoder(encoding);
  let encode: ((text: string) => Uint8Array) | undefined;
  return defineWritable<string, string | Uint8Array>({
    className: holder.className,
    shape: 'string',
    read: (input) => decode(holder.read(input)),
    write(output, value) {
      if (isBytes(value)) return holder.write(output, value);
      encode ??= encoderFor(textDecoder(encoding).encoding);
      const bytes = typeof value === 'string' && value.isWellFormed() ? encode(value) : undefined;
      if (!bytes || decode(bytes) !== value) throw invalidValue(`text that can be written in ${encoding}`, value);
      holder.write(output, bytes);
    },
    toText: (value) => value,
    fromText: (text) => text,
  });
}

/** Platforms only decode, so the table is their decoder reversed. A character outside it is left out. */
function encoderFor(encoding: string): (text: string) => Uint8Array {
  if (encoding === 'utf-8') return (text) => new TextEncoder().encode(text);
  if (encoding.startsWith('utf-16')) {
    const shifts = encoding === 'utf-16le' ? [0, 8] : [8, 0];
    return (text) => new Uint8Array(2 * text.length).map((_, i) => text.charCodeAt(i >> 1) >> shifts[i & 1]);
  }
  const decoder = new TextDecoder(encoding);
  const table = new Map<string, number[]>();
  const learn = (...bytes: number[]) => {
    const text = decoder.decode(Uint8Array.from(bytes), { stream: true }) + decoder.decode();
    const isCharacter = text !== '' && !text.includes('\ufffd');
    if (isCharacter && !table.has(text)) table.set(text, bytes);
    return isCharacter;
  };
  const leads = Array.from({ length: 256 }, (_, byte) => byte).filter((byte) => !learn(byte));
  for (const lead of leads) for (let trail = 0x40; trail < 0xff; trail++) learn(lead, trail);
  return (text) => Uint8Array.from([...text].flatMap((character) => table.get(character) ?? []));
}
