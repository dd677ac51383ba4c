import { javaRegExp } from './java-regex.js';

const MAX_CACHED_PATTERNS = 256;
const LITERAL = /^(?:[^.$|()[{^?*+\\\ud800-\udfff]|\\[^a-zA-Z\d\ud800-\udfff])$/;

/** The words of Java's StringTokenizer. Each character of `delimiters` is one: by default space, TAB, LF, CR and FF. */
export function tokens(text: string, delimiters?: string): string[] {
  if (delimiters !== undefined) return tokensBetween(text, delimiters);
  // The engine searches for one character faster than a loop can test for five.
  const hasControls = text.includes('\t') || text.includes('\n') || text.includes('\r') || text.includes('\f');
  const spaced = hasControls ? text.replace(/[\t\n\r\f]/g, ' ') : text;
  const words: string[] = [];
  let start = 0;
  for (let at = spaced.indexOf(' '); at >= 0; at = spaced.indexOf(' ', start)) {
    if (at > start) words.push(spaced.slice(start, at));
    start = at + 1;
  }
  if (spaced.length > start) words.push(spaced.slice(start));
  return words;
}

function tokensBetween(text: string, delimiters: string): string[] {
  const words: string[] = [];
  let start = 0;
  let at = 0;
  for (const character of text) {
    if (delimiters.includes(character)) {
      if (at > start) words.push(text.slice(start, at));
      start = at + character.length;
    }
    at += character.length;
  }
  if (at > start) words.push(text.slice(start));
  return words;
}

/**
 * Java's `String.split`. A string is a Java regular expression. A positive `limit` leaves the rest in the last piece,
 * 0 drops empty pieces at the end, and a negative one keeps them.
 */
export function split(text: string, pattern: string | RegExp, limit = 0): string[] {
  const separator = typeof pattern === 'string' ? compileString(pattern) : compileRegExp(pattern);
  const cuts = limit > 0 ? limit - 1 : text.length + 1;
  const pieces = typeof separator === 'string' ? cutAt(text, separator, cuts) : cutAtMatches(text, separator, cuts);
  if (limit === 0 && text !== '') while (pieces.length > 0 && pieces[pieces.length - 1] === '') pieces.pop();
  return pieces;
}

function cutAt(text: string, character: string, cuts: number): string[] {
  const pieces: string[] = [];
  let start = 0;
  for (let at = text.indexOf(character); at >= 0 && pieces.length < cuts; at = text.indexOf(character, start)) {
    pieces.push(text.slice(start, at));
    start = at + 1;
  }
  pieces.push(text.slice(start));
  return pieces;
}

function cutAtMatches(text: string, pattern: RegExp, cuts: number): string[] {
  const pieces: string[] = [];
  let start = 0;
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match && pieces.length < cuts; match = pattern.exec(text)) {
    const end = pattern.lastIndex;
    if (end === match.index) pattern.lastIndex += (text.codePointAt(end) ?? 0) > 0xffff ? 2 : 1;
    // An empty match at the very start cuts nothing.
    if (end === 0) continue;
    pieces.push(text.slice(start, match.index));
    start = end;
  }
  pieces.push(text.slice(start));
  return pieces;
}

function cached<T>(compile: (key: string) => T): (key: string) => T {
  const cache = new Map<string, T>();
  return (key) => {
    let compiled = cache.get(key);
    if (compiled === undefined) {
      if (cache.size === MAX_CACHED_PATTERNS) cache.clear();
      compiled = compile(key);
      cache.set(key, compiled);
    }
    return compiled;
  };
}

const compileString = cached((pattern) => (LITERAL.test(pattern) ? pattern.slice(-1) : javaRegExp(pattern)));
const withFlags = cached((flags) => cached((source) => new RegExp(source, `${flags.replace(/[gy]/g, '')}g`)));

/** A copy, so that the caller's `lastIndex` is left alone. */
function compileRegExp({ source, flags }: RegExp): RegExp {
  return withFlags(flags)(source);
}
