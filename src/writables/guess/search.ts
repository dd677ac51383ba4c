import { concat, viewOf } from '../../bytes/arrays.js';
import type { Evidence } from './scalars.js';
import { type Step, stepsFrom } from './steps.js';

/** A list of fields, by its last. `rivals` are all the types that read the same bytes as `step`. */
export interface Path {
  bits: number;
  length: number;
  step?: Step;
  rivals: readonly Step[];
  before?: Path;
}

/** A position in each sample, and the cheapest ways to get there. */
interface Place {
  positions: readonly number[];
  consumed: number;
  paths: Path[];
}

const MAX_FIELDS = 64;
const BEAM = 10;
// A class that flags one field as nullable tends to flag them all.
const STYLE_CHANGE_BITS = 7;
const PLACE_WORK = 150;

const savings = ({ consumed, paths }: Place) => 8 * consumed - paths[0].bits;
const sum = (numbers: readonly number[]) => numbers.reduce((total, number) => total + number, 0);

/**
 * The cheapest field lists that consume every sample, no two with the same boundaries. It is a beam search from left to
 * right, in which places compete with those that are as far into the samples.
 */
export function search(samples: readonly Uint8Array[], keep: number, budget: number): Path[] {
  const bytes = samples.length === 1 ? samples[0] : concat(samples);
  const evidence: Evidence = { bytes, view: viewOf(bytes), budget };
  const ends = samples.map((_, i) => sum(samples.slice(0, i + 1).map(({ length }) => length)));
  const starts = ends.map((end, i) => end - samples[i].length);
  const origin = sum(starts);
  const finished: Place = { positions: ends, consumed: bytes.length, paths: [] };
  const start: Place = { positions: starts, consumed: 0, paths: [{ bits: 0, length: 0, rivals: [] }] };
  const levels = new Map([[0, [start]]]);

  function arrive(from: Place, rivals: Step[]): void {
    const { positions } = rivals[0];
    const consumed = sum(positions) - origin;
    const paths = from.paths.filter(({ length }) => length < MAX_FIELDS).map((path) => extend(path, rivals));
    if (consumed === bytes.length) {
      merge(finished, paths, keep);
    } else if (paths.length > 0 && positions.every((at, i) => at < ends[i])) {
      const level = Math.floor(consumed / samples.length);
      const places = levels.get(level) ?? [];
      const known = places.find((place) => samePositions(place.positions, positions));
      const place = known ?? { positions, consumed, paths: [] };
      merge(place, paths, keep);
      if (!known) places.push(place);
      levels.set(level, places.sort((a, b) => savings(b) - savings(a)).slice(0, BEAM));
    }
  }

  while (levels.size > 0 && evidence.budget > 0) {
    // When work runs short, what is left goes to the most promising places alone.
    const hurried = evidence.budget < budget / 2;
    const [level, places] = [...levels].reduce((a, b) =>
      (hurried ? savings(b[1][0]) > savings(a[1][0]) : b[0] < a[0]) ? b : a,
    );
    const place = places.shift() as Place;
    if (places.length === 0) levels.delete(level);
    evidence.budget -= levels.size;
    for (const rivals of groupByEnd(stepsFrom(evidence, place.positions, ends))) {
      evidence.budget -= PLACE_WORK / 10 + keep;
      arrive(place, rivals);
    }
    evidence.budget -= PLACE_WORK;
  }
  // Enough small fields fit anything, so a long list has to explain something.
  return finished.paths.filter(({ bits, length }) => length <= 8 || bits < 8 * bytes.length);
}

function samePositions(a: readonly number[], b: readonly number[]): boolean {
  return a.every((at, i) => at === b[i]);
}

function groupByEnd(steps: readonly Step[]): Step[][] {
  const groups: Step[][] = [];
  for (const step of steps) {
    const group = groups.find(([{ positions }]) => samePositions(positions, step.positions));
    if (group) group.push(step);
    else groups.push([step]);
  }
  return groups;
}

function extend(before: Path, rivals: readonly Step[]): Path {
  const cost = (step: Step) => step.bits + (step.flagged === (before.step?.flagged ?? false) ? 0 : STYLE_CHANGE_BITS);
  const step = rivals.reduce((a, b) => (cost(b) < cost(a) ? b : a));
  return { bits: before.bits + cost(step), length: before.length + 1, step, rivals, before };
}

function merge(place: Place, paths: readonly Path[], keep: number): void {
  const fresh = paths.filter((path) => !place.paths.some((known) => sameRoute(known, path)));
  place.paths = [...place.paths, ...fresh].sort((a, b) => a.bits - b.bits).slice(0, keep);
}

/** A hurried search can reach a place twice by one route. */
function sameRoute(a: Path | undefined, b: Path | undefined): boolean {
  return a === b || (a?.bits === b?.bits && a?.step?.type === b?.step?.type && sameRoute(a?.before, b?.before));
}
