import { type Command, Option } from 'commander';
import { PRINT_FORMATS } from '../../index.js';
import { addExportOptions, type ExportFlags, exportInputs } from '../export-options.js';
import { addReadOptions, listInputs } from '../files.js';
import { examples, PATH_HELP, TYPE_HELP } from '../options.js';
import { print } from '../terminal.js';

export function addCat(program: Command): void {
  const command = program
    .command('cat')
    .description('print records')
    .argument('<path...>', PATH_HELP)
    .addOption(
      new Option('--format <name>', 'text is what `hadoop fs -text` prints').choices(PRINT_FORMATS).default('text'),
    );
  addExportOptions(addReadOptions(command))
    .addHelpText('after', TYPE_HELP)
    .addHelpText(
      'after',
      examples('cat part-00000', 'cat output/ --format jsonl --limit 100', "cat 'logs/2024-*/part-*' --encoding gbk"),
    )
    .action(cat);
}

async function cat(paths: string[], flags: ExportFlags): Promise<void> {
  // On a terminal, the records themselves show the progress.
  await exportInputs(await listInputs(paths), { write: print, commit() {}, abort() {} }, flags, process.stdout.isTTY);
}
