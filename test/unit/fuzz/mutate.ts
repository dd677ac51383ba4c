import type { Random } from '../../../dist/writables/random.js';

export const below = (bound: number, random: Random) => Math.floor(random() * bound);
export const pick = <T>(choices: readonly T[], random: Random) => choices[below(choices.length, random)];

/** Lengths, VInts and varints at the edges of their ranges. */
const EDGES = `00 01 7f 80 ff 7fff ffff 00000000 00000001 00010000 00ffffff 3fffffff 7fffffff 80000000 ffffffff
  fffffffe 8c7fffffff 8d7fffff 8fff 87ff 887fffffffffffffff ffffffff07 ffffffffffffffffff01 7fffffffffffffff
  8000000000000000 7ff8000000000000 eda080 f4908080`
  .split(/\s+/)
  .map((hex) => Buffer.from(hex, 'hex'));

/** A copy of `seed` with a few changes, which may bring in `words` or pieces of `donor`. */
export function mutate(seed: Uint8Array, donor: Uint8Array, random: Random, words: readonly Uint8Array[] = EDGES) {
  let bytes = seed;
  for (let left = 1 + below(4, random) * below(2, random); left > 0; left--) {
    const at = below(bytes.length + 1, random);
    const span = 1 + below(2 ** below(8, random), random);
    const [removed, added] = change(bytes.subarray(at, at + span));
    bytes = Buffer.concat([bytes.subarray(0, at), added, bytes.subarray(at + removed)]);
  }
  return new Uint8Array(bytes);

  function change(here: Uint8Array): [removed: number, added: Uint8Array] {
    const word = pick(words, random);
    const from = below(donor.length, random);
    const piece = donor.subarray(from, from + here.length + 1);
    const changes: (() => [number, Uint8Array])[] = [
      () => [1, Uint8Array.of(here[0] ^ (1 << below(8, random)))],
      () => [1, Uint8Array.of(here[0] + below(9, random) - 4)],
      () => [1, Uint8Array.of(below(256, random))],
      () => [1, Uint8Array.of(below(20, random))],
      () => [word.length, word],
      () => [below(2, random), word],
      () => [here.length, new Uint8Array(here.length)],
      () => [here.length, new Uint8Array(0)],
      () => [piece.length, piece],
      () => [0, piece],
      () => [Infinity, random() < 0.5 ? new Uint8Array(0) : donor.subarray(from)],
      // Repeating the start of a container nests it.
      () => [0, Buffer.alloc(here.length * 2 ** below(random() < 0.05 ? 12 : 3, random), here.length ? here : 0)],
    ];
    return pick(changes, random)();
  }
}
