import { cpSync, existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { outputOf, ROOT, run } from '../../support/process.js';

/** Makes a repository of the work tree's files, so that building it leaves our own dist/ alone. */
export async function snapshot(cwd: string): Promise<void> {
  mkdirSync(cwd);
  const list = ['ls-files', '-z', '--cached', '--others', '--exclude-standard'];
  for (const name of (await outputOf(run('git', list, { cwd: ROOT }))).split('\0')) {
    if (name && existsSync(join(ROOT, name))) cpSync(join(ROOT, name), join(cwd, name));
  }
  const author = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
  for (const args of [['init'], ['add', '.'], [...author, 'commit', '-m', 'Snapshot']]) {
    await outputOf(run('git', args, { cwd }));
  }
}

/** Builds and packs a snapshot, and returns the tarball's path. */
export async function pack(cwd: string): Promise<string> {
  symlinkSync(join(ROOT, 'node_modules'), join(cwd, 'node_modules'), 'junction');
  const output = await outputOf(run('npm', ['pack', '--silent'], { cwd }));
  return join(cwd, output.trim().split('\n').at(-1) as string);
}
