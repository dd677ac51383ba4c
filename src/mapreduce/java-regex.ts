// Java's regular expressions in JavaScript's syntax. What has no equal here is refused.

import { messageOf, SequenceFileError } from '../errors.js';

const SPACE = '\\t-\\r ';
const VERTICAL = '\\n-\\r\\x85\\u2028\\u2029';
const LINE_END = '\\n\\r\\x85\\u2028\\u2029';
const END = `(?=(?:\\r\\n|(?<!\\r)\\n|[\\r\\x85\\u2028\\u2029])?$)`;

const CLASSES: Record<string, string> = {
  d: '0-9',
  w: '0-9A-Za-z_',
  s: SPACE,
  h: '\\t \\xa0\\u1680\\u180e\\u2000-\\u200a\\u202f\\u205f\\u3000',
  v: VERTICAL,
};

const POSIX_CLASSES = new Map([
  ['Lower', 'a-z'],
  ['Upper', 'A-Z'],
  ['Alpha', 'A-Za-z'],
  ['Digit', '0-9'],
  ['Alnum', '0-9A-Za-z'],
  ['Punct', '\\x21-\\x2f\\x3a-\\x40\\x5b-\\x60\\x7b-\\x7e'],
  ['Graph', '\\x21-\\x7e'],
  ['Print', '\\x20-\\x7e'],
  ['Blank', '\\t '],
  ['Cntrl', '\\x00-\\x1f\\x7f'],
  ['XDigit', '0-9A-Fa-f'],
  ['Space', SPACE],
]);

const CONTROLS: Record<string, number> = { a: 7, t: 9, n: 10, f: 12, r: 13, e: 27 };

const OUTSIDE_CLASSES: Record<string, string> = {
  $: END,
  '\\Z': END,
  '\\A': '^',
  '\\z': '$',
  '\\R': `(?:\\r\\n|[${VERTICAL}])`,
};

const TOKEN =
  /\\(?:[pPx]\{[^}]*\}|[pP].|x[\da-fA-F]{2}|u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|u[\da-fA-F]{4}|0[0-3]?[0-7]{1,2}|c.|.)|./suy;
const OPERATOR = /\(\?(?:[:=!]|<[=!]|<\w+>)|\{\d+(?:,\d*)?\}|[()|*+?^{]|\\[bB1-9]|\\k<\w+>/y;

/** A global RegExp that matches what `pattern` matches in Java. */
export function javaRegExp(pattern: string): RegExp {
  try {
    const [prefix = '', flags = ''] = /^\(\?([is]+)\)/.exec(pattern) ?? [];
    const unquoted = pattern
      .slice(prefix.length)
      .replace(/\\Q(.*?)(?:\\E|$)|\\./gs, (whole, quoted?: string) =>
        quoted === undefined ? whole : quoted.replace(/./gsu, (character) => `\\x{${hex(codeOf(character))}}`),
      );
    return new RegExp(new Translator(unquoted, flags).translate(), 'gv');
  } catch (cause) {
    const detail = messageOf(cause).split(': ').at(-1);
    const reason = `${JSON.stringify(pattern)} is not a Java pattern that can be used here (${detail}); escape it, or pass a RegExp`;
    throw new SequenceFileError('INVALID_OPTION', reason, { cause });
  }
}

class Translator {
  private at = 0;

  constructor(
    private readonly pattern: string,
    private readonly flags: string,
  ) {}

  translate(): string {
    let source = '';
    while (this.at < this.pattern.length) source += this.take(OPERATOR) ?? this.atom(this.token());
    return source;
  }

  private atom(token: string): string {
    if (token === '.') return this.flags.includes('s') ? '[\\s\\S]' : `[^${LINE_END}]`;
    return OUTSIDE_CLASSES[token] ?? this.set(token) ?? `[${this.range(token, token)}]`;
  }

  /** The class that a token stands for or begins, if any. */
  private set(token: string): string | undefined {
    if (token === '[') return this.bracketed();
    if (token[0] !== '\\') return undefined;
    const letter = token[1].toLowerCase();
    const members = letter === 'p' ? property(token.slice(2).replace(/[{}]/g, '')) : CLASSES[letter];
    return members && `[${token[1] === letter ? '' : '^'}${members}]`;
  }

  private bracketed(): string {
    const negation = this.take(/\^/y) ?? '';
    let members = '';
    // A bracket that comes first is a member.
    do {
      if (this.take(/&&/y)) {
        members += ']&&[';
      } else {
        const token = this.token();
        members += this.set(token) ?? this.range(token, this.take(/-(?![[\]])/y) ? this.token() : token);
      }
    } while (!this.take(/\]/y));
    return `[${negation}[${members}]]`;
  }

  private range(first: string, last: string): string {
    const [low, high] = [codeOf(first), codeOf(last)];
    const span = (from: number, to: number) => `\\u{${hex(from)}}-\\u{${hex(to)}}`;
    let members = span(low, high);
    // Java ignores the case of ASCII letters alone.
    for (const a of this.flags.includes('i') ? [0x41, 0x61] : []) {
      const [from, to] = [Math.max(low, a), Math.min(high, a + 25)];
      if (from <= to) members += span(from ^ 0x20, to ^ 0x20);
    }
    return members;
  }

  private token(): string {
    const token = this.take(TOKEN);
    if (token === undefined || token === '\\') throw new Error('it ends too soon');
    return token;
  }

  private take(expected: RegExp): string | undefined {
    expected.lastIndex = this.at;
    const text = expected.exec(this.pattern)?.[0];
    this.at += text?.length ?? 0;
    return text;
  }
}

function property(name: string): string {
  const bare = name.replace(/^Is/, '');
  const isScript = bare !== name && !/^(..?|Alphabetic|Letter|Lowercase|Uppercase|Punctuation|White_Space)$/.test(bare);
  return POSIX_CLASSES.get(name) ?? `\\p{${isScript ? 'Script=' : ''}${bare}}`;
}

/** The code point of a literal or an escape. */
function codeOf(token: string): number {
  const first = (text: string) => text.codePointAt(0) as number;
  if (token[0] !== '\\' || token.length === 1) return first(token);
  const [, kind] = token;
  const rest = token.slice(2);
  if (!/[a-z\d]/i.test(kind)) return first(token.slice(1));
  if (kind in CONTROLS) return CONTROLS[kind];
  if (rest && kind === 'c') return first(rest) ^ 0x40;
  if (rest && kind === '0') return Number.parseInt(rest, 8);
  if (rest && kind === 'x') return Number(`0x${rest.replace(/[{}]/g, '')}`);
  if (rest && kind === 'u') return first(JSON.parse(`"${token}"`));
  throw new Error(`${token} is not supported`);
}

function hex(code: number): string {
  return code.toString(16);
}
