import { readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect } from 'vitest';
import { ROOT, run } from './process.js';

/** Runs the README's examples, in order, in a project that has this package and its command in node_modules. */
export async function runReadmeExamples(cwd: string): Promise<void> {
  const env = {
    PATH: [join(cwd, 'node_modules/.bin'), join(ROOT, 'node_modules/.bin'), process.env.PATH].join(delimiter),
  };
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
}
