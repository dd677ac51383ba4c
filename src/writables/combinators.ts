import type { ByteReader } from '../bytes/byte-reader.js';
import { SequenceFileError } from '../errors.js';
import { childHooks, orderBy, partOf } from './compose.js';
import { IntWritable, VIntWritable } from './integers.js';
import { checkList } from './shape.js';
import { ANONYMOUS, type AnyWritable, canBeEmpty, defineWritable, type Writable } from './writable.js';

export { named } from './compose.js';
export { type StructWritable, struct } from './struct.js';

/** What `array` and `varray` make. */
export type ListWritable<T, In> = Writable<T[], readonly In[]> & { readonly element: Writable<T, In> };
/** What `nullable` and `optional` make. */
export type NullableWritable<T, In> = Writable<T | null, In | null | undefined> & { readonly inner: Writable<T, In> };

/** A 32-bit count and that many elements: Hadoop's ArrayWritable, which does not store its element class. */
export function array<T, In>(element: Writable<T, In>): ListWritable<T, In> {
  return list(IntWritable, element);
}

/** A VInt count and that many elements. */
export function varray<T, In>(element: Writable<T, In>): ListWritable<T, In> {
  return list(VIntWritable, element);
}

/** A byte that is 1 for null, as Sqoop writes each column, and then any value. */
export function nullable<T, In>(inner: Writable<T, In>): NullableWritable<T, In> {
  return flagged(inner, 0);
}

/** A byte that is 0 for null and 1 before a value. */
export function optional<T, In>(inner: Writable<T, In>): NullableWritable<T, In> {
  return flagged(inner, 1);
}

function list<T, In>(counter: Writable<number>, element: Writable<T, In>): ListWritable<T, In> {
  const part = partOf('the element of an array', element);
  // Its count alone could then ask for any amount of memory.
  if (canBeEmpty(element))
    throw new SequenceFileError('INVALID_OPTION', 'the elements of an array must take at least a byte');
  const readCount = (input: ByteReader) => {
    const count = counter.read(input);
    if (count >= 0 && count <= input.remaining) return count;
    throw new SequenceFileError(
      'BAD_RECORD',
      `an array declares ${count} elements where ${input.remaining} bytes are left`,
    );
  };
  const type = defineWritable<T[], readonly In[]>({
    className: ANONYMOUS,
    shape: { list: element.shape ?? 'variant' },
    read(input) {
      const items: T[] = [];
      for (let left = readCount(input); left > 0; left--) items.push(element.read(input));
      return items;
    },
    write(output, value) {
      const items = checkList(value);
      counter.write(output, items.length);
      for (const item of items) element.write(output, item as In);
    },
    toJson: (items) => items.map((item) => part.toJson(item)),
    fromJson: (json) => checkList(json).map((item) => part.fromJson(item) as In),
    ...childHooks([element as AnyWritable], ([bound]) => list(counter, bound as Writable<T, In>)),
    serialized: {
      skip(input) {
        for (let left = readCount(input); left > 0; left--) part.skip(input);
      },
      printJson(input, output, options) {
        output.put(0x5b);
        for (let left = readCount(input); left > 0; left--) {
          part.printJson(input, output, options);
          if (left > 1) output.put(0x2c);
        }
        output.put(0x5d);
      },
      ...orderBy([part], (input, output) => {
        for (let left = readCount(input); left > 0; left--) {
          output.put(1);
          part.sortKey?.(input, output);
        }
        output.put(0);
      }),
    },
  });
  return { ...type, element };
}

function flagged<T, In>(inner: Writable<T, In>, present: 0 | 1): NullableWritable<T, In> {
  const part = partOf('a type that may be null', inner);
  const { hash } = part;
  const isPresent = (input: ByteReader) => {
    const flag = input.readUnsignedByte();
    if (flag > 1) throw new SequenceFileError('BAD_RECORD', `a null flag is ${flag}, and not 0 or 1`);
    return flag === present;
  };
  const type = defineWritable<T | null, In | null | undefined>({
    className: ANONYMOUS,
    shape: { nullable: inner.shape ?? 'variant' },
    read: (input) => (isPresent(input) ? inner.read(input) : null),
    write(output, value) {
      const isNull = value === null || value === undefined;
      output.put(isNull ? 1 - present : present);
      if (!isNull) inner.write(output, value);
    },
    toJson: (value) => (value === null ? null : part.toJson(value)),
    fromJson: (json) => (json === null || json === undefined ? null : (part.fromJson(json) as In)),
    ...childHooks([inner as AnyWritable], ([bound]) => flagged(bound as Writable<T, In>, present)),
    serialized: {
      skip: (input) => void (isPresent(input) && part.skip(input)),
      printJson: (input, output, options) =>
        isPresent(input) ? part.printJson(input, output, options) : output.writeUtf8('null'),
      hash: hash && ((input) => (isPresent(input) ? hash(input) : 0)),
      ...orderBy([part], (input, output) => {
        const hasValue = isPresent(input);
        output.writeBoolean(hasValue);
        if (hasValue) part.sortKey?.(input, output);
      }),
    },
  });
  return { ...type, inner };
}
