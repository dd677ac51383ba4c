import type { Command } from 'commander';
import { sortFiles } from '../../index.js';
import { addTypeOptions, listInputs, outputTarget, progressOver, type ReadFlags, readerOptions } from '../files.js';
import { addOutputOptions, byteSize, examples, limitsOption, type OutputFlags, PATH_HELP } from '../options.js';
import { endProgress } from '../progress.js';
import { notify } from '../terminal.js';

interface SortFlags extends ReadFlags, OutputFlags {
  mapFile?: boolean;
  bufferSize?: number;
  tempDir?: string;
}

export function addSort(program: Command): void {
  const command = program
    .command('sort')
    .description("sort or merge files of any size, in Hadoop's key order")
    .argument('<path...>', PATH_HELP)
    .option('--map-file', 'write a MapFile, for lookups with `get`')
    .option('--key <TYPE>', 'order keys as this type, where their class is unknown')
    .option('--buffer-size <size>', 'records to sort at a time (default: 16MiB)', byteSize)
    .option('--temp-dir <directory>', "where spill files go (default: the system's)");
  addTypeOptions(addOutputOptions(command, "default: the first input's"))
    .addOption(limitsOption())
    .addHelpText('after', examples('sort output/ -o sorted.seq', 'sort a.seq b.seq -o table --map-file --codec snappy'))
    .action(sort);
}

async function sort(paths: string[], flags: SortFlags): Promise<void> {
  const inputs = await listInputs(paths);
  const target = await outputTarget(flags.output, inputs);
  const { key, registry, codecs } = await readerOptions(flags);
  const reports = { onProgress: progressOver(inputs), onNotice: notify };
  const options = { ...flags, key, registry, codecs, tempDirectory: flags.tempDir, ...reports };
  const sources = inputs.map(({ source }) => source());
  await sortFiles(sources, target, options).finally(endProgress);
}
