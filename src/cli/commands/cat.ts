import { type Command, Option } from 'commander';
import { followFile, PRINT_FORMATS, SequenceFileError } from '../../index.js';
import { addExportOptions, type ExportFlags, exportInputs } from '../export-options.js';
import { addReadOptions, type InputFile, listInputs } from '../files.js';
import { examples, PATH_HELP, TYPE_HELP } from '../options.js';
import { print } from '../terminal.js';

export function addCat(program: Command): void {
  const command = program
    .command('cat')
    .description('print records')
    .argument('<path...>', PATH_HELP)
    .addOption(
      new Option('--format <name>', 'text is what `hadoop fs -text` prints').choices(PRINT_FORMATS).default('text'),
    )
    .option('-f, --follow', 'keep printing as one file grows, until Ctrl-C or --limit');
  addExportOptions(addReadOptions(command))
    .addHelpText('after', TYPE_HELP)
    .addHelpText(
      'after',
      examples('cat part-00000', 'cat output/ --format jsonl --limit 100', "cat 'logs/2024-*/part-*' --encoding gbk"),
    )
    .action(cat);
}

async function cat(paths: string[], flags: ExportFlags & { follow?: boolean }): Promise<void> {
  const inputs = await listInputs(paths);
  // On a terminal, the records themselves show the progress.
  const quiet = flags.follow || process.stdout.isTTY;
  await exportInputs(flags.follow ? followed(inputs) : inputs, { write: print, commit() {}, abort() {} }, flags, quiet);
}

function followed(inputs: InputFile[]): InputFile[] {
  if (inputs.length !== 1) throw new SequenceFileError('INVALID_OPTION', '--follow takes exactly one file');
  const [{ name, size, source }] = inputs;
  // A pipe waits for more by itself.
  return size === undefined ? inputs : [{ name, size: undefined, source: () => followFile(String(source())) }];
}
