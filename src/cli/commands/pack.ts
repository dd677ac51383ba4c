import type { Command } from 'commander';
import { packDirectory } from '../../index.js';
import { outputTarget } from '../files.js';
import { addOutputOptions, examples, limitsOption, type OutputFlags } from '../options.js';
import { endProgress, showProgress } from '../progress.js';
import { notify } from '../terminal.js';

const DETAILS = `
Each file becomes a record, in name order: its path within the directory as Text, and its bytes as BytesWritable.
Links, devices and empty directories cannot be stored, and are named on standard error.`;

export function addPack(program: Command): void {
  const command = program
    .command('pack')
    .description("store a directory's files in one SequenceFile")
    .argument('<dir>', 'the directory to pack');
  addOutputOptions(command)
    .addOption(limitsOption())
    .addHelpText('after', DETAILS)
    .addHelpText('after', examples('pack images -o images.seq', 'pack logs -o logs.seq --codec zstd'))
    .action(pack);
}

async function pack(directory: string, flags: OutputFlags): Promise<void> {
  await packDirectory(directory, await outputTarget(flags.output, []), {
    ...flags,
    // The shell may have redirected it into the directory.
    exclude: '/dev/stdout',
    onSkip: (path, reason) => notify(`passed over ${path}: ${reason}`),
    onProgress: ({ bytes }) => showProgress(bytes, undefined),
  }).finally(endProgress);
}
