import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';
import { ROOT } from '../support/process.js';
import { runReadmeExamples } from '../support/readme.js';
import { COMMAND } from '../support/seqfile.js';
import { tempDir } from '../support/temp.js';

test("the README's examples run, in order", { timeout: 180_000 }, async () => {
  const cwd = tempDir({ 'package.json': '{ "type": "module" }' });
  const bin = join(cwd, 'node_modules/.bin');
  mkdirSync(bin, { recursive: true });
  symlinkSync(ROOT, join(cwd, 'node_modules/hadoop-seqfile'));
  writeFileSync(join(bin, 'seqfile'), `#!/bin/sh\nexec "${process.execPath}" "${COMMAND}" "$@"\n`, { mode: 0o755 });
  await runReadmeExamples(cwd);
});
