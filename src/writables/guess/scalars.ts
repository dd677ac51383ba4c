import { vintLength } from '../../bytes/vint.js';
import { flagCost, floatingCost, integerCost, TEXT_WINDOW, textCost } from './costs.js';

/** The samples, end to end, and the work that may still be spent on them. */
export interface Evidence {
  readonly bytes: Uint8Array;
  readonly view: DataView;
  budget: number;
}

/** A type that a field may have. Nothing here throws, since nearly every try fails. */
export interface Scalar {
  readonly name: string;
  /** The bits that choosing it costs: rare types cost more. */
  readonly rarity: number;
  /** Where the value at `at` ends, which is after `end` if there is none. `at` is before `end`. */
  next(evidence: Evidence, at: number, end: number): number;
  /** The bits that describe the values at these positions. */
  cost(evidence: Evidence, starts: readonly number[]): number;
}

/** A scalar that is a number. */
export interface Numeric extends Scalar {
  value(evidence: Evidence, at: number): number;
}

function numeric(
  name: string,
  rarity: number,
  next: Scalar['next'] | number,
  value: Numeric['value'],
  cost: (values: number[]) => number = integerCost,
): Numeric {
  return {
    name,
    rarity,
    value,
    next: typeof next === 'number' ? (_, at) => at + next : next,
    cost: (evidence, starts) => cost(starts.map((at) => value(evidence, at))),
  };
}

function variable(name: string, rarity: number, maxLength: number): Numeric {
  const next: Scalar['next'] = ({ view, bytes }, at) => {
    const length = vintLength(view.getInt8(at));
    if (length === 1) return at + 1;
    // Hadoop writes the shortest form.
    const least = length > 2 ? 1 : view.getInt8(at) < -120 ? 112 : 128;
    const overflows = length > maxLength || (length === maxLength && bytes[at + 1] > 127);
    return overflows || bytes[at + 1] < least ? Infinity : at + length;
  };
  return numeric(name, rarity, next, ({ view, bytes }, at) => {
    const first = view.getInt8(at);
    if (first >= -112) return first;
    let magnitude = 0;
    for (let i = 1; i < vintLength(first); i++) magnitude = magnitude * 256 + bytes[at + i];
    return first < -120 ? -magnitude - 1 : magnitude;
  });
}

function prefixed(name: string, rarity: number, prefix: Numeric, isText: boolean): Scalar {
  return {
    name,
    rarity,
    next(evidence, at, end) {
      const start = prefix.next(evidence, at, end);
      const length = start <= end ? prefix.value(evidence, at) : -1;
      return length < 0 ? Infinity : start + length;
    },
    cost(evidence, starts) {
      const lengths = starts.map((at) => prefix.value(evidence, at));
      const total = lengths.reduce((sum, length) => sum + length, 0);
      if (total === 0) return integerCost(lengths) + 3;
      if (!isText) return integerCost(lengths) + 8 * total;
      evidence.budget -= Math.min(total, starts.length * TEXT_WINDOW) / 4;
      const texts = starts.map((at) => prefix.next(evidence, at, Infinity));
      return integerCost(lengths) - 6 + textCost(evidence.bytes, texts, lengths);
    },
  };
}

export const BOOLEAN = numeric(
  'boolean',
  3,
  ({ bytes }, at) => (bytes[at] > 1 ? Infinity : at + 1),
  ({ bytes }, at) => bytes[at],
  flagCost,
);
export const INT = numeric('int', 2, 4, ({ view }, at) => view.getInt32(at));
export const VINT = variable('vint', 5.5, 5);
const UNSIGNED_SHORT = numeric('char', 8, 2, ({ view }, at) => view.getUint16(at));
const LONG = numeric('long', 2, 8, ({ view }, at) => view.getInt32(at) * 2 ** 32 + view.getUint32(at + 4));
const FLOAT = numeric(
  'float',
  3,
  4,
  ({ view }, at) => view.getFloat32(at),
  (values) => floatingCost(values, 4),
);
const DOUBLE = numeric(
  'double',
  2,
  8,
  ({ view }, at) => view.getFloat64(at),
  (values) => floatingCost(values, 8),
);
const TEXT = prefixed('text', 2, VINT, true);

export const SCALARS: readonly Scalar[] = [
  INT,
  LONG,
  FLOAT,
  DOUBLE,
  BOOLEAN,
  numeric('byte', 5, 1, ({ view }, at) => view.getInt8(at)),
  numeric('short', 5, 2, ({ view }, at) => view.getInt16(at)),
  VINT,
  variable('vlong', 6, 9),
  TEXT,
  prefixed('jutf', 3, UNSIGNED_SHORT, true),
  prefixed('string32', 5, INT, true),
  prefixed('bytes', 4, INT, false),
  prefixed('text-bytes', 14, VINT, false),
];

/** What the entries of a map or a sparse vector tend to be. */
export const PAIRS: readonly (readonly Scalar[])[] = [INT, LONG, TEXT].flatMap((key) =>
  [INT, LONG, FLOAT, DOUBLE, TEXT].map((value) => [key, value]),
);
