import { NO_BYTES } from '../../bytes/arrays.js';
import { ByteReader } from '../../bytes/byte-reader.js';
import { ByteWriter } from '../../bytes/byte-writer.js';
import { parseHex } from '../../bytes/text.js';
import { invalidValue, SequenceFileError } from '../../errors.js';
import { DoubleWritable, FloatWritable } from '../floats.js';
import { ByteWritable, IntWritable, LongWritable, ShortWritable } from '../integers.js';
import { BooleanWritable } from '../simple.js';
import { defineWritable, type Writable } from '../writable.js';

// Hadoop's JavaSerialization writes a reset and one object, with no stream header.
const RESET = 0x79;
const [STRING, LONG_STRING] = [0x74, 0x7c];
const MAX_UTF = 0xffff;

const notSerialized = (className: string) =>
  new SequenceFileError('BAD_RECORD', `it is not a ${className} in Java's serialization`);

/** What comes before a boxed value is always the same, so it is compared and never interpreted. */
function descriptor(className: string, typeCode: string, serialVersion: string): Uint8Array {
  const output = new ByteWriter();
  const hex = (digits: string) => output.writeBytes(parseHex(digits));
  hex('797372');
  output.writeUTF(className);
  hex(`${serialVersion}020001`);
  output.writeUtf8(typeCode);
  output.writeUTF('value');
  if (typeCode !== 'Z') {
    hex('7872');
    output.writeUTF('java.lang.Number');
    hex('86ac951d0b94e08b020000');
  }
  hex('7870');
  return output.written();
}

function boxed<T, In>(
  name: string,
  typeCode: string,
  serialVersion: string,
  primitive: Writable<T, In>,
): Writable<T, In> {
  const className = `java.lang.${name}`;
  let prefix = NO_BYTES;
  const expected = () => {
    if (prefix === NO_BYTES) prefix = descriptor(className, typeCode, serialVersion);
    return prefix;
  };
  return {
    ...primitive,
    className,
    // The boxed classes hash differently from Hadoop's.
    hash: undefined,
    serialized: undefined,
    read(input) {
      for (const byte of expected()) if (input.readUnsignedByte() !== byte) throw notSerialized(className);
      return primitive.read(input);
    },
    write(output, value) {
      output.writeBytes(expected());
      primitive.write(output, value);
    },
  };
}

/** Decodes in pieces that `readUTF` can take, cut between characters. */
function readLongString(input: ByteReader): string {
  let text = '';
  for (let rest = input.readBytes(Number(input.readLong())); rest.length > 0; ) {
    let length = Math.min(rest.length, MAX_UTF - 2);
    while (length < MAX_UTF && (rest[length] & 0xc0) === 0x80) length++;
    const piece = new ByteWriter();
    piece.writeUnsignedShort(length);
    piece.writeBytes(rest.subarray(0, length));
    text += new ByteReader(piece.written()).readUTF();
    rest = rest.subarray(length);
  }
  return text;
}

/** A `java.lang.String` in Java's serialization. */
export const JavaString: Writable<string> = defineWritable<string>({
  className: 'java.lang.String',
  shape: 'string',
  read(input) {
    const tag = input.readUnsignedByte() === RESET && input.readUnsignedByte();
    if (tag !== STRING && tag !== LONG_STRING) throw notSerialized('java.lang.String');
    return tag === STRING ? input.readUTF() : readLongString(input);
  },
  write(output, text) {
    if (typeof text !== 'string') throw invalidValue('a string', text);
    const [encoded, piece] = [new ByteWriter(), new ByteWriter()];
    for (let at = 0; at < text.length; at += MAX_UTF / 3) {
      piece.length = 0;
      piece.writeUTF(text.slice(at, at + MAX_UTF / 3));
      encoded.copy(piece, 2, piece.length);
    }
    const isLong = encoded.length > MAX_UTF;
    output.put(RESET);
    output.put(isLong ? LONG_STRING : STRING);
    if (isLong) output.writeLong(encoded.length);
    else output.writeUnsignedShort(encoded.length);
    output.writeBytes(encoded.written());
  },
  compare: (a, b) => (a < b ? -1 : a > b ? 1 : 0),
  toText: (text) => text.toWellFormed(),
  fromText: (text) => text,
});

/** A `java.lang.Boolean` in Java's serialization. */
export const JavaBoolean = boxed('Boolean', 'Z', 'cd207280d59cfaee', BooleanWritable);
/** A `java.lang.Byte` in Java's serialization. */
export const JavaByte = boxed('Byte', 'B', '9c4e6084ee50f51c', ByteWritable);
/** A `java.lang.Short` in Java's serialization. */
export const JavaShort = boxed('Short', 'S', '684d37133460da52', ShortWritable);
/** A `java.lang.Integer` in Java's serialization. */
export const JavaInteger = boxed('Integer', 'I', '12e2a0a4f7818738', IntWritable);
/** A `java.lang.Long` in Java's serialization, read as a `bigint`. */
export const JavaLong = boxed('Long', 'J', '3b8be490cc8f23df', LongWritable);
/** A `java.lang.Float` in Java's serialization. */
export const JavaFloat = boxed('Float', 'F', 'daedc9a2db3cf0ec', FloatWritable);
/** A `java.lang.Double` in Java's serialization. */
export const JavaDouble = boxed('Double', 'D', '80b3c24a296bfb04', DoubleWritable);
