import { SequenceFileError } from '../errors.js';
import { DEFAULT_LIMITS } from '../limits.js';

/** `word`, `"text"` or `word(item, …)`, after an optional `label:` or `label=`. */
export interface Term {
  label?: string;
  /** What follows the label. */
  binder?: ':' | '=';
  word: string;
  quoted: boolean;
  items?: Term[];
  /** Where it starts in the expression. */
  at: number;
}

export function syntaxError(expression: string, at: number, reason: string): SequenceFileError {
  const shown = expression.length > 200 ? `${expression.slice(0, 200)}…` : expression;
  return new SequenceFileError('INVALID_OPTION', `in the type ${shown}, at character ${at + 1}: ${reason}`);
}

export function parseTerm(expression: string): Term {
  const token = /\s*(?:([\p{L}\p{N}_$.-]+)|("(?:[^"\\]|\\.)*")|(\S)|$)/uy;
  let current: RegExpExecArray;
  const advance = () => {
    current = token.exec(expression) as RegExpExecArray;
  };
  const position = () => current.index + current[0].length - current[0].trimStart().length;
  const fail = (expected: string) => syntaxError(expression, position(), `expected ${expected}`);
  const accept = (mark: string) => {
    if (current[3] !== mark) return false;
    advance();
    return true;
  };

  function word(): Term {
    const [, bare, quoted] = current;
    const at = position();
    let text = bare;
    try {
      text ??= JSON.parse(quoted);
    } catch {
      throw fail(quoted ? "a string with JSON's escapes" : 'a name');
    }
    advance();
    return { word: text, quoted: bare === undefined, at };
  }

  function term(depth: number): Term {
    if (depth > DEFAULT_LIMITS.maxDepth) throw fail(`at most ${DEFAULT_LIMITS.maxDepth} levels`);
    let result = word();
    const binder = accept(':') ? ':' : accept('=') ? '=' : undefined;
    if (binder) {
      const inner = term(depth + 1);
      // A field's type may have a name of its own.
      result = {
        ...(inner.binder ? { word: '', quoted: false, items: [inner] } : inner),
        at: result.at,
        label: result.word,
        binder,
      };
    } else if (accept('(')) {
      result.items = [];
      do result.items.push(term(depth + 1));
      while (accept(','));
      if (!accept(')')) throw fail('a comma or )');
    }
    return result;
  }

  advance();
  const whole = term(0);
  if (position() < expression.length) throw fail('the end');
  return whole;
}
