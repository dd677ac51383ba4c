import type { Command } from 'commander';
import { addTypeOptions, eachReader, listInputs, type ReadFlags, readerOptions } from '../files.js';
import { examples, limitsOption, PATH_HELP } from '../options.js';
import { print } from '../terminal.js';

export function addCount(program: Command): void {
  addTypeOptions(program.command('count'))
    .addOption(limitsOption())
    .description('print the number of records')
    .argument('<path...>', PATH_HELP)
    .addHelpText('after', examples('count part-00000', "count output/ 'archive/*.seq'"))
    .action(count);
}

async function count(paths: string[], flags: ReadFlags): Promise<void> {
  let records = 0;
  await eachReader(await listInputs(paths), await readerOptions(flags), async (reader) => {
    records += await reader.count();
    return true;
  });
  await print(`${records}\n`);
}
