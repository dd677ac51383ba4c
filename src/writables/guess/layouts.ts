import { integerOption } from '../../errors.js';
import { counterexample, leading } from './samples.js';
import { type Path, search } from './search.js';

/** Options of `guessLayouts`. */
export interface GuessOptions {
  /** The most guesses to give, up to 10. Default 3. */
  count?: number;
}

/** A field list that reads every sample exactly, which does not prove it right. */
export interface LayoutGuess {
  /** For `parseType`, `--key` or `--value`, such as `struct(f1:int,f2:text)`. */
  expression: string;
  /** The type of each field, in order. */
  fields: string[];
  /** The fields that other types read about as well. The first of `types` is the one in the expression. */
  ambiguities: { field: string; types: string[] }[];
}

const SEARCHED_SAMPLES = 64;
const BUDGET = 2_000_000;
const SPARE_PATHS = 3;
const TWINS = new Map([
  ['long', 'double'],
  ['int', 'float'],
]);

export function rankLayouts(given: readonly Uint8Array[], { count = 3 }: GuessOptions = {}): LayoutGuess[] {
  integerOption('count', count, 1, 10);
  const samples = leading(given);
  if (samples.length === 0 || samples.some(({ length }) => length === 0)) return [];
  const stride = Math.max(1, samples.length / SEARCHED_SAMPLES);
  const searched = new Set(samples.slice(0, SEARCHED_SAMPLES).map((_, i) => samples[Math.floor(i * stride)]));
  // A rare null or a long text shows in the length.
  searched.add(samples.reduce((a, b) => (b.length < a.length ? b : a)));
  searched.add(samples.reduce((a, b) => (b.length > a.length ? b : a)));
  for (let tries = 1; ; tries++) {
    const paths = search([...searched], count + SPARE_PATHS, BUDGET / tries);
    const guesses: LayoutGuess[] = [];
    const known = searched.size;
    for (const path of paths) {
      if (guesses.length === count) break;
      const guess = guessOf(path, known);
      const misfit = counterexample(guess.expression, samples);
      if (misfit) searched.add(misfit);
      else guesses.push(guess);
    }
    if (guesses.length > 0 || searched.size === known || tries === 3) return guesses;
  }
}

function guessOf(last: Path, sampleCount: number): LayoutGuess {
  const fields: string[] = [];
  const ambiguities: LayoutGuess['ambiguities'] = [];
  for (let path: Path | undefined = last; path?.step; path = path.before) {
    const { type, bits } = path.step;
    const isClose = (rival: { type: string; bits: number }) =>
      rival.bits < bits + 8 + sampleCount || TWINS.get(rival.type) === type;
    // Any text is also bytes, which is not worth saying.
    const others = path.rivals.filter((rival) => rival.type !== type && isClose(rival) && rival.type !== 'text-bytes');
    const types = [type, ...others.sort((a, b) => a.bits - b.bits).map((rival) => rival.type)];
    if (types.length > 1) ambiguities.unshift({ field: `f${path.length}`, types: types.slice(0, 4) });
    fields.unshift(type);
  }
  return { expression: `struct(${fields.map((type, i) => `f${i + 1}:${type}`).join(',')})`, fields, ambiguities };
}
