import { type Command, InvalidArgumentError } from 'commander';
import { listFiles, SequenceFileError } from '../../index.js';
import { examples, wholeNumber } from '../options.js';
import { notify, print } from '../terminal.js';

function portNumber(text: string): number {
  if (wholeNumber(text) > 65_535) throw new InvalidArgumentError('Expected a port up to 65535.');
  return Number(text);
}

export function addView(program: Command): void {
  program
    .command('view')
    .description('browse files in a web page, served on this machine only')
    .argument('[path...]', 'files, directories, globs or URLs; without any, drop a file on the page')
    .option('--no-open', 'only print the address')
    .option('--port <n>', 'default: any free one', portNumber)
    .addHelpText('after', examples('view part-00000', 'view hdfs:///warehouse/events --no-open --port 8080'))
    .action(view);
}

async function view(paths: string[], flags: { open: boolean; port?: number }): Promise<void> {
  if (paths.includes('-'))
    throw new SequenceFileError('INVALID_OPTION', 'the viewer cannot read standard input; save it to a file first');
  const files = await listFiles(paths, { onSkip: (path, reason) => notify(`passed over ${path}: ${reason}`) });
  const { serve } = await import('../view/server.js');
  const url = await serve(paths.length > 0 ? files.map(({ path }) => path) : undefined, flags.port ?? 0);
  await print(`${url}\n`);
  notify('serving the viewer; end it with Ctrl-C');
  if (!flags.open) return;
  const { default: open } = await import('open');
  await open(url).catch(() => notify('no browser could be started; open the address yourself'));
}
