import { expect, test } from 'vitest';
import { type Family, loadCases } from './cases.js';

const SEED = 1;
const INPUTS: Record<Family, number> = {
  container: 1000,
  recovery: 500,
  codecs: 1000,
  writables: 10_000,
  expressions: 2000,
  guess: 20,
};

test.each(Object.entries(INPUTS))('mutated inputs end in a result or in our own error: %s', async (family, inputs) => {
  const caseOf = await loadCases(SEED, family as Family);
  let accepted = 0;
  for (let index = 0; index < inputs; index++) {
    const { name, run } = caseOf(index);
    try {
      if (await run()) accepted++;
    } catch (cause) {
      const again = `npm run fuzz -- --only ${family} --seed ${SEED} --inputs ${index + 1}`;
      throw new Error(`${name} failed; to save the input, run: ${again}`, { cause });
    }
  }
  // Inputs that are all refused, or all accepted, reach little of a parser.
  expect(accepted).toBeGreaterThan(0);
  expect(accepted).toBeLessThan(inputs);
});
