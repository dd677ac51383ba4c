import { decodeUtf8, toBase64 } from '#utf8';
import { isBytes } from '../../bytes/arrays.js';
import type { ByteReader } from '../../bytes/byte-reader.js';
import { ByteWriter } from '../../bytes/byte-writer.js';
import type { SequenceFileReader } from '../../files/reader.js';
import { printJsonValue } from '../../writables/json.js';
import { serializedOperations } from '../../writables/writable.js';
import { cellOf, columnNames, pathColumns, type Side, tableSides, withoutNull } from '../columns.js';
import type { LineLayout, PrintOptions } from '../print.js';
import { needsGuard } from './formulas.js';

const COMMA = 0x2c;
// Some spreadsheets also split at semicolons and tabs. Quotes tell empty text from null, and a space from padding.
const NEEDS_QUOTES = /[",;\t\r\n]|^$|^\s/;

/** Prints records as rows of CSV. */
export function csvLayout(reader: SequenceFileReader, options: PrintOptions): LineLayout {
  const sides = tableSides(reader.keyType, reader.valueType);
  const names = columnNames(sides);
  const added = pathColumns(reader.name, options, names);
  const scratch = new ByteWriter();
  let escaped = 0;

  const cell = (text: string) => {
    const isGuarded = !options.exactCells && needsGuard(text);
    if (isGuarded) escaped++;
    const safe = isGuarded ? `'${text}` : text;
    return NEEDS_QUOTES.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
  };
  const takeJson = () => {
    const text = decodeUtf8(scratch.bytes, 0, scratch.length);
    scratch.length = 0;
    return cell(text);
  };
  const format = (value: unknown, isVariant: boolean): string => {
    if (value === null || value === undefined) return '';
    if (!isVariant) {
      if (typeof value === 'string') return cell(value);
      if (typeof value !== 'object') return Object.is(value, -0) ? '-0.0' : String(value);
      if (isBytes(value)) return cell(toBase64(value));
      if (value instanceof Date) return cell(value.toISOString());
    }
    printJsonValue(value, scratch, options);
    return takeJson();
  };
  const printer = ({ type, columns }: Side) => {
    const { printJson } = serializedOperations(type);
    const { shape = 'variant', toJson } = type;
    if (shape === 'variant' || shape === 'int64') {
      // These have a JSON form of their own, whatever they decode to.
      return (input: ByteReader, output: ByteWriter) => {
        printJson(input, scratch, shape === 'variant' ? options : {});
        output.writeUtf8(takeJson());
      };
    }
    const isVariant = columns.map((column) => withoutNull(column.shape) === 'variant');
    return (input: ByteReader, output: ByteWriter) => {
      const value = type.read(input);
      const json = toJson ? toJson.call(type, value) : value;
      for (let i = 0; i < columns.length; i++) {
        if (i > 0) output.put(COMMA);
        output.writeUtf8(format(cellOf(columns[i], json), isVariant[i]));
      }
    };
  };

  const ending = added.map(([, value]) => `,${value === null ? '' : cell(value)}`).join('');
  const escapedInEnding = escaped;
  const header = options.header === false ? '' : `${[...names, ...added.map(([name]) => name)].map(cell).join(',')}\n`;
  escaped -= escapedInEnding;
  return {
    header,
    opening: '',
    printKey: printer(sides[0]),
    separator: sides.every(({ columns }) => columns.length > 0) ? ',' : '',
    printValue: printer(sides[1]),
    ending: `${ending}\n`,
    takeEscaped(records) {
      const count = escaped + records * escapedInEnding;
      escaped = 0;
      return count;
    },
  };
}
