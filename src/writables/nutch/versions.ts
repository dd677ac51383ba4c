// Nutch's classes are read in each of their layouts, and written in the current one.

import type { ByteReader } from '../../bytes/byte-reader.js';
import { SequenceFileError } from '../../errors.js';
import { BytesWritable } from '../binary.js';
import { ByteWritable } from '../integers.js';
import type { Writable } from '../writable.js';

export type Reading<T> = (input: ByteReader) => T;

let inflateField: ((compressed: Uint8Array, limit: number) => Uint8Array) | undefined;

async function load(): Promise<void> {
  ({ inflateField } = await import('./inflate.js'));
}

/** Reads what is in a 32-bit length and a zlib or gzip stream. */
export function readCompressed<T>(input: ByteReader, read: Reading<T>): T {
  if (!inflateField) throw new SequenceFileError('UNSUPPORTED', "it is compressed; await its Writable's load() first");
  const fields = input.inner(inflateField(BytesWritable.read(input), input.maxDecompressedBytes));
  const value = read(fields);
  fields.expectEnd();
  return value;
}

/** `WritableUtils.readCompressedString`. */
export function readCompressedString(input: ByteReader): string | null {
  return skipNull(input) ? null : readCompressed(input, (text) => text.readUtf8(text.remaining));
}

/** Moves past a 32-bit -1, if that comes next. */
export function skipNull(input: ByteReader): boolean {
  if (input.readInt() === -1) return true;
  input.position -= 4;
  return false;
}

/** Reads a version byte, and then that version's layout. */
export function byVersion<T>(name: string, layouts: Record<number, Reading<T>>): Reading<T> {
  return (input) => {
    const version = input.readByte();
    if (layouts[version]) return layouts[version](input);
    const reason = `it is version ${version} of Nutch's ${name}, and the known ones are ${Object.keys(layouts).join(', ')}`;
    throw new SequenceFileError('BAD_RECORD', reason);
  };
}

/** For layouts that no version tells apart: the first that takes every byte, or else the first that reads. */
export function firstFit<T>(...layouts: Reading<T>[]): Reading<T> {
  return (input) => {
    const start = input.position;
    let shorter: { value: T; end: number } | undefined;
    let failure: unknown;
    for (const read of layouts) {
      input.position = start;
      try {
        const value = read(input);
        if (input.remaining === 0) return value;
        shorter ??= { value, end: input.position };
      } catch (error) {
        failure ??= error;
      }
    }
    if (!shorter) throw failure;
    input.position = shorter.end;
    return shorter.value;
  };
}

/** The class that is written as `version` and `current`, and read by `read`. */
export function nutchClass<T, In>(
  name: string,
  current: Writable<T, In>,
  read: Reading<NoInfer<T>>,
  version?: number,
  versionType: Writable<number> = ByteWritable,
): Writable<T, In> {
  const { shape, toJson, fromJson } = current;
  return {
    className: `org.apache.nutch.${name}`,
    shape,
    toJson,
    fromJson,
    load,
    read,
    write(output, value) {
      if (version !== undefined) versionType.write(output, version);
      current.write(output, value);
    },
  };
}
