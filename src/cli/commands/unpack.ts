import { fstatSync } from 'node:fs';
import type { Command } from 'commander';
import { checkOutput, SequenceFileError, unpackFiles } from '../../index.js';
import { addReadOptions, listInputs, type ReadFlags, readerOptions } from '../files.js';
import { examples, PATH_HELP } from '../options.js';
import { endProgress, showProgress } from '../progress.js';
import { notify } from '../terminal.js';

interface UnpackFlags extends ReadFlags {
  output: string;
  overwrite?: boolean;
}

const DETAILS = `
Each record becomes a file of its own inside the directory, named by its key. A key that cannot be a name, or whose
name is taken, gets another, which is reported on standard error. Text and BytesWritable values lose their length
prefix; any other class is written as it is serialized.`;

export function addUnpack(program: Command): void {
  const command = program
    .command('unpack')
    .description('write each record to a file of its own')
    .argument('<path...>', PATH_HELP)
    .requiredOption('-o, --output <dir>', 'the directory to make')
    .option('--overwrite', 'replace the directory, and all that it holds, if it exists');
  addReadOptions(command)
    .addHelpText('after', DETAILS)
    .addHelpText('after', examples('unpack images.seq -o images', 'unpack crawl/ -o pages'))
    .action(unpack);
}

async function unpack(paths: string[], flags: UnpackFlags): Promise<void> {
  const { output, overwrite } = flags;
  if (output === '-') throw new SequenceFileError('INVALID_OPTION', 'the output must be a directory');
  const inputs = await listInputs(paths);
  const redirected = paths.includes('-') && fstatSync(0).isFile() ? ['/dev/stdin'] : [];
  await checkOutput(output, [...paths.filter((path) => path !== '-'), ...redirected]);
  const sources = inputs.map(({ source }) => source());
  await unpackFiles(sources, output, {
    ...(await readerOptions(flags)),
    overwrite,
    onRename: (key, path) => notify(`wrote the key ${JSON.stringify(key)} as ${path}`),
    onProgress: ({ bytes }) => showProgress(bytes, undefined),
  }).finally(endProgress);
}
