import { HIVE_SCALARS } from '../payloads/hive-scalars.js';
import { succeeds } from './samples.js';

const MAX_COLUMNS = 2000;
const LAST_DELIMITER = 8;

// Narrower than what Hive parses: 007 is a code, and a double would round a longer number.
const PATTERNS = Object.entries({
  bigint: /^(0|-?[1-9]\d*)$/,
  double: /^(-?(0|[1-9]\d{0,14})(\.\d{1,20})?(E-?\d+)?|NaN|-?Infinity)$/,
  boolean: /^(true|false)$/,
  date: /^\d/,
  timestamp: /^\d/,
});

/** Columns that read all of these rows, which have Hive's default delimiters. */
export function hiveColumns(rows: readonly string[]): string | undefined {
  const cells = rows.map((row) => row.split('\x01', MAX_COLUMNS + 1));
  const width = Math.max(...cells.map(({ length }) => length));
  if (width > MAX_COLUMNS) return undefined;
  const column = (index: number) => cells.flatMap((row) => row[index] ?? []);
  return Array.from({ length: width }, (_, i) => `c${i + 1} ${typeOf(column(i), 2)}`).join(', ');
}

function typeOf(cells: readonly string[], level: number): string {
  const values = cells.filter((cell) => cell !== '\\N');
  const delimiter = (depth: number) => String.fromCharCode(depth);
  const holds = (depth: number) => values.some((value) => value.includes(delimiter(depth)));
  let deepest = LAST_DELIMITER;
  while (deepest >= level && !holds(deepest)) deepest--;
  if (deepest < level) return scalarOf(values);
  const items = values.flatMap((value) => (value === '' ? [] : value.split(delimiter(level))));
  const pairs = items.map((item) => item.split(delimiter(level + 1), 3));
  if (deepest === level || pairs.some(({ length }) => length !== 2)) return `array<${typeOf(items, level + 1)}>`;
  const part = (index: number) =>
    typeOf(
      pairs.map((pair) => pair[index]),
      level + 2,
    );
  return `map<${part(0)},${part(1)}>`;
}

function scalarOf(values: readonly string[]): string {
  const fits = ([name, pattern]: [string, RegExp]) =>
    values.every((value) => pattern.test(value) && succeeds(() => HIVE_SCALARS.get(name)?.parse(value)));
  return (values.length > 0 && PATTERNS.find(fits)?.[0]) || 'string';
}
