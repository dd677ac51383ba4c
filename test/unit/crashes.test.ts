import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { decodeSequenceFile } from 'hadoop-seqfile';
import { expect, test } from 'vitest';
import { ROOT, run, start } from '../support/process.js';
import { COMMAND, expectFailure } from '../support/seqfile.js';
import { tempDir } from '../support/temp.js';
import { appendRows } from './support/append.js';
import { encodeRows, LAYOUTS, noise, type Row, rows, TYPES } from './support/files.js';

const WRITER = join(ROOT, 'test/unit/support/doomed-writer.mjs');
const isWrong = ({ key, value }: Row, index: number) => key !== index || value !== `row ${index} `.repeat(20);

async function killAndCheck(folder: string, compression: string, delay: number): Promise<number> {
  const { child, outcome } = start(process.execPath, [WRITER, folder, compression]);
  await Promise.race([once(child.stdout, 'data'), outcome]);
  await setTimeout(delay);
  child.kill('SIGKILL');
  const { stdout, stderr } = await outcome;
  expect(stderr).toBe('');
  const saved = await decodeSequenceFile(join(folder, 'live'), { ...TYPES, onDamage() {} });
  expect(saved.length).toBeGreaterThanOrEqual(Number(stdout.trim().split('\n').at(-1)));
  expect(saved.findIndex(isWrong)).toBe(-1);
  const ordinary = readdirSync(folder).filter((name) => name.startsWith('ordinary'));
  for (const name of ordinary) {
    const records = await decodeSequenceFile(join(folder, name), TYPES);
    expect([records.length, records.findIndex(isWrong)]).toEqual([100, -1]);
  }
  // The dead writer's lock keeps nobody out, though a cut tail may.
  await appendRows(join(folder, 'live'), []).catch((error) => expect(error.isDamage).toBe(true));
  return ordinary.length;
}

test('a writer killed at 200 moments leaves whole ordinary files and every flushed record', async () => {
  const [root, delays] = [tempDir(), noise(200, 5)];
  let next = 0;
  let completed = 0;
  const work = async () => {
    while (next < delays.length) {
      const turn = next++;
      const count = await killAndCheck(join(root, String(turn)), LAYOUTS[turn % 3], delays[turn] % 32);
      completed += count;
    }
  };
  // Every child must have ended before a failure removes their folder.
  const results = await Promise.allSettled([work(), work(), work()]);
  for (const result of results) if (result.status === 'rejected') throw result.reason;
  expect(completed).toBeGreaterThan(0);
}, 240_000);

test.skipIf(process.platform === 'win32').each(['--append', '--overwrite'])(
  'a write with %s that runs out of room destroys nothing',
  async (flag) => {
    const bytes = await encodeRows(rows(10));
    const cwd = tempDir({ 'log.seq': bytes });
    const write = [process.execPath, COMMAND, 'write', '-o', 'log.seq', flag, '--key', 'int', '--value', 'text'];
    const stdin = '1\tmore\n'.repeat(200_000);
    expectFailure(
      await run('sh', ['-c', 'ulimit -f 1500; exec "$@"', 'sh', ...write], { cwd, stdin }),
      1,
      /largest size/,
    );
    expect(readFileSync(join(cwd, 'log.seq')).equals(bytes)).toBe(true);
    expect(readdirSync(cwd)).toEqual(['log.seq']);
  },
);
