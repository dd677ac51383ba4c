import { SequenceFileError } from '../../errors.js';

export type HiveType =
  | { kind: 'scalar'; name: string }
  | { kind: 'array'; element: HiveType }
  | { kind: 'map'; key: HiveType; value: HiveType }
  | { kind: 'struct'; fields: Map<string, HiveType> };

const MAX_TOKENS = 100_000;
const MAX_NESTING = 32;

/** Parses Hive's column list, such as `id bigint, tags array<string>`, as a struct. */
export function parseColumns(columns: string, isScalar: (name: string) => boolean): HiveType {
  const tokens = String(columns).match(/`[^`]+`|[\p{L}\d_]+|\S/gu) ?? [];
  let at = 0;
  const fail = (expected: string): never => {
    const found = at < tokens.length ? JSON.stringify(tokens[at]) : 'the end';
    const reason = `in the Hive columns, expected ${expected} at ${found}; write them as "id bigint, tags array<string>"`;
    throw new SequenceFileError('INVALID_OPTION', reason);
  };
  const accept = (token: string) => tokens[at]?.toLowerCase() === token && ++at > 0;
  const expect = (token: string) => accept(token) || fail(`"${token}"`);

  function struct(depth: number): HiveType {
    const fields = new Map<string, HiveType>();
    do {
      const name = tokens[at]?.replace(/^`(.+)`$/, '$1');
      if (!/^`.|^[\p{L}\d_]/u.test(tokens[at] ?? '') || fields.has(name)) fail('a new column name');
      at++;
      accept(':');
      fields.set(name, type(depth + 1));
    } while (accept(','));
    return { kind: 'struct', fields };
  }

  function type(depth: number): HiveType {
    if (depth > MAX_NESTING || at > MAX_TOKENS) fail('a simpler type');
    const name = tokens[at]?.toLowerCase() ?? '';
    if (!isScalar(name) && !['array', 'map', 'struct'].includes(name)) fail('a type');
    at++;
    if (isScalar(name)) {
      if (name === 'double') accept('precision');
      if (accept('(')) {
        do /^\d+$/.test(tokens[at] ?? '') ? at++ : fail('a size');
        while (accept(','));
        expect(')');
      }
      return { kind: 'scalar', name };
    }
    expect('<');
    let result = name === 'struct' ? struct(depth) : type(depth + 1);
    if (name === 'array') result = { kind: 'array', element: result };
    if (name === 'map' && expect(',')) result = { kind: 'map', key: result, value: type(depth + 1) };
    expect('>');
    return result;
  }

  const row = struct(0);
  return at < tokens.length ? fail('","') : row;
}
