import { flagCost, integerCost } from './costs.js';
import { BOOLEAN, type Evidence, INT, type Numeric, PAIRS, SCALARS, type Scalar, VINT } from './scalars.js';

/** One way to read the next field of every sample. */
export interface Step {
  type: string;
  bits: number;
  /** Whether it has a byte that says if it is null. */
  flagged: boolean;
  positions: number[];
}

/** A number that says how many elements follow. */
interface Wrapper {
  name: string;
  rarity: number;
  prefix: Numeric;
  count(prefix: number): number;
  elements: readonly (readonly Scalar[])[];
}

const FIELD_BITS = 5;
const SINGLES = SCALARS.map((scalar) => [scalar]);
const ITEMS = SINGLES.filter(([{ name }]) => !['byte', 'vlong', 'text-bytes'].includes(name));
const WRAPPERS: readonly Wrapper[] = [
  { name: 'nullable', rarity: 1, prefix: BOOLEAN, count: (flag) => 1 - flag, elements: SINGLES },
  { name: 'optional', rarity: 2, prefix: BOOLEAN, count: (flag) => flag, elements: SINGLES },
  { name: 'array', rarity: 4, prefix: INT, count: (count) => count, elements: [...ITEMS, ...PAIRS] },
  { name: 'varray', rarity: 9, prefix: VINT, count: (count) => count, elements: ITEMS },
];

/** Every field that fits all the samples at these positions. */
export function stepsFrom(evidence: Evidence, from: readonly number[], ends: readonly number[]): Step[] {
  const steps: Step[] = [];
  const once = from.map(() => 1);
  for (const element of SINGLES) {
    const read = readElements(evidence, element, once, from, ends);
    if (read) steps.push({ type: element[0].name, bits: read.bits, positions: read.positions, flagged: false });
  }
  for (const { name, rarity, prefix, count, elements } of WRAPPERS) {
    evidence.budget -= from.length;
    const starts = from.map((at, i) => prefix.next(evidence, at, ends[i]));
    if (starts.some((start, i) => start > ends[i])) continue;
    const counts = from.map((at) => count(prefix.value(evidence, at)));
    if (counts.some((n, i) => n < 0 || n > ends[i] - starts[i]) || counts.every((n) => n === 0)) continue;
    const flagged = prefix === BOOLEAN;
    const prefixBits = rarity + (!flagged ? integerCost(counts) : counts.includes(0) ? flagCost(counts) : 0);
    for (const element of elements) {
      const read = readElements(evidence, element, counts, starts, ends);
      if (!read) continue;
      const inner = element.length === 1 ? element[0].name : `struct(key:${element[0].name},value:${element[1].name})`;
      steps.push({ type: `${name}(${inner})`, bits: prefixBits + read.bits, positions: read.positions, flagged });
    }
  }
  return steps;
}

function readElements(
  evidence: Evidence,
  element: readonly Scalar[],
  counts: readonly number[],
  from: readonly number[],
  ends: readonly number[],
): { bits: number; positions: number[] } | undefined {
  const columns = element.map((): number[] => []);
  const positions: number[] = [];
  for (let i = 0; i < from.length; i++) {
    let at = from[i];
    for (let n = counts[i]; n > 0; n--) {
      for (let part = 0; part < element.length; part++) {
        if (at >= ends[i] || --evidence.budget < 0) return undefined;
        columns[part].push(at);
        at = element[part].next(evidence, at, ends[i]);
      }
    }
    if (at > ends[i]) return undefined;
    positions.push(at);
  }
  const bits = element.reduce((sum, part, i) => sum + FIELD_BITS + part.rarity + part.cost(evidence, columns[i]), 0);
  return bits < Infinity ? { bits, positions } : undefined;
}
