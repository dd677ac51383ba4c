import { type Command, Option } from 'commander';
import { PRINT_FORMATS, type PrintOptions, printRecords } from '../../index.js';
import { addReadOptions, eachReader, listInputs, type ReadFlags, readerOptions } from '../files.js';
import { examples, PATH_HELP, TYPE_HELP, wholeNumber } from '../options.js';
import { print } from '../terminal.js';

export function addCat(program: Command): void {
  addReadOptions(program.command('cat'))
    .description('print records')
    .argument('<path...>', PATH_HELP)
    .addOption(
      new Option('--format <name>', 'text is what `hadoop fs -text` prints').choices(PRINT_FORMATS).default('text'),
    )
    .option('--limit <n>', 'stop after this many records', wholeNumber)
    .option('--longs-as-strings', 'quote 64-bit integers in JSON, for parsers that would round them')
    .addHelpText('after', TYPE_HELP)
    .addHelpText(
      'after',
      examples('cat part-00000', 'cat output/ --format jsonl --limit 100', "cat 'logs/2024-*/part-*' --encoding gbk"),
    )
    .action(cat);
}

async function cat(paths: string[], flags: ReadFlags & PrintOptions): Promise<void> {
  let limit = flags.limit ?? Infinity;
  // On a terminal, the records themselves show the progress.
  const options = { ...(await readerOptions(flags)), quiet: process.stdout.isTTY };
  await eachReader(await listInputs(paths), options, async (reader) => {
    for await (const { bytes, records } of printRecords(reader, { ...flags, limit })) {
      limit -= records;
      await print(bytes);
    }
    return limit > 0;
  });
}
