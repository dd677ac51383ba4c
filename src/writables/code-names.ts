import { invalidValue } from '../errors.js';
import { defineWritable, type Writable } from './writable.js';

/** A byte that stands for a name. A code without a name reads as its digits, so that it can be written back. */
export function namedByte(names: Readonly<Record<number, string>>): Writable<string> {
  const codes = new Map(Array.from({ length: 256 }, (_, code) => [names[code] ?? String(code), code]));
  const known = Object.values(names);
  return defineWritable<string>({
    className: 'byte',
    shape: 'string',
    read(input) {
      const code = input.readUnsignedByte();
      return names[code] ?? String(code);
    },
    write(output, name) {
      const code = codes.get(name);
      if (code === undefined) throw invalidValue(`one of ${known.join(', ')}`, name);
      output.put(code);
    },
    sample: (random) => known[Math.floor(random() * known.length)],
  });
}
