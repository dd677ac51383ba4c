import { ByteReader, guessLayouts, parseType, serialize } from 'hadoop-seqfile';
import { seededRandom } from '../../../dist/writables/random.js';

type Source = (row: number) => unknown;

const WORDS = 'the of river stone Zürich alpha north 東京 market blue seven request error user page'.split(' ');

/** For each type, the kinds of column that it may be. */
function sources(random: () => number, uniform: boolean): Record<string, Source[]> {
  const below = (limit: number) => Math.floor(random() * limit);
  const bytes = (length: number) => Uint8Array.from({ length }, () => below(256));
  const bits = () => new DataView(bytes(8).buffer);
  const word = () => WORDS[below(WORDS.length)];
  const boolean = [() => random() < 0.5];
  if (uniform) {
    const text = [() => String.fromCharCode(...Array.from({ length: below(20) }, () => 32 + below(95)))];
    const [int, long] = [[() => bits().getInt32(0)], [() => bits().getBigInt64(0)]];
    const [byte, short] = [[() => bits().getInt8(0)], [() => bits().getInt16(0)]];
    const [float, double] = [[() => bits().getFloat32(0)], [() => bits().getFloat64(0)]];
    const binary = [() => bytes(below(20))];
    return { boolean, byte, short, int, long, vint: int, vlong: long, float, double, text, jutf: text, bytes: binary };
  }
  const [firstId, limit] = [below(1e6), 10 ** (1 + below(6))];
  const int: Source[] = [
    (row) => firstId + row,
    () => below(limit),
    () => below(2000) - 1000,
    () => Math.floor(limit ** random()),
    () => 1.6e9 + below(3e7),
  ];
  const long = [...int, () => 1.6e12 + below(3e10), () => below(1e12)];
  const double = [random, () => below(1e5) / 100, () => (random() - 0.5) * 360, () => random() * limit];
  const text: Source[] = [
    word,
    () => Array.from({ length: below(8) }, word).join(' '),
    (row) => `user-${1000 + row}`,
    () => `https://example.org/${word()}/${below(1e4)}`,
    () => ['US', 'DE', 'FR', 'JP'][below(4)],
  ];
  const [byte, short] = [
    [() => below(6), () => below(100)],
    [() => below(500), () => 1990 + below(35), () => below(3e4)],
  ];
  const binary = [() => bytes(below(40)), () => bytes(16)];
  return {
    boolean,
    byte,
    short,
    int,
    long,
    vint: int,
    vlong: long,
    float: double,
    double,
    text,
    jutf: text,
    bytes: binary,
  };
}

/** Whether one of the first three guesses cuts 100 rows of a random struct where its fields end. */
export async function isGuessed(seed: number, uniform = false): Promise<boolean> {
  const random = seededRandom(seed);
  const pick = <T>(items: T[]) => items[Math.floor(random() * items.length)];
  const fields = Array.from({ length: 1 + Math.floor(random() * 8) }, () => {
    const [name, kinds] = pick(Object.entries(sources(random, uniform)));
    return { type: parseType(name), source: pick(kinds) };
  });
  const rows = Array.from({ length: 100 }, (_, row) => fields.map(({ type, source }) => serialize(type, source(row))));
  const guesses = await guessLayouts(rows.map((cells) => Buffer.concat(cells)));
  const readsExactly = (name: string, column: number) => {
    const type = parseType(name);
    return rows.every((cells) => {
      const input = new ByteReader(Buffer.concat(cells.slice(column)));
      type.read(input);
      return input.position === cells[column].length;
    });
  };
  return guesses.some((guess) => guess.fields.length === fields.length && guess.fields.every(readsExactly));
}
