import { type AnyWritable, hive, parseType, Text } from '../../../../dist/index.js';
import { randomBytes } from '../../../../dist/writables/random.js';
import { accepts, type Target } from '../target.js';
import { EXPRESSIONS, exercise, HIVE_COLUMNS } from './writables.js';

const WORDS =
  `( ) , : = < > " ' \` \\ . 0 -1 99999999999 1e9 __proto__ constructor toString struct( array( optional( fixed(
  hive( encoded( generic( null rest text map< array< struct< decimal( é 🐘`.split(/\s+/);

function textTarget(name: string, seeds: string[], parse: (text: string) => AnyWritable): Target {
  return {
    name,
    seeds: seeds.map((seed) => Buffer.from(seed)),
    words: WORDS.map((word) => Buffer.from(word)),
    run: (input, random) =>
      accepts(() => {
        const type = parse(Buffer.from(input).toString());
        // Small bytes make lengths that fit.
        exercise(
          type,
          randomBytes(24, random).map((byte) => (byte < 160 ? 0 : byte & 7)),
        );
      }),
  };
}

export async function expressionTargets(): Promise<Target[]> {
  const expressions = [
    ...EXPRESSIONS,
    'hive(text,"a int, b array<string>",fieldDelimiter="\\t")',
    'encoded(bytes,gbk)',
  ];
  return [
    textTarget('type expression', expressions, parseType),
    textTarget('Hive columns', [HIVE_COLUMNS, 'a int', 'a map<int,struct<b:char(2)>>'], (text) => hive(Text, text)),
  ];
}
