import { split, tokens } from 'hadoop-seqfile/mapreduce';
import { expect, test } from 'vitest';
import { fault } from '../support/files.js';

// Each result is Java's.
const SPLITS: [text: string, pattern: string, limit: number, pieces: string[]][] = [
  ['a,,b,,', ',', 0, ['a', '', 'b']],
  ['a,,b,,', ',', -1, ['a', '', 'b', '', '']],
  ['a,,b,,', ',', 2, ['a', ',b,,']],
  ['a,b', ',', 1, ['a,b']],
  [',', ',', 0, []],
  ['', ',', 0, ['']],
  ['', '', 0, ['']],
  [',a', ',', 0, ['', 'a']],
  ['a|b', '\\|', 0, ['a', 'b']],
  ['a|b', '|', 0, ['a', '|', 'b']],
  ['a.b', '.', 0, []],
  ['abc', '', -1, ['a', 'b', 'c', '']],
  ['abc', '', 2, ['a', 'bc']],
  ['axxb', 'x*', -1, ['a', '', 'b', '']],
  ['AbCd', '(?=[A-Z])', 0, ['Ab', 'Cd']],
  ['a1b2', '(\\d)', 0, ['a', 'b']],
  [' a\u00a0b\vc\u2003d ', '\\s+', 0, ['', 'a\u00a0b', 'c\u2003d']],
  ['a\u00a0 b', '[^\\S]', 0, ['a\u00a0', 'b']],
  ['a\u00a0b\u2028c', '\\h|\\R', 0, ['a', 'b', 'c']],
  ['a.*b', '\\Q.*\\E', 0, ['a', 'b']],
  ["it's-é!", '\\p{Punct}', 0, ['it', 's', 'é']],
  ['é1ж😀z', '[^\\p{L}]+', 0, ['é', 'ж', 'z']],
  ['a中b', '\\p{IsHan}', 0, ['a', 'b']],
  ['abcde', '[a-e&&[^ace]]', 0, ['a', 'c', 'e']],
  ['a]b-c(d', '[](-]', 0, ['a', 'b', 'c', 'd']],
  ['1X2x3É4', '(?i)x|é', 0, ['1', '2', '3É4']],
  ['a\x01b\x01c\x01d', '\\001|\\x01|\\u0001|\\cA', 3, ['a', 'b', 'c\x01d']],
  ['a,\n', ',$', 0, ['a', '\n']],
  ['a--b-c', '-{2}', 0, ['a', 'b-c']],
  ['a😀b', '😀', 0, ['a', 'b']],
];

test.each(SPLITS)('split(%j, %j, %i)', (text, pattern, limit, pieces) => {
  expect(split(text, pattern, limit)).toEqual(pieces);
});

test('a RegExp keeps its own meaning and state, and gives no captures', () => {
  const pattern = /(\s)x/iy;
  expect(split('a\u00a0Xb x', pattern)).toEqual(['a', 'b']);
  expect(pattern.lastIndex).toBe(0);
});

test('an empty match never cuts a surrogate pair', () => {
  expect(split('a😀b', '')).toEqual(['a', '😀', 'b']);
});

test.each(['(', '[a', '*', '\\', '{', '\\y', 'a++', '(?x)a'])('the pattern %j is refused', (pattern) => {
  expect(() => split('a', pattern)).toThrow(expect.objectContaining(fault('INVALID_OPTION')));
});

test("tokens are StringTokenizer's", () => {
  expect(tokens(' a\t\nb\r\fc\vd\u00a0e)\0 ')).toEqual(['a', 'b', 'c\vd\u00a0e)\0']);
  expect(tokens('')).toEqual([]);
  expect(tokens(',a b;;😁😀c', ';,😀')).toEqual(['a b', '😁', 'c']);
});
