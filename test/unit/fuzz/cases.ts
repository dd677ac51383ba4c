import { seededRandom } from '../../../dist/writables/random.js';
import { mutate, pick } from './mutate.js';
import type { Target } from './target.js';
import { codecTargets } from './targets/codecs.js';
import { containerTargets } from './targets/container.js';
import { expressionTargets } from './targets/expressions.js';
import { guessTargets, writableTargets } from './targets/writables.js';

/** Each family's share of a thousand inputs, which is small where an input is costly. */
export const FAMILIES = {
  container: { share: 150, load: () => containerTargets(false) },
  recovery: { share: 100, load: () => containerTargets(true) },
  codecs: { share: 150, load: codecTargets },
  writables: { share: 517, load: writableTargets },
  expressions: { share: 80, load: expressionTargets },
  guess: { share: 3, load: guessTargets },
};

export type Family = keyof typeof FAMILIES;

/** Gives the case of any number. It follows from the seed and that number alone, so that one can be made again. */
export async function loadCases(seed: number, only?: Family) {
  const turns: { family: Family; targets: Target[] }[] = [];
  for (const family of only ? [only] : (Object.keys(FAMILIES) as Family[])) {
    const turn = { family, targets: await FAMILIES[family].load() };
    turns.push(...new Array<typeof turn>(FAMILIES[family].share).fill(turn));
  }
  return (index: number) => {
    const random = seededRandom(seed * 2 ** 32 + index);
    const { family, targets } = pick(turns, random);
    const target = pick(targets, random);
    const input = mutate(pick(target.seeds, random), pick(target.seeds, random), random, target.words);
    return { family, name: target.name, input, run: () => target.run(input, random) };
  };
}
