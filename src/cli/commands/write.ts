import { type Command, Option } from 'commander';
import {
  closeOrAbort,
  IMPORT_FORMATS,
  type ImportOptions,
  importRecords,
  parseType,
  SequenceFileWriter,
} from '../../index.js';
import { addTypeOptions, listInputs, outputTarget, progressOver, type ReadFlags, registryOf } from '../files.js';
import { addOutputOptions, examples, limitsOption, type OutputFlags, TYPE_HELP, wholeNumber } from '../options.js';
import { endProgress } from '../progress.js';
import { notify } from '../terminal.js';

interface WriteFlags extends OutputFlags, ReadFlags, Omit<ImportOptions, 'format'> {
  key: string;
  value: string;
  append?: boolean;
  from: ImportOptions['format'];
}

const FORMAT_HELP = `
Formats:
  tsv    a key, a tab and a value, as \`cat\` prints them; bytes are in hex
  jsonl  {"key":…,"value":…} a line, as \`cat --format jsonl\` prints them
  csv    rows as \`cat --format csv\` prints them, or any columns that you choose
  raw    what \`cat --format raw\` prints, for any class
  lines  each line is a value, and its number from 0 is the key`;

export function addWrite(program: Command): void {
  const command = program
    .command('write')
    .description('build a SequenceFile from text')
    .argument('[in...]', 'text files, directories or globs (default: standard input)')
    .requiredOption('--key <TYPE>', 'the type of the keys')
    .requiredOption('--value <TYPE>', 'the type of the values')
    .addOption(new Option('--from <format>', 'the format of the input').choices(IMPORT_FORMATS).default('tsv'))
    .option('--encoding <name>', 'the encoding of the input (default: utf-8)')
    .option('--skip-lines <n>', 'lines to pass over at the start of each input, such as a title', wholeNumber)
    .option('--key-columns <list>', 'CSV, jsonl: names, or numbers from 1; one for each field of a struct', columnList)
    .option('--value-columns <list>', 'CSV, jsonl: the same for the value', columnList)
    .option('--header', 'CSV: the first row names the columns')
    .option('--no-header', 'CSV: the first row is a record')
    .option('--delimiter <text>', 'CSV: what separates cells (default: , ; | or a tab, as in the first row)', (text) =>
      text.replace('\\t', '\t'),
    )
    .option('--exact-cells', 'CSV: keep the apostrophe before text that looks like a formula');
  addOutputOptions(addTypeOptions(command))
    .addOption(new Option('--append', 'add to the output if it exists, in its layout and codec').conflicts('overwrite'))
    .addOption(limitsOption())
    .addHelpText('after', `${FORMAT_HELP}\n${TYPE_HELP}`)
    .addHelpText(
      'after',
      examples(
        'write counts.tsv -o counts.seq --key text --value int --codec snappy',
        'write people.csv -o people.seq --from csv --key long --value text --key-columns id --value-columns name',
        'write app.log -o log.seq --key long --value text --from lines',
        'seqfile cat old.seq --format jsonl | seqfile write -o new.seq --key long --value text --from jsonl',
      ),
    )
    .action(write);
}

function columnList(text: string): (string | number)[] {
  return text.split(',').map((column) => (/^\s*\d+\s*$/.test(column) ? Number(column) : column.trim()));
}

async function write(paths: string[], flags: WriteFlags): Promise<void> {
  const registry = await registryOf(flags);
  const types = { key: parseType(flags.key, registry), value: parseType(flags.value, registry) };
  const inputs = await listInputs(paths.length > 0 ? paths : ['-']);
  if (paths.length === 0 && process.stdin.isTTY) notify('reading standard input; end it with Ctrl-D');
  const writer = await SequenceFileWriter.create(await outputTarget(flags.output, inputs), { ...flags, ...types });
  const showProgress = progressOver(inputs);
  let firstKey = 0;
  let finished = 0;
  await closeOrAbort(writer, async () => {
    for (const { source, name, size = 0 } of inputs) {
      const onProgress = (bytes: number) => showProgress(finished + bytes);
      firstKey += await importRecords(source(), writer, { ...flags, format: flags.from, firstKey, name, onProgress });
      finished += size;
    }
  }).finally(endProgress);
}
