import { type Command, Option } from 'commander';
import { EXPORT_FORMATS, mergeFiles, SequenceFileError, type Target } from '../../index.js';
import { addExportOptions, type ExportFlags, exportInputs } from '../export-options.js';
import { addReadOptions, type InputFile, listInputs, outputTarget, progressOver, readerOptions } from '../files.js';
import {
  addOutputOptions,
  byteSize,
  examples,
  type OutputFlags,
  PATH_HELP,
  TYPE_HELP,
  wholeNumber,
} from '../options.js';
import { endProgress } from '../progress.js';
import { notify } from '../terminal.js';

const FORMATS = ['seq', ...EXPORT_FORMATS] as const;
type Format = (typeof FORMATS)[number];

type ConvertFlags = Omit<ExportFlags, 'format'> & OutputFlags & { format?: Format; rollSize?: number };

const EXTENSIONS = new Map<string, Format>([
  ['parquet', 'parquet'],
  ['jsonl', 'jsonl'],
  ['ndjson', 'jsonl'],
  ['csv', 'csv'],
]);

/** The options that only some formats have. */
const OPTIONS_OF: [formats: readonly Format[], names: string][] = [
  [['seq'], 'compression codec level block-size sync-interval metadata sync backend roll-size'],
  [EXPORT_FORMATS, 'key value encoding limit longs-as-strings source-path partitions'],
  [['csv'], 'no-header exact-cells'],
  [['parquet'], 'row-group-size decimal-scale decimals-as-strings timestamp-unit'],
];

export function addConvert(program: Command): void {
  const command = program
    .command('convert')
    .description('export to Parquet, JSON Lines or CSV, or merge and recompress')
    .argument('<path...>', PATH_HELP)
    .addOption(new Option('--format <name>', "default: by the output's extension, or else seq").choices(FORMATS));
  addOutputOptions(command, "default: the first input's").option(
    '--roll-size <size>',
    'write a directory of parts of about this size',
    byteSize,
  );
  addExportOptions(addReadOptions(command))
    .option('--row-group-size <rows>', 'Parquet: the most rows in a row group (default: 65536)', wholeNumber)
    .option(
      '--decimal-scale <n>',
      "Parquet: how many of a decimal's 38 digits follow the point (default: 18)",
      wholeNumber,
    )
    .option('--decimals-as-strings', 'Parquet: store decimals of any size, as text')
    .addOption(new Option('--timestamp-unit <unit>', 'Parquet: default nanos').choices(['nanos', 'micros']))
    .addHelpText('after', TYPE_HELP)
    .addHelpText(
      'after',
      examples(
        'convert warehouse/events -o events.parquet --partitions',
        'convert output/ -o merged.seq --codec zstd',
        'convert small-files/ -o parts --roll-size 128M',
      ),
    )
    .action(convert);
}

async function convert(paths: string[], flags: ConvertFlags, command: Command): Promise<void> {
  const format = flags.format ?? formatOf(flags.output);
  for (const option of command.options) {
    if (command.getOptionValueSource(option.attributeName()) !== 'cli') continue;
    if (OPTIONS_OF.some(([formats, names]) => !formats.includes(format) && names.split(' ').includes(option.name()))) {
      throw new SequenceFileError('INVALID_OPTION', `${option.long} does not apply to the format ${format}`);
    }
  }
  const inputs = await listInputs(paths);
  const target = await outputTarget(flags.output, inputs);
  if (format === 'seq') await merge(inputs, target, flags);
  else await exportInputs(inputs, target, { ...flags, format });
}

function formatOf(output: string): Format {
  // A SequenceFile under such a name would be a surprise.
  if (/\.(json|tsv|txt|xlsx?|avro|orc|(csv|jsonl|ndjson|parquet)\.(gz|bz2|zst|zip))$/i.test(output)) {
    const reason = 'the extension is not .parquet, .jsonl or .csv; use one of those, or choose with --format';
    throw new SequenceFileError('INVALID_OPTION', reason, { file: output });
  }
  return EXTENSIONS.get(/\.(\w+)$/.exec(output)?.[1].toLowerCase() ?? '') ?? 'seq';
}

async function merge(inputs: readonly InputFile[], target: Target, flags: ConvertFlags) {
  const { registry, codecs } = await readerOptions(flags);
  const onProgress = progressOver(inputs);
  const options = { ...flags, key: undefined, value: undefined, registry, codecs, onProgress, onNotice: notify };
  const sources = inputs.map(({ source }) => source());
  await mergeFiles(sources, target, options).finally(endProgress);
}
