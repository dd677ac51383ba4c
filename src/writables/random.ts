import { SequenceFileError } from '../errors.js';
import { MD5Hash } from './binary.js';
import type { Shape } from './shape.js';
import type { AnyWritable, Writable } from './writable.js';

/** Gives numbers from 0 up to 1. */
export type Random = () => number;

interface Parts {
  fields?: Readonly<Record<string, AnyWritable>>;
  element?: AnyWritable;
  inner?: AnyWritable;
}

const EDGE_SHARE = 0.05;
const DAY = 86_400_000;
const WORDS = 'amber basin cedar delta ember fjord grove heron inlet juniper kelp lichen moss north otter pine'.split(
  ' ',
);
const EDGE_STRINGS = ['', ' ', 'naïve café', '序列文件', '🐘', 'tab\tand\nline', '"a", \\b', '\0', 'long '.repeat(60)];
const EDGE_FLOATS = [0, -0, Number.NaN, Infinity, -Infinity];
// Around these a VInt changes its length.
const EDGE_INTEGERS = [0, -1, 127, -112, -113];

/** The same numbers for the same seed, which is any safe integer. */
export function seededRandom(seed: number): Random {
  let state = mix(mix(Math.floor(seed / 2 ** 32)) ^ seed);
  return () => {
    state = (state + 0x9e3779b9) | 0;
    return (mix(state) >>> 0) / 2 ** 32;
  };
}

function mix(bits: number): number {
  const first = Math.imul(bits ^ (bits >>> 16), 0x21f0aaad);
  const second = Math.imul(first ^ (first >>> 15), 0x735a2d97);
  return second ^ (second >>> 15);
}

/** A value to write as `type`: mostly an ordinary one, and now and then one at an edge of its range. */
export function randomValue<In>(type: Writable<unknown, In>, random: Random): In {
  if (type.sample) return type.sample(random);
  if (type.className === MD5Hash.className) return randomBytes(16, random) as In;
  // A combinator's parts may know more than its shape does.
  const { fields, element, inner } = type as Parts;
  if (fields) return mapFields(fields, (field) => randomValue(field, random)) as In;
  if (element) return listOf(() => randomValue(element, random), random) as In;
  if (inner) return orNull(() => randomValue(inner, random), random) as In;
  if (type.shape && type.shape !== 'variant') return randomOfShape(type.shape, random) as In;
  throw new SequenceFileError('UNSUPPORTED', `cannot make up values of ${type.className}; give it a shape or a sample`);
}

export function randomBytes(length: number, random: Random): Uint8Array {
  const bytes = new Uint8Array(length);
  for (let i = 0; i < length; i++) bytes[i] = random() * 256;
  return bytes;
}

function randomOfShape(shape: Shape, random: Random): unknown {
  if (typeof shape === 'string') return random() < EDGE_SHARE ? pick(EDGES[shape](), random) : ORDINARY[shape](random);
  if ('nullable' in shape) return orNull(() => randomOfShape(shape.nullable, random), random);
  if ('list' in shape) return listOf(() => randomOfShape(shape.list, random), random);
  return mapFields(shape.struct, (field) => randomOfShape(field, random));
}

function mapFields<T>(fields: Readonly<Record<string, T>>, make: (field: T) => unknown): unknown {
  return Object.fromEntries(Object.entries(fields).map(([name, field]) => [name, make(field)]));
}

const below = (bound: number, random: Random) => Math.floor(random() * bound);
const pick = <T>(choices: readonly T[], random: Random) => choices[below(choices.length, random)];
const orNull = (make: () => unknown, random: Random) => (random() < 0.15 ? null : make());
const listOf = (make: () => unknown, random: Random) => Array.from({ length: below(5, random) }, make);
const words = (random: Random) => Array.from({ length: 1 + below(6, random) }, () => pick(WORDS, random)).join(' ');
const instant = (random: Random) => Date.UTC(2000, 0) + below(10_000, random) * DAY;
const integerEdges = (bits: number) => [...EDGE_INTEGERS, 2 ** (bits - 1) - 1, -(2 ** (bits - 1))];

/** Small magnitudes are as likely as large ones, and a tenth are negative. */
function integer(bits: number, random: Random): number {
  const magnitude = below(2 ** (1 + below(bits, random)), random);
  return random() < 0.1 ? -1 - magnitude : magnitude;
}

type Scalar = Extract<Shape, string>;

const ORDINARY: Record<Scalar, (random: Random) => unknown> = {
  null: () => null,
  boolean: (random) => random() < 0.5,
  int8: (random) => integer(7, random),
  int16: (random) => integer(15, random),
  int32: (random) => integer(24, random),
  int64: (random) => BigInt(integer(44, random)),
  float: (random) => Math.fround(integer(20, random) / 100),
  double: (random) => integer(30, random) / 1000,
  string: words,
  bytes: (random) => randomBytes(1 + below(64, random), random),
  decimal: (random) => (integer(24, random) / 100).toFixed(2),
  date: (random) => new Date(instant(random)),
  timestamp: (random) => new Date(instant(random) + below(DAY, random)).toISOString(),
  variant: words,
};

const EDGES: Record<Scalar, () => readonly unknown[]> = {
  null: () => [null],
  boolean: () => [false, true],
  int8: () => integerEdges(8),
  int16: () => integerEdges(16),
  int32: () => integerEdges(32),
  int64: () => [...EDGE_INTEGERS.map(BigInt), 2n ** 53n + 1n, 2n ** 63n - 1n, -(2n ** 63n)],
  float: () => [...EDGE_FLOATS, Math.fround(1e-45), Math.fround(3.4028235e38)],
  double: () => [...EDGE_FLOATS, Number.MIN_VALUE, Number.MAX_VALUE],
  string: () => EDGE_STRINGS,
  bytes: () => [new Uint8Array(0), new Uint8Array(4), new Uint8Array(300).fill(0xff)],
  decimal: () => ['0', '-0.01', '12345678901234567890.123456789'],
  date: () => [new Date(0), new Date(-DAY), new Date(Date.UTC(2000, 1, 29))],
  timestamp: () => ['1970-01-01T00:00:00.001Z', '1969-12-31T23:59:59.999Z', '2038-01-19T03:14:08.123456789Z'],
  variant: () => EDGE_STRINGS,
};
