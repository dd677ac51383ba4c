import { decodeUtf8 } from '#utf8';
import { NO_BYTES } from '../bytes/arrays.js';
import { ByteReader } from '../bytes/byte-reader.js';
import { ByteWriter, checkBytes } from '../bytes/byte-writer.js';
import { messageOf, SequenceFileError } from '../errors.js';
import { type JsonOptions, printJsonValue } from './json.js';
import type { Registry } from './registry.js';
import { readerOf, withScratch } from './scratch.js';
import { type Shape, shapeFromJson, shapeToJson } from './shape.js';

const MAX_KEY_TEXT = 80;

/** How one Java class is serialized. It reads as `T` and is written from `In`. */
export interface Writable<T, In = T> {
  /** The Java class that a file's header names. */
  readonly className: string;
  read(input: ByteReader): T;
  write(output: ByteWriter, value: In): void;
  /** What its values are. It gives the JSON forms, and the columns of an export. Default `variant`. */
  readonly shape?: Shape;
  /** For a class that holds others by name: the same Writable, finding them in `registry`. */
  withRegistry?(registry: Registry): Writable<T, In>;
  /** Loads what `read` needs. A reader awaits it. */
  load?(): Promise<void>;
  /** A random value, for fixtures, where `shape` does not say enough. `random` gives numbers from 0 up to 1. */
  sample?(random: () => number): In;
  /** Hadoop's sort order. */
  compare?(a: T, b: T): number;
  /** Java's `hashCode`, which decides a key's partition. */
  hash?(value: T): number;
  /** Java's `toString`. Without it, the text form is the JSON one. */
  toText?(value: T): string;
  /** The reverse of `toText`, for importing delimited text. */
  fromText?(text: string): In;
  /** What stands for the value in JSON, if not the value itself. */
  toJson?(value: T): unknown;
  /** The reverse of `toJson`. An integer too large for a `number` arrives as a `bigint`. */
  fromJson?(json: unknown): In;
  /** Faster forms of the above, which work without decoding. */
  readonly serialized?: Partial<SerializedOperations>;
}

/** A Writable that has Hadoop's order, hash code and text form, as the scalars do. */
export type ComparableWritable<T, In = T> = Writable<T, In> &
  Required<Pick<Writable<T, In>, 'compare' | 'hash' | 'toText'>>;

/** The class name of a bare layout, such as a `struct`. It reads a file of any class, and needs `named` to write one. */
export const ANONYMOUS = '';

/** A Writable of any type. */
export type AnyWritable = Writable<unknown, unknown>;

/** Operations on serialized values. Each but `compare` leaves `input` just after the value. */
export interface SerializedOperations {
  /** Checks the value's structure. */
  skip(input: ByteReader): void;
  printText(input: ByteReader, output: ByteWriter): void;
  printJson(input: ByteReader, output: ByteWriter, options: JsonOptions): void;
  hash?(input: ByteReader): number;
  compare?(a: ByteReader, b: ByteReader): number;
  /** Writes bytes whose unsigned order, a prefix first, is the order of `compare`. */
  sortKey?(input: ByteReader, output: ByteWriter): void;
}

/** Makes a Writable. It fills in the JSON forms from `shape`, and `compare`, `hash` and `toText` from `serialized`. */
export function defineWritable<T, In = T>(definition: Writable<T, In>): Writable<T, In> {
  const { className, read, write, shape, serialized: { compare, hash, printText } = {} } = definition;
  if (typeof className !== 'string' || typeof read !== 'function' || typeof write !== 'function') {
    throw new SequenceFileError('INVALID_OPTION', 'a Writable needs a className, and read and write functions');
  }
  const withBytes = <R>(value: T, use: (input: ByteReader) => R) =>
    withScratch((output) => {
      definition.write(output, value as unknown as In);
      return use(readerOf(output));
    });
  return {
    compare: compare && ((a, b) => withBytes(a, (left) => withBytes(b, (right) => compare(left, right)))),
    hash: hash && ((value) => withBytes(value, hash)),
    toText: printText && ((value) => withBytes(value, (input) => printed(printText, input))),
    toJson: shape && ((value) => shapeToJson(shape, value)),
    fromJson: shape && ((json) => shapeFromJson(shape, json) as In),
    ...definition,
  };
}

/** What `print` makes of a serialized value, as a string. */
export function printed(print: SerializedOperations['printText'], input: ByteReader): string {
  return withScratch((output) => {
    print(input, output);
    return decodeUtf8(output.bytes, 0, output.length);
  });
}

/** A serialized key, short enough for a message. */
export function describeKey(type: AnyWritable, bytes: Uint8Array): string {
  try {
    const text = printed(serializedOperations(type).printText, new ByteReader(bytes));
    return `the key ${JSON.stringify(text.slice(0, MAX_KEY_TEXT))}`;
  } catch {
    return 'a key that cannot be read back';
  }
}

/** `defineWritable` for a type whose `serialized` has every operation. */
export function defineComparable<T, In = T>(
  definition: Writable<T, In> & { serialized: Required<Pick<SerializedOperations, 'compare' | 'hash' | 'printText'>> },
): ComparableWritable<T, In> {
  return defineWritable(definition) as ComparableWritable<T, In>;
}

/** A Writable's operations on serialized values: its own fast ones, and otherwise ones that decode first. */
export function serializedOperations(type: AnyWritable): SerializedOperations {
  const { compare, hash, toText, toJson, serialized = {} } = type;
  const printJson: SerializedOperations['printJson'] =
    serialized.printJson ??
    ((input, output, options) => {
      const value = type.read(input);
      printJsonValue(toJson ? toJson.call(type, value) : value, output, options);
    });
  return {
    skip: serialized.skip ?? ((input) => void type.read(input)),
    printJson,
    printText:
      serialized.printText ??
      (toText
        ? (input, output) => output.writeUtf8(toText.call(type, type.read(input)))
        : (input, output) => printJson(input, output, {})),
    hash: serialized.hash ?? (hash && ((input) => hash.call(type, type.read(input)) | 0)),
    compare: serialized.compare ?? (compare && ((a, b) => compare.call(type, type.read(a), type.read(b)))),
    sortKey: serialized.sortKey,
  };
}

/** The bytes of one value. */
export function serialize<In>(type: Writable<unknown, In>, value: NoInfer<In>): Uint8Array {
  const output = new ByteWriter();
  type.write(output, value);
  return output.written();
}

/** The value in `bytes`, all of which must belong to it. */
export function deserialize<T>(type: Writable<T, unknown>, bytes: Uint8Array): T {
  const input = new ByteReader(bytes);
  const value = type.read(input);
  input.expectEnd();
  return value;
}

// Finding out usually takes an error, which costs more than opening a file does.
const emptiable = new WeakMap<AnyWritable, boolean>();

/** Whether a value of this type can take no bytes. An unknown class is taken not to. */
export function canBeEmpty(type: AnyWritable): boolean {
  if (!emptiable.has(type)) {
    try {
      emptiable.set(type, type.read(new ByteReader(NO_BYTES)) !== NO_BYTES);
    } catch {
      emptiable.set(type, false);
    }
  }
  return emptiable.get(type) === true;
}

/** A cursor over bytes that a caller gave as exactly one value of `type`. */
export function checkSerialized(type: AnyWritable, bytes: Uint8Array): ByteReader {
  const input = new ByteReader(checkBytes(bytes));
  try {
    if (type.serialized?.skip) type.serialized.skip(input);
    else type.read(input);
    input.expectEnd();
  } catch (error) {
    throw new SequenceFileError('INVALID_VALUE', `the bytes are not one ${type.className}: ${messageOf(error)}`);
  }
  return input.select(0, bytes.length);
}

/** Checks an option that must be a Writable. */
export function checkWritable<W extends AnyWritable>(name: string, type: W): W {
  if (typeof type?.className === 'string' && typeof type.read === 'function') return type;
  throw new SequenceFileError('INVALID_OPTION', `${name} must be a Writable, such as Text or LongWritable`);
}
