import { ByteReader } from '../bytes/byte-reader.js';
import { ByteWriter } from '../bytes/byte-writer.js';
import { choiceOption, locate } from '../errors.js';
import { rawWritable } from '../writables/binary.js';
import { type AnyWritable, serializedOperations } from '../writables/writable.js';

/** One serialized value in UTF-8, as `printRecords` prints it within a line of that format. */
export function printValue(
  type: AnyWritable,
  bytes: Uint8Array,
  format: 'text' | 'jsonl' | 'raw' = 'text',
): Uint8Array {
  choiceOption('format', format, ['text', 'jsonl', 'raw']);
  const { printText, printJson } = serializedOperations(format === 'raw' ? rawWritable(type.className) : type);
  const [input, output] = [new ByteReader(bytes), new ByteWriter()];
  try {
    (format === 'text' ? printText : printJson)(input, output, {});
    input.expectEnd();
  } catch (error) {
    throw locate(error, 'BAD_RECORD', { subject: `cannot read the bytes as ${type.className}` });
  }
  return output.written();
}

/** The value that a text stands for: the type's text form, or JSON if it has none. */
export async function parseValue(type: AnyWritable, text: string): Promise<unknown> {
  try {
    if (type.fromText) return type.fromText(text);
    const json = (await (await import('./json-input.js')).jsonInputParser())(text);
    return type.fromJson ? type.fromJson(json) : json;
  } catch (error) {
    throw locate(error, 'INVALID_VALUE', { subject: `cannot read ${JSON.stringify(text)} as ${type.className}` });
  }
}
