import type { ByteReader } from '../bytes/byte-reader.js';
import { ByteWriter } from '../bytes/byte-writer.js';
import { locate, SequenceFileError } from '../errors.js';
import { childHooks, orderBy, partOf, type Read, type Written } from './compose.js';
import { checkMembers } from './shape.js';
import { ANONYMOUS, type AnyWritable, defineWritable, type Writable } from './writable.js';

type Row = Record<string, unknown>;

/** What `struct` makes. */
export type StructWritable<Fields extends Record<string, AnyWritable>> = Writable<
  { [Name in keyof Fields]: Read<Fields[Name]> },
  { [Name in keyof Fields]: Written<Fields[Name]> }
> & { readonly fields: Fields };

/** Fields one after another, as most Java classes write them. As a key, it is ordered by its fields in turn. */
export function struct<Fields extends Record<string, AnyWritable>>(fields: Fields): StructWritable<Fields> {
  const names = Object.keys(fields);
  // An object would put numeric names first, and so change the layout.
  const unusable = names.find((name) => /^\d+$/.test(name) || name === '__proto__');
  if (unusable !== undefined || names.length === 0) {
    throw new SequenceFileError(
      'INVALID_OPTION',
      unusable ? `a field cannot be called ${unusable}` : 'a struct needs a field',
    );
  }
  const parts = names.map((name) => partOf(`the field ${name}`, fields[name]));
  const types = parts.map(({ type }) => type);
  const byName = <T>(make: (index: number, name: string) => T) =>
    Object.fromEntries(names.map((name, i) => [name, make(i, name)]));
  const labels = names.map((name, i) => {
    const label = new ByteWriter();
    label.writeUtf8(`${i === 0 ? '{' : ','}${JSON.stringify(name)}:`);
    return label;
  });
  const type = defineWritable<Row>({
    className: ANONYMOUS,
    shape: { struct: byName((i) => types[i].shape ?? 'variant') },
    read: rowReader(names, types),
    write(output, value) {
      const row = checkMembers(value, names);
      let i = 0;
      try {
        for (; i < names.length; i++) types[i].write(output, row[names[i]]);
      } catch (error) {
        throw locate(error, 'INVALID_VALUE', { subject: `the field ${names[i]}` });
      }
    },
    toJson: (row) => byName((i, name) => parts[i].toJson(row[name])),
    fromJson(json) {
      const row = checkMembers(json, names);
      return byName((i, name) => parts[i].fromJson(row[name]));
    },
    ...childHooks<Row, Row>(types, (bound) => struct(byName((i) => bound[i]))),
    serialized: {
      skip(input) {
        for (const part of parts) part.skip(input);
      },
      printJson(input, output, options) {
        for (let i = 0; i < parts.length; i++) {
          output.copy(labels[i], 0, labels[i].length);
          parts[i].printJson(input, output, options);
        }
        output.put(0x7d);
      },
      hash: parts.every(({ hash }) => hash)
        ? (input) => parts.reduce((hash, part) => (Math.imul(hash, 31) + (part.hash?.(input) ?? 0)) | 0, 1)
        : undefined,
      ...orderBy(parts, (input, output) => {
        for (const part of parts) part.sortKey?.(input, output);
      }),
    },
  });
  return { ...type, fields } as unknown as StructWritable<Fields>;
}

/** The first fields each have a line of their own, where the engine sees one name and one type and is several times as fast. */
function rowReader(names: readonly string[], types: readonly AnyWritable[]): (input: ByteReader) => Row {
  const { length } = names;
  return (input) => {
    const row: Row = {};
    row[names[0]] = types[0].read(input);
    if (length > 1) row[names[1]] = types[1].read(input);
    if (length > 2) row[names[2]] = types[2].read(input);
    if (length > 3) row[names[3]] = types[3].read(input);
    if (length > 4) row[names[4]] = types[4].read(input);
    if (length > 5) row[names[5]] = types[5].read(input);
    if (length > 6) row[names[6]] = types[6].read(input);
    if (length > 7) row[names[7]] = types[7].read(input);
    for (let i = 8; i < length; i++) row[names[i]] = types[i].read(input);
    return row;
  };
}
