import { parseBase64 } from '../bytes/text.js';
import { invalidValue } from '../errors.js';
import { parseFloating, parseInteger, shortestFloat } from './numbers.js';
import { parseDate } from './time.js';

/**
 * What a Writable's decoded values are. JSON, Parquet columns and random fixtures follow from it.
 *
 * `int64` is a bigint, `decimal` a string such as `"-1.50"`, `date` a Date, `timestamp` an ISO string in UTC with up to
 * nine fraction digits, and `list` an array. `variant` is a value whose class varies; it is already fit for JSON, or its
 * Writable has `toJson`.
 */
export type Shape =
  | 'null'
  | 'boolean'
  | 'int8'
  | 'int16'
  | 'int32'
  | 'int64'
  | 'float'
  | 'double'
  | 'string'
  | 'bytes'
  | 'decimal'
  | 'date'
  | 'timestamp'
  | 'variant'
  | { readonly list: Shape }
  | { readonly nullable: Shape }
  | { readonly struct: Readonly<Record<string, Shape>> };

/** Rebuilds a value of this shape, converting each scalar in it. */
function mapScalars(shape: Shape, value: unknown, convert: (scalar: Shape, value: unknown) => unknown): unknown {
  if (typeof shape === 'string') return convert(shape, value);
  if ('nullable' in shape)
    return value === null || value === undefined ? null : mapScalars(shape.nullable, value, convert);
  if ('list' in shape) return checkList(value).map((item) => mapScalars(shape.list, item, convert));
  const members = checkMembers(value, Object.keys(shape.struct));
  return Object.fromEntries(
    Object.entries(shape.struct).map(([name, field]) => [name, mapScalars(field, members[name], convert)]),
  );
}

export function shapeToJson(shape: Shape, value: unknown): unknown {
  return mapScalars(shape, value, (scalar, item) => (scalar === 'float' ? shortestFloat(item as number) : item));
}

/** Whatever is of the wrong type passes through, for `write` to refuse. */
export function shapeFromJson(shape: Shape, json: unknown): unknown {
  return mapScalars(shape, json, (scalar, item) => {
    if (scalar === 'bytes') return parseBase64(item);
    if (scalar === 'float' || scalar === 'double') {
      return typeof item === 'string' ? parseFloating(item) : typeof item === 'bigint' ? Number(item) : item;
    }
    if (typeof item !== 'string') return item;
    return scalar === 'int64' ? parseInteger(item) : scalar === 'date' ? parseDate(item) : item;
  });
}

export function checkList(value: unknown): readonly unknown[] {
  if (Array.isArray(value)) return value;
  if (ArrayBuffer.isView(value) && Symbol.iterator in value) return Array.from(value as Iterable<unknown>);
  throw invalidValue('an array', value);
}

/** Refuses a member that would be lost. */
export function checkMembers(value: unknown, names: readonly string[]): Record<string, unknown> {
  if (typeof value !== 'object' || value === null) throw invalidValue(`an object with ${names.join(', ')}`, value);
  for (const name in value) {
    let at = 0;
    while (at < names.length && names[at] !== name) at++;
    if (at === names.length && Object.hasOwn(value, name))
      throw invalidValue(`only the members ${names.join(', ')}`, name);
  }
  return value as Record<string, unknown>;
}
