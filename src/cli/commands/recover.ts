import type { Command } from 'commander';
import { type Damage, recoverFile, SequenceFileError } from '../../index.js';
import { addDamageOptions, type DamageFlags, damageOptions, describeDamage, listWholeInputs } from '../damage.js';
import { outputTarget } from '../files.js';
import { examples } from '../options.js';
import { notify } from '../terminal.js';

export function addRecover(program: Command): void {
  addDamageOptions(program.command('recover'))
    .description('copy every intact record of a damaged file to a new one')
    .argument('<path>', 'a file, a MapFile, or - for standard input')
    .requiredOption('-o, --output <path>', 'the file to write, or - for standard output')
    .option('--overwrite', 'replace the output if it exists')
    .addHelpText(
      'after',
      examples(
        'recover events.tmp -o events.seq',
        'recover headless -o saved.seq --key long --value text --codec snappy',
      ),
    )
    .action(recover);
}

async function recover(path: string, flags: DamageFlags & { output: string; overwrite?: boolean }): Promise<void> {
  const inputs = await listWholeInputs([path]);
  if (inputs.length !== 1) {
    throw new SequenceFileError('INVALID_OPTION', `recover takes one file or MapFile, and found ${inputs.length}`, {
      file: path,
    });
  }
  const [{ name, source }] = inputs;
  const target = await outputTarget(flags.output, inputs);
  const input = source();
  const { records, damage } = await recoverFile(input, target, {
    ...(await damageOptions(flags)),
    name: typeof input === 'string' ? undefined : name,
    overwrite: flags.overwrite,
    onDamage: (range: Damage) => notify(`skipped ${describeDamage(name, range)}`),
  });
  notify(`saved ${records} records; damaged ranges: ${damage.length}`);
  if (records === 0 && damage.length > 0) {
    const advice = 'try another --key, --value, --compression or --codec, with --overwrite';
    if (flags.key || flags.value) notify(`no record fits; ${advice}`);
    process.exitCode = 1;
  }
  // Records of other classes are intact, and were not saved.
  if (damage.some(({ error }) => error.code === 'TYPE_MISMATCH')) process.exitCode = 1;
}
