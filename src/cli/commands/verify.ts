import type { Command } from 'commander';
import { verifyFile } from '../../index.js';
import { addDamageOptions, type DamageFlags, damageOptions, describeDamage, listWholeInputs } from '../damage.js';
import { examples, PATH_HELP } from '../options.js';
import { print, printable } from '../terminal.js';

export function addVerify(program: Command): void {
  addDamageOptions(program.command('verify'))
    .description('check files, and name each damaged range')
    .argument('<path...>', PATH_HELP)
    .option('--json', 'print one line of JSON for each file')
    .addHelpText('after', examples('verify archive/', 'verify part-00000 --json'))
    .action(verify);
}

async function verify(paths: string[], flags: DamageFlags & { json?: boolean }): Promise<void> {
  const options = await damageOptions(flags);
  for (const { name, source } of await listWholeInputs(paths)) {
    const input = source();
    const { records, damage } = await verifyFile(input, typeof input === 'string' ? options : { ...options, name });
    const ok = damage.length === 0;
    if (!ok) process.exitCode = 1;
    if (flags.json) {
      const ranges = damage.map(({ start, end, error: { file, code, reason } }) => ({
        file,
        start,
        end,
        code,
        reason,
      }));
      await print(`${JSON.stringify({ file: name, ok, records, damage: ranges })}\n`);
    } else {
      const summary = ok ? `${name}: ok, ${records} records` : `${name}: damaged, ${records} intact records`;
      for (const line of [...damage.map((range) => describeDamage(name, range)), summary])
        await print(`${printable(line)}\n`);
    }
  }
}
