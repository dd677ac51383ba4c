import type { Command } from 'commander';
import { eachReader, listInputs, type ReadFlags, readerOptions } from '../files.js';
import { examples, limitsOption, PATH_HELP } from '../options.js';
import { print } from '../terminal.js';

export function addCount(program: Command): void {
  program
    .command('count')
    .description('print the number of records')
    .argument('<path...>', PATH_HELP)
    .addOption(limitsOption())
    .addHelpText('after', examples('count part-00000', "count output/ 'archive/*.seq'"))
    .action(count);
}

async function count(paths: string[], flags: ReadFlags): Promise<void> {
  let records = 0;
  await eachReader(await listInputs(paths), readerOptions(flags), async (reader) => {
    records += await reader.count();
    return true;
  });
  await print(`${records}\n`);
}
