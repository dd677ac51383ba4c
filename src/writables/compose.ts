// What the combinators share.

import { compareRanges } from '../bytes/arrays.js';
import type { ByteReader } from '../bytes/byte-reader.js';
import { ByteWriter } from '../bytes/byte-writer.js';
import { withScratch } from './scratch.js';
import {
  type AnyWritable,
  checkWritable,
  type SerializedOperations,
  serializedOperations,
  type Writable,
} from './writable.js';

/** What a Writable reads as. */
export type Read<W extends AnyWritable> = ReturnType<W['read']>;
/** What a Writable is written from. */
export type Written<W extends AnyWritable> = Parameters<W['write']>[1];

/** A Writable inside another, with every operation present. */
export interface Part extends SerializedOperations {
  readonly type: AnyWritable;
  toJson(value: unknown): unknown;
  fromJson(json: unknown): unknown;
}

export function partOf(name: string, type: AnyWritable): Part {
  const operations = serializedOperations(checkWritable(name, type));
  const same = (value: unknown) => value;
  const sortKey = operations.sortKey && delimited(operations.sortKey);
  return {
    ...operations,
    sortKey,
    type,
    toJson: type.toJson?.bind(type) ?? same,
    fromJson: type.fromJson?.bind(type) ?? same,
  };
}

/** Passes the hooks of `children` on to their parent, which `rebuild` makes again from others. */
export function childHooks<T, In>(
  children: readonly AnyWritable[],
  rebuild: (children: AnyWritable[]) => Writable<T, In>,
): Pick<Writable<T, In>, 'load' | 'withRegistry'> {
  return {
    load: children.some(({ load }) => load)
      ? async () => void (await Promise.all(children.map((child) => child.load?.())))
      : undefined,
    withRegistry: children.some(({ withRegistry }) => withRegistry)
      ? (registry) => rebuild(children.map((child) => child.withRegistry?.(registry) ?? child))
      : undefined,
  };
}

type SortKey = NonNullable<SerializedOperations['sortKey']>;

/** Ends a sort key with two zeros, and escapes its own, so that others can follow it. */
function delimited(sortKey: SortKey): SortKey {
  const scratch = new ByteWriter();
  return (input, output) => {
    scratch.length = 0;
    sortKey(input, scratch);
    for (let i = 0; i < scratch.length; i++) {
      output.put(scratch.bytes[i]);
      if (scratch.bytes[i] === 0) output.put(1);
    }
    output.writeShort(0);
  };
}

/** The order that `sortKey` gives, if every part has one. */
export function orderBy(parts: readonly Part[], sortKey: SortKey): Pick<SerializedOperations, 'sortKey' | 'compare'> {
  if (!parts.every((part) => part.sortKey)) return {};
  const compare = (a: ByteReader, b: ByteReader) =>
    withScratch((output) => {
      sortKey(a, output);
      const seam = output.length;
      sortKey(b, output);
      return compareRanges(output.bytes, 0, seam, output.bytes, seam, output.length);
    });
  return { sortKey, compare };
}

/** The same layout under a Java class name, which writing a file needs. */
export function named<T, In>(className: string, type: Writable<T, In>): Writable<T, In> {
  const { withRegistry } = checkWritable('the type to name', type);
  return {
    ...type,
    className,
    withRegistry: withRegistry && ((registry) => named(className, withRegistry.call(type, registry))),
  };
}
