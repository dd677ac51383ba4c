import { invalidValue, locate, SequenceFileError } from '../../errors.js';
import { checkList, checkMembers } from '../shape.js';
import { type AnyWritable, defineWritable, type Writable } from '../writable.js';
import { asText } from './container.js';
import { type HiveType, parseColumns } from './hive-columns.js';
import { HIVE_SCALARS, type HiveField } from './hive-scalars.js';

/** A table's `ROW FORMAT DELIMITED` clauses. Each delimiter is one character. */
export interface HiveOptions {
  /** Default `\x01`. */
  fieldDelimiter?: string;
  /** Default `\x02`. */
  collectionDelimiter?: string;
  /** Default `\x03`. */
  mapKeyDelimiter?: string;
  /** Default `\N`. */
  nullMarker?: string;
  /** The character of `ESCAPED BY`. By default nothing is escaped. */
  escape?: string;
}

interface Syntax {
  /** One for each level of nesting. */
  delimiters: string[];
  nullMarker: string;
  escaper: string | undefined;
}

const DEEPER_DELIMITERS =
  '\x04\x05\x06\x07\x08\x0b\x0e\x0f\x10\x11\x12\x13\x14\x15\x16\x17\x18\x19\x1a\x1c\x1d\x1e\x1f';

/**
 * A row of a Hive table, given its columns as in `id bigint, tags array<string>`. A map is a list of `{ key, value }`.
 * Fields missing from the end of a row are null, as in Hive. One that can't be parsed or has no column is an error.
 */
export function hive(
  container: AnyWritable,
  columns: string,
  options: HiveOptions = {},
): Writable<Record<string, unknown>> {
  const holder = asText(container);
  const type = parseColumns(columns, (name) => HIVE_SCALARS.has(name));
  const row = fieldOf(type, 0, syntaxOf(options));
  return defineWritable({
    className: holder.className,
    shape: row.shape,
    read: (input) => row.parse(holder.read(input)) as Record<string, unknown>,
    write: (output, value) => holder.write(output, row.print(value)),
  });
}

function syntaxOf(options: HiveOptions): Syntax {
  const { fieldDelimiter = '\x01', collectionDelimiter = '\x02', mapKeyDelimiter = '\x03', ...others } = options;
  const { nullMarker = '\\N', escape: escaper, ...unknown } = others;
  const delimiters = [fieldDelimiter, collectionDelimiter, mapKeyDelimiter];
  const special = escaper === undefined ? delimiters : [...delimiters, escaper];
  const [extra] = Object.keys(unknown);
  if (extra !== undefined) {
    const names = 'fieldDelimiter, collectionDelimiter, mapKeyDelimiter, nullMarker and escape';
    throw new SequenceFileError('INVALID_OPTION', `hive has no option ${extra}; it has ${names}`);
  }
  if (special.some((character) => character?.length !== 1) || typeof nullMarker !== 'string') {
    throw new SequenceFileError('INVALID_OPTION', "each of Hive's delimiters, and its escape, must be one character");
  }
  return { delimiters: [...delimiters, ...DEEPER_DELIMITERS], nullMarker, escaper };
}

function fieldOf(type: HiveType, level: number, syntax: Syntax): HiveField {
  if (type.kind === 'scalar') return scalarOf(HIVE_SCALARS.get(type.name) as HiveField, level, syntax);
  const delimiter = syntax.delimiters[level];
  if (delimiter === undefined || syntax.delimiters.indexOf(delimiter) < level || delimiter === syntax.escaper) {
    throw new SequenceFileError('INVALID_OPTION', `level ${level + 1} of the Hive row has no delimiter of its own`);
  }
  if (type.kind === 'struct') {
    const fields = [...type.fields].map(([name, field]) => ({
      name,
      field: nullable(fieldOf(field, level + 1, syntax), syntax),
    }));
    return structOf(fields, delimiter, syntax);
  }
  if (type.kind === 'array')
    return listOf(nullable(fieldOf(type.element, level + 1, syntax), syntax), delimiter, syntax);
  const entry = new Map(Object.entries({ key: type.key, value: type.value }));
  return listOf(fieldOf({ kind: 'struct', fields: entry }, level + 1, syntax), delimiter, syntax);
}

function scalarOf(scalar: HiveField, level: number, { delimiters, escaper }: Syntax): HiveField {
  const special = [...delimiters.slice(0, level), ...(escaper ?? '')];
  return {
    shape: scalar.shape,
    parse: escaper === undefined ? scalar.parse : (text) => scalar.parse(unescaped(text, escaper)),
    print(value) {
      const text = scalar.print(value);
      if (!special.some((character) => text.includes(character))) return text;
      if (escaper === undefined) throw invalidValue('text without a delimiter, or the option escape', text);
      return Array.from(text, (character) => (special.includes(character) ? escaper + character : character)).join('');
    },
  };
}

function nullable(field: HiveField, { nullMarker }: Syntax): HiveField {
  return {
    shape: { nullable: field.shape },
    parse: (text) => (text === nullMarker ? null : field.parse(text)),
    print(value) {
      if (value === null || value === undefined) return nullMarker;
      const text = field.print(value);
      if (text === nullMarker) throw invalidValue('a value that Hive can tell from null', value);
      return text;
    },
  };
}

function listOf(element: HiveField, delimiter: string, { escaper }: Syntax): HiveField {
  return {
    shape: { list: element.shape },
    parse: (text) => (text === '' ? [] : split(text, delimiter, escaper).map((item) => element.parse(item))),
    print(value) {
      const items = checkList(value).map((item) => element.print(item));
      if (items.length === 1 && items[0] === '')
        throw invalidValue('a list that Hive can tell from an empty one', value);
      return items.join(delimiter);
    },
  };
}

function structOf(fields: { name: string; field: HiveField }[], delimiter: string, { escaper }: Syntax): HiveField {
  const names = fields.map(({ name }) => name);
  // Copying this defines each name as a member, even __proto__, and leaves missing fields null.
  const blank: Record<string, unknown> = Object.fromEntries(names.map((name) => [name, null]));
  const explain = (error: unknown, index: number) =>
    locate(error, 'BAD_RECORD', { subject: `the Hive field ${names[index]}` });
  return {
    shape: { struct: Object.fromEntries(fields.map(({ name, field }) => [name, field.shape])) },
    parse(text) {
      const parts = split(text, delimiter, escaper);
      if (parts.length > fields.length) {
        const reason = `there are ${parts.length} fields where ${fields.length} are declared; declare the others too`;
        throw new SequenceFileError('INVALID_VALUE', reason);
      }
      const row = { ...blank };
      let i = 0;
      try {
        for (; i < parts.length; i++) row[names[i]] = fields[i].field.parse(parts[i]);
      } catch (error) {
        throw explain(error, i);
      }
      return row;
    },
    print(value) {
      const members = checkMembers(value, names);
      const parts = fields.map(({ name, field }, i) => {
        try {
          return field.print(Object.hasOwn(members, name) ? members[name] : null);
        } catch (error) {
          throw explain(error, i);
        }
      });
      return parts.join(delimiter);
    },
  };
}

function split(text: string, delimiter: string, escaper: string | undefined): string[] {
  if (escaper === undefined) return text.split(delimiter);
  const parts: string[] = [];
  let start = 0;
  for (let at = 0; at < text.length; at++) {
    if (text[at] === escaper) at++;
    else if (text[at] === delimiter) {
      parts.push(text.slice(start, at));
      start = at + 1;
    }
  }
  return [...parts, text.slice(start)];
}

function unescaped(text: string, escaper: string): string {
  let result = '';
  let start = 0;
  for (let at = text.indexOf(escaper); at >= 0 && at + 1 < text.length; at = text.indexOf(escaper, start)) {
    const next = text[at + 1];
    result += text.slice(start, at) + (next === 'n' ? '\n' : next === 'r' ? '\r' : next);
    start = at + 2;
  }
  return result + text.slice(start);
}
