import type { Command } from 'commander';
import { closeOrAbort, type ExportOptions, partitionsOf, RecordExporter, type Target } from '../index.js';
import { eachReader, type InputFile, type ReadFlags, readerOptions } from './files.js';
import { wholeNumber } from './options.js';
import { notify } from './terminal.js';

/** What `addExportOptions` and `addReadOptions` parse to, and a format. */
export type ExportFlags = ReadFlags & ExportOptions;

/** The options of a command that prints or exports records. */
export function addExportOptions(command: Command): Command {
  return command
    .option('--limit <n>', 'stop after this many records', wholeNumber)
    .option('--longs-as-strings', 'quote 64-bit integers in JSON, for parsers that would round them')
    .option('--source-path', 'add the column source_path')
    .option('--partitions', "add Hive's partition columns, from folders such as dt=2024-01-31")
    .option('--no-header', 'CSV: leave out the row of names')
    .option('--exact-cells', 'CSV: put no apostrophe before text that a spreadsheet would run as a formula');
}

/** Exports all the inputs to one target. `quiet` hides the progress bar. */
export async function exportInputs(inputs: readonly InputFile[], target: Target, flags: ExportFlags, quiet = false) {
  const options = { ...(await readerOptions(flags)), quiet };
  const partitions = flags.partitions && [...new Set(inputs.flatMap(({ name }) => [...partitionsOf(name).keys()]))];
  const exporter = await RecordExporter.create(target, { ...flags, partitions });
  await closeOrAbort(exporter, () =>
    eachReader(inputs, options, async (reader) => {
      await exporter.add(reader);
      return exporter.records < (flags.limit ?? Infinity);
    }),
  );
  const { escapedCells } = exporter;
  if (escapedCells === 0) return;
  const cells = escapedCells === 1 ? '1 cell' : `${escapedCells} cells`;
  notify(`put an apostrophe before ${cells} that a spreadsheet would run as a formula; --exact-cells adds none`);
}
