import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, run } from '../support/process.js';
import { COMMAND } from '../support/seqfile.js';
import { tempDir } from '../support/temp.js';

test("the README's examples run, in order", { timeout: 180_000 }, async () => {
  const cwd = tempDir({ 'package.json': '{ "type": "module" }' });
  const bin = join(cwd, 'node_modules/.bin');
  mkdirSync(bin, { recursive: true });
  symlinkSync(ROOT, join(cwd, 'node_modules/hadoop-seqfile'));
  writeFileSync(join(bin, 'seqfile'), `#!/bin/sh\nexec "${process.execPath}" "${COMMAND}" "$@"\n`, { mode: 0o755 });
  const env = { PATH: [bin, join(ROOT, 'node_modules/.bin'), process.env.PATH].join(delimiter) };
  const check = async (command: string, example: string) => {
    const { status, stderr } = await run('bash', ['-o', 'pipefail', '-c', command], { cwd, env });
    expect(status, `${example}\n${stderr}`).toBe(0);
  };

  const ran = { scripts: 0, commands: 0 };
  const readme = readFileSync(join(ROOT, 'README.md'), 'utf8');
  for (const [, language, code] of readme.matchAll(/^```(ts|sh)\n(.*?)^```$/gms)) {
    if (language === 'ts') {
      ran.scripts++;
      const script = /^\/\/ (\S+\.ts)\n/.exec(code)?.[1] ?? `example-${ran.scripts}.ts`;
      writeFileSync(join(cwd, script), code);
      await check(`tsx ${script}`, code);
      continue;
    }
    for (const line of code.replaceAll('\\\n', '').split('\n')) {
      if (!/^(seqfile|printf) /.test(line)) continue;
      ran.commands++;
      await check(line, line);
    }
  }
  expect(ran.scripts).toBeGreaterThan(0);
  expect(ran.commands).toBeGreaterThan(0);
});
