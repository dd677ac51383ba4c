import { isUtf8 } from '#utf8';
import { isAsciiRange, NO_BYTES } from '../bytes/arrays.js';
import type { ByteReader } from '../bytes/byte-reader.js';
import { parseBase64 } from '../bytes/text.js';
import { locate, messageOf, SequenceFileError } from '../errors.js';
import type { SequenceFileWriter } from '../files/writer.js';
import type { Serializer } from '../format/encoder.js';
import { BytesWritable } from '../writables/binary.js';
import { NullWritable } from '../writables/simple.js';
import { Text, TextAsBytes } from '../writables/text.js';
import type { AnyWritable } from '../writables/writable.js';
import type { ImportOptions } from './import.js';
import { jsonInputParser } from './json-input.js';

const TAB = 0x09;

/** Writes the record on a line, if there is one, and says whether there was. */
type LineImporter = (line: ByteReader, recordsBefore: number) => boolean;

export async function lineImporter(
  format: Exclude<ImportOptions['format'], 'csv' | undefined>,
  writer: SequenceFileWriter,
  options: ImportOptions,
): Promise<LineImporter> {
  if (format === 'tsv') return tsvImporter(writer);
  if (format === 'lines') return wholeLineImporter(writer);
  const parse = await jsonInputParser(options.limits);
  const members = chosenMembers(options);
  const { keyType, valueType } = writer;
  return (line) => {
    const text = readString(line, line.remaining);
    if (text.trim() === '') return false;
    const { key, value } = recordOf(parse, text, members);
    if (format === 'raw') writer.writeRaw(parseBase64(key), parseBase64(value));
    else
      writer.write(
        keyType.fromJson ? keyType.fromJson(key) : key,
        valueType.fromJson ? valueType.fromJson(value) : value,
      );
    return true;
  };
}

function tsvImporter(writer: SequenceFileWriter): LineImporter {
  const [keys, values] = [fieldOf('key', writer.keyType), fieldOf('value', writer.valueType)];
  return (line) => {
    const { bytes, position, end } = line;
    let tab = position;
    while (tab < end && bytes[tab] !== TAB) tab++;
    if (tab < end) {
      const key = keys.read(line, tab - position);
      line.skip(1);
      writer.add(keys.type, key, values.type, values.read(line, line.remaining));
    } else if (bytes.subarray(position, end).every((byte) => byte === 0x20)) {
      return false;
    } else if (isNull(writer.keyType)) {
      writer.add(writer.keyType, null, values.type, values.read(line, line.remaining));
    } else if (isNull(writer.valueType)) {
      writer.add(keys.type, keys.read(line, line.remaining), writer.valueType, null);
    } else {
      readString(line, line.remaining);
      throw new SequenceFileError(
        'INVALID_INPUT',
        'there is no tab between a key and a value; for whole lines, use --from lines',
      );
    }
    return true;
  };
}

function wholeLineImporter(writer: SequenceFileWriter): LineImporter {
  const { keyType, valueType } = writer;
  const values = isBinary(valueType) ? { type: valueType, read: readBytes } : fieldOf('value', valueType);
  // An empty BytesWritable is the key of Hive's tables.
  const fixedKey = isNull(keyType) ? null : isBinary(keyType) ? NO_BYTES : undefined;
  const parseKey = textParser('key', keyType);
  return (line, recordsBefore) => {
    const key = fixedKey === undefined ? parseKey(String(recordsBefore)) : fixedKey;
    writer.add(keyType, key, values.type, values.read(line, line.remaining));
    return true;
  };
}

function isNull(type: AnyWritable): boolean {
  return type.className === NullWritable.className;
}

function isBinary(type: AnyWritable): boolean {
  return type === BytesWritable;
}

/** How a part of a line becomes a key or a value: `type` writes what `read` gives. */
interface Field {
  read(line: ByteReader, length: number): unknown;
  type: Serializer<unknown>;
}

function fieldOf(side: string, type: AnyWritable): Field {
  if (type === Text) return UNDECODED_TEXT;
  if (type === TextAsBytes) return { type, read: readBytes };
  const parse = textParser(side, type);
  return { type, read: (line, length) => parse(readString(line, length)) };
}

/** Text goes from the line to the file without becoming a string. */
const UNDECODED_TEXT: Field = {
  read(line, length) {
    const start = line.skip(length);
    const end = start + length;
    if (!isAsciiRange(line.view, start, end) && !isUtf8(line.bytes.subarray(start, end))) throw notUtf8();
    return { line, start, end };
  },
  type: {
    className: Text.className,
    write(output, { line, start, end }: { line: ByteReader; start: number; end: number }) {
      output.writeVInt(end - start);
      output.copy(line, start, end);
    },
  },
};

function textParser(side: string, type: AnyWritable): (text: string) => unknown {
  const { fromText } = type;
  if (!fromText)
    throw new SequenceFileError('INVALID_OPTION', `${type.className} cannot be made from text; import it from jsonl`);
  return (text) => {
    try {
      return fromText.call(type, text);
    } catch (error) {
      throw locate(error, 'INVALID_VALUE', { subject: `cannot write the ${side} as ${type.className}` });
    }
  };
}

function readBytes(line: ByteReader, length: number): Uint8Array {
  return line.readBytes(length);
}

export function readString(line: ByteReader, length: number): string {
  try {
    return line.readUtf8(length);
  } catch (error) {
    throw (error as SequenceFileError).code === 'INVALID_TEXT' ? notUtf8() : error;
  }
}

function notUtf8(): SequenceFileError {
  const advice =
    'name its encoding, such as --encoding utf-16le or windows-1252, or keep the bytes with the type text-bytes';
  return new SequenceFileError('INVALID_TEXT', `the text is not UTF-8; ${advice}`);
}

type Members = readonly [key: string, value: string];

/** The members that the caller has named, which lets a line have others. */
function chosenMembers({ keyColumns, valueColumns }: ImportOptions): Members | undefined {
  if (!keyColumns && !valueColumns) return undefined;
  const only = (names: readonly (string | number)[]) => {
    if (names.length === 1) return String(names[0]);
    throw new SequenceFileError('INVALID_OPTION', 'in jsonl, name one member for the key and one for the value');
  };
  return [only(keyColumns ?? ['key']), only(valueColumns ?? ['value'])];
}

function recordOf(
  parse: (text: string) => unknown,
  text: string,
  members: Members | undefined,
): { key: unknown; value: unknown } {
  let json: unknown;
  try {
    json = parse(text);
  } catch (error) {
    if (error instanceof SequenceFileError) throw error;
    throw new SequenceFileError('INVALID_INPUT', `this is not one JSON object (${messageOf(error)})`);
  }
  if (members) {
    const [key, value] = members.map((name) => {
      if (json !== null && Object.hasOwn(json as object, name)) return (json as Record<string, unknown>)[name];
      throw new SequenceFileError('INVALID_INPUT', `there is no member ${JSON.stringify(name)}`);
    });
    return { key, value };
  }
  if (typeof json === 'object' && json !== null && 'key' in json && 'value' in json) {
    const extra = Object.keys(json).find((name) => name !== 'key' && name !== 'value');
    if (extra === undefined) return json;
    throw new SequenceFileError(
      'INVALID_INPUT',
      `the member ${JSON.stringify(extra)} would be lost; to write only "key" and "value", pass --value-columns value`,
    );
  }
  throw new SequenceFileError('INVALID_INPUT', 'expected an object of the form {"key":…,"value":…}');
}
