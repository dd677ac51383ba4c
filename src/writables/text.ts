import { decodeUtf8 } from '#utf8';
import { isBytes } from '../bytes/arrays.js';
import type { ByteReader } from '../bytes/byte-reader.js';
import type { ByteWriter } from '../bytes/byte-writer.js';
import { strictDecoder } from '../bytes/text.js';
import { invalidValue } from '../errors.js';
import { payloadOperations } from './binary.js';
import { printJsonUtf8 } from './json.js';
import { type ComparableWritable, defineComparable, type SerializedOperations, type Writable } from './writable.js';

const className = 'org.apache.hadoop.io.Text';

const textOperations: Required<SerializedOperations> = {
  ...payloadOperations((input) => input.readVInt()),
  printText: (input, output) => output.copy(input, input.skip(input.readVInt()), input.position),
};

function readBytes(input: ByteReader): Uint8Array {
  return input.readBytes(input.readVInt());
}

function writeStringOrBytes(output: ByteWriter, value: string | Uint8Array): void {
  if (isBytes(value)) {
    output.writeVInt(value.length);
    output.writeBytes(value);
  } else {
    output.writeText(value);
  }
}

/** Prints what `read` decodes, instead of the stored bytes. */
function decodedForms(read: (input: ByteReader) => string): Pick<SerializedOperations, 'printText' | 'printJson'> {
  return {
    printText: (input, output) => output.writeUtf8(read(input).toWellFormed()),
    printJson: (input, output) => output.writeUtf8(JSON.stringify(read(input))),
  };
}

/** A string in UTF-8. Reading other bytes is an error, and so is writing a lone surrogate. */
export const Text: ComparableWritable<string> = defineComparable<string>({
  className,
  shape: 'string',
  read: (input) => input.readText(),
  write: (output, value) => output.writeText(value),
  toText: (text) => text,
  fromText: (text) => text,
  serialized: { ...textOperations, printJson: (input, output) => printJsonUtf8(input, input.readVInt(), output) },
});

/** Text read as its bytes, whatever their encoding. Writing also takes a string. */
export const TextAsBytes: ComparableWritable<Uint8Array, Uint8Array | string> = defineComparable<
  Uint8Array,
  Uint8Array | string
>({
  className,
  read: readBytes,
  write: writeStringOrBytes,
  fromText: (text) => text,
  shape: 'bytes',
  serialized: textOperations,
});

function readLossy(input: ByteReader): string {
  return decodeUtf8(input.bytes, input.skip(input.readVInt()), input.position);
}

/** Text read with U+FFFD in place of whatever is not UTF-8. */
export const LossyText: ComparableWritable<string> = {
  ...Text,
  read: readLossy,
  serialized: { ...textOperations, ...decodedForms(readLossy) },
};

/** Text whose bytes are in a WHATWG encoding such as `gbk`. Writing takes bytes that are already in it. */
export function textIn(encoding: string): Writable<string, Uint8Array> {
  const decode = strictDecoder(encoding);
  const read = (input: ByteReader) => decode(readBytes(input));
  return {
    className,
    shape: 'string',
    read,
    write(output, value) {
      if (!isBytes(value)) throw invalidValue(`a Uint8Array in ${encoding}`, value);
      writeStringOrBytes(output, value);
    },
    toText: (value) => value,
    serialized: { ...textOperations, ...decodedForms(read) },
  };
}

// Hadoop cuts a longer string without a word.
const MAX_UTF8_CHARACTERS = 21_845;

/** The string class that Text replaced, found in old files. */
export const UTF8: ComparableWritable<string> = defineComparable<string>({
  className: 'org.apache.hadoop.io.UTF8',
  shape: 'string',
  read: (input) => input.readUTF(),
  write(output, value) {
    if (value?.length > MAX_UTF8_CHARACTERS) throw invalidValue(`at most ${MAX_UTF8_CHARACTERS} characters`, value);
    output.writeUTF(value, true);
  },
  fromText: (text) => text,
  serialized: {
    ...payloadOperations((input) => input.readUnsignedShort()),
    ...decodedForms((input) => input.readUTF()),
  },
});
