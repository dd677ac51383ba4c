import type { Command } from 'commander';
import { sortFiles } from '../../index.js';
import { addTypeOptions, listInputs, outputTarget, type ReadFlags, readerOptions, totalSize } from '../files.js';
import { addOutputOptions, byteSize, examples, limitsOption, type OutputFlags, PATH_HELP } from '../options.js';
import { withProgress } from '../progress.js';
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
  let done = 0;
  const onProgress = (bytes: number) => {
    done = bytes;
  };
  const { key, registry, codecs } = await readerOptions(flags);
  const options = {
    ...flags,
    key,
    registry,
    codecs,
    tempDirectory: flags.tempDir,
    onProgress,
    onNotice: notify,
  };
  await withProgress(
    () => done,
    totalSize(inputs),
    () =>
      sortFiles(
        inputs.map(({ source }) => source()),
        target,
        options,
      ),
  );
}
