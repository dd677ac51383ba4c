import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { outputOf, ROOT, run } from '../../support/process.js';
import { tempDir } from '../../support/temp.js';

const SYNC_OFFSET = 70;
const reference = (name: string) => readFileSync(join(ROOT, 'test-data/reference-jobs/forduxie', name));

test('examples/forduxie.ts prints and writes what the Java job does, and can run again', async () => {
  const cwd = tempDir();
  const example = () =>
    outputOf(run(join(ROOT, 'node_modules/.bin/tsx'), [join(ROOT, 'examples/forduxie.ts')], { cwd }));
  expect(await example()).toBe(reference('expected.txt').toString());
  expect(await example()).toBe(reference('expected.txt').toString());
  const withoutMarker = (file: Buffer) => file.fill(0, SYNC_OFFSET, SYNC_OFFSET + 16);
  expect(withoutMarker(readFileSync(join(cwd, 'output/sf1')))).toEqual(withoutMarker(reference('sf1')));
});
