import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';

const COMMENT = /\/\*\*(?:(?!\*\/).)*\*\//gs;

/** The names in a declaration file's `export { … } from` or `import { … } from` lists, and the file of each. */
function listed(file: URL, keywords: string): [name: string, from: URL][] {
  const lists = readFileSync(file, 'utf8').matchAll(
    new RegExp(`^(?:${keywords}) (?:type )?{([^}]*)} from '(\\..*)\\.js'`, 'gm'),
  );
  return [...lists].flatMap(([, names, path]) =>
    (names.match(/\w+(?=\s*(,|$))/g) ?? []).map((name): [string, URL] => [name, new URL(`${path}.d.ts`, file)]),
  );
}

/** Follows a name to its declaration. */
function declarationOf(name: string, file: URL): { isDocumented: boolean; file: URL } {
  const declaration = new RegExp(
    `(\\*/\\n)?^export (?:declare |abstract )*(?:const|function|class|interface|type) ${name}\\b`,
    'm',
  );
  const found = declaration.exec(readFileSync(file, 'utf8'));
  if (found) return { isDocumented: found[1] !== undefined, file };
  const source = listed(file, 'export|import').find(([other]) => other === name);
  if (!source) throw new Error(`${name} is not declared in ${file}`);
  return declarationOf(...source);
}

describe.each(['index', 'mapreduce/index'])('%s.d.ts', (path) => {
  const entry = new URL(`../../dist/${path}.d.ts`, import.meta.url);
  const exported = listed(entry, 'export').map(([name, from]) => ({ name, ...declarationOf(name, from) }));

  test('lists each export by name', () => {
    expect(readFileSync(entry, 'utf8')).not.toMatch(/^export (?!(type )?{[^}]*} from)/m);
    expect(exported.length).toBeGreaterThan(40);
  });

  test('every export has a doc comment', () => {
    expect(exported.filter(({ isDocumented }) => !isDocumented).map(({ name }) => name)).toEqual([]);
  });

  test('no declaration uses any', () => {
    const usesAny = (file: URL) => /(?<!['"])\bany\b/.test(readFileSync(file, 'utf8').replace(COMMENT, ''));
    expect(exported.filter(({ file }) => usesAny(file)).map(({ name }) => name)).toEqual([]);
  });
});
