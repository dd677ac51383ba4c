import type { Command } from 'commander';
import { type GenerateOptions, generateFile, parseType } from '../../index.js';
import { addTypeOptions, outputTarget, type ReadFlags, registryOf } from '../files.js';
import { addOutputOptions, byteSize, examples, type OutputFlags, TYPE_HELP, wholeNumber } from '../options.js';

type GenerateFlags = OutputFlags & ReadFlags & Pick<GenerateOptions, 'records' | 'seed' | 'size'>;

const DETAILS = `
The same options give the same file. Without --key, --value and --seed the records are 0 and 0=_=, 1 and 1=_=, and so on.`;

export function addGenerate(program: Command): void {
  const command = program
    .command('generate')
    .description('make a reproducible file of made-up records')
    .option('--records <n>', 'the number of records (default: 10)', wholeNumber)
    .option('--size <bytes>', 'stop at this size before compression, such as 500M', byteSize)
    .option('--seed <n>', 'chooses the values and the sync marker (default: 0)', wholeNumber)
    .option('--key <TYPE>', 'the type of the keys (default: long)')
    .option('--value <TYPE>', 'the type of the values (default: text)');
  addTypeOptions(addOutputOptions(command))
    .addHelpText('after', `${DETAILS}\n${TYPE_HELP}`)
    .addHelpText(
      'after',
      examples('generate -o sf1', 'generate -o big.seq --size 1G --key text --value bytes --codec snappy --seed 7'),
    )
    .action(generate);
}

async function generate(flags: GenerateFlags): Promise<void> {
  const registry = await registryOf(flags);
  const [key, value] = [flags.key, flags.value].map((type) => (type === undefined ? type : parseType(type, registry)));
  await generateFile(await outputTarget(flags.output, []), { ...flags, key, value });
}
