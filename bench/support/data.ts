import { closeSync, existsSync, mkdirSync, openSync, renameSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('../../.cache/bench', import.meta.url));
const VOCABULARY = 50_000;
// Each letter about as often as in English.
const LETTERS =
  'eeeeeeeeeeeetttttttttaaaaaaaaooooooooiiiiiiinnnnnnnsssssshhhhhhrrrrrrddddllllcccuuummwwffggyyppbvkjxqz';

/** A path that is removed when the suite ends. */
export function scratch(name: string): string {
  return join(root, 'scratch', name);
}

/** A seeded generator of numbers from 0 up to 1. */
export function seeded(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32;
  };
}

/** Lines of about twelve words and 88 bytes, drawn from a Zipf-like vocabulary. */
export function* sentences(count: number, seed = 1): Generator<string> {
  const random = seeded(seed);
  const below = (bound: number) => Math.floor(random() * bound);
  const words = Array.from({ length: VOCABULARY }, () =>
    Array.from({ length: 3 + below(8) }, () => LETTERS[below(LETTERS.length)]).join(''),
  );
  for (let i = 0; i < count; i++) {
    yield Array.from({ length: 8 + below(9) }, () => words[Math.floor(VOCABULARY ** random()) - 1]).join(' ');
  }
}

/** A text file of these lines, which is kept between runs. */
export function textFile(name: string, lines: Iterable<string>): string {
  const path = join(root, name);
  if (existsSync(path)) return path;
  mkdirSync(root, { recursive: true });
  const file = openSync(`${path}.draft`, 'w');
  let text = '';
  for (const line of lines) {
    text += `${line}\n`;
    if (text.length < 2 ** 20) continue;
    writeSync(file, text);
    text = '';
  }
  writeSync(file, text);
  closeSync(file);
  renameSync(`${path}.draft`, path);
  return path;
}

export function sentenceFile(count: number): string {
  return textFile(`sentences-${count}.txt`, sentences(count));
}
