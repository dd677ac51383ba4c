import type { ByteReader } from '../bytes/byte-reader.js';
import type { ByteWriter } from '../bytes/byte-writer.js';
import { SequenceFileError } from '../errors.js';
import type { AnyWritable } from '../writables/writable.js';

/** Keys are ordered by bytes made from them. */
export interface ByteOrder {
  readonly kind: 'bytes';
  sortKey(input: ByteReader, output: ByteWriter): void;
}

/** Keys are decoded once each, and compared by a function. */
export interface ComparatorOrder {
  readonly kind: 'comparator';
  read(input: ByteReader): unknown;
  compare(a: unknown, b: unknown): number;
  /** Whether keys that compare as equal are ordered by their bytes, and not by their arrival. */
  readonly tiesByBytes: boolean;
}

export type KeyOrder = ByteOrder | ComparatorOrder;

/**
 * The order of `compare`, or else Hadoop's order for the type. `combining` gathers each key's values, which loses
 * the order of arrival between different keys.
 */
export function keyOrder(type: AnyWritable, compare?: (a: unknown, b: unknown) => number, combining = false): KeyOrder {
  const sortKey = type.serialized?.sortKey;
  if (sortKey && !compare) return { kind: 'bytes', sortKey };
  const chosen = compare ?? type.compare?.bind(type);
  if (!chosen) {
    throw new SequenceFileError(
      'INVALID_OPTION',
      `keys of ${type.className} have no order; give their Writable a \`compare\``,
    );
  }
  return { kind: 'comparator', read: (input) => type.read(input), compare: chosen, tiesByBytes: combining };
}
