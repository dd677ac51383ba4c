import { type Command, Option } from 'commander';
import type { JobResult, RunOptions } from '../../mapreduce/index.js';
import { interruptible } from '../interrupt.js';
import { byteSize, examples, namedValues, wholeNumber } from '../options.js';
import { endProgress, showProgress } from '../progress.js';
import { notify, print, printable } from '../terminal.js';

interface RunFlags extends Omit<RunOptions, 'input' | 'config'> {
  D?: [string, string][];
  conf?: string[];
  tempDir?: string;
  quiet?: boolean;
}

const commaList = (text: string, earlier: string[] = []) => [...earlier, ...text.split(',')];

export function addRun(program: Command): void {
  program
    .command('run')
    .description('run a MapReduce job')
    .argument('<job>', 'a .ts or .js module whose default export is a job or a chain')
    .argument('<path...>', 'files, directories, globs or comma lists; one for each input of a job that has several')
    .requiredOption('-o, --output <directory>', 'the directory to make')
    .option('--overwrite', 'replace the output, once the job has succeeded')
    .option('-D <name=value>', "a property, by Hadoop's old or new name; repeatable", namedValues)
    .option('--conf <file>', 'properties from a Hadoop XML file; repeatable, and also spelt -conf', commaList)
    .option('--files <list>', 'side files for context.sideFile; also spelt -files', commaList)
    .option('--reducers <n>', 'the number of part files; 0 skips the sort', wholeNumber)
    .option('--encoding <name>', 'the encoding of text in the input, such as gbk')
    .addOption(
      new Option('--output-format <name>', "override the job's output format").choices(['text', 'sequence-file']),
    )
    .option('--workers <n>', 'threads (default: one a core); 0 runs in the main thread, for a debugger', wholeNumber)
    .option('--memory <size>', 'the budget for the whole process, such as 512M (default: 1G)', byteSize)
    .option('--temp-dir <directory>', "where spill files go (default: the system's)")
    .addOption(new Option('--on <place>', 'where the tasks run (default: local)').choices(['local', 'hadoop']))
    .option('--ship-node [path]', 'send this Node, or another, to a cluster whose machines have none')
    .option('--dry-run', "print Hadoop's command, and run nothing")
    .option('--quiet', 'do not print the counters')
    .addHelpText(
      'after',
      examples(
        'run examples/word-count.ts books/ -o counts',
        'run job.ts hdfs:///logs -o hdfs:///out --on hadoop',
        'run job.ts logs/ -o out --reducers 4 -D mapreduce.output.fileoutputformat.compress=true',
      ),
    )
    .action(run);
}

/** Hadoop's generic options have one dash. */
export function respellHadoopOptions(parameters: readonly string[]): string[] {
  return parameters.map((parameter) => (parameter === '-conf' || parameter === '-files' ? `-${parameter}` : parameter));
}

async function run(job: string, input: string[], flags: RunFlags): Promise<void> {
  const { Configuration, readConfiguration, runJob } = await import('../../mapreduce/index.js');
  const files = await Promise.all((flags.conf ?? []).map((path) => readConfiguration(path)));
  const config = new Configuration(...files, ...(flags.D ?? []).map(([name, value]) => ({ [name]: value }))).toRecord();
  const result = await interruptible((signal) =>
    runJob(job, {
      ...flags,
      input,
      config,
      signal,
      tempDirectory: flags.tempDir,
      onNotice: notify,
      onSkip: (path, reason) => notify(`passed over ${path}: ${reason}`),
      onProgress: ({ phase, done, total }) => showProgress(done, total, `${phase} `),
    }),
  ).finally(endProgress);
  for (const command of result.commands ?? []) await print(`${command}\n`);
  if (!flags.quiet) process.stderr.write(describe(result));
}

function describe({ steps }: JobResult): string {
  const lines = steps.flatMap(({ name, counters }, index) => [
    `Counters${steps.length > 1 ? ` of job ${index + 1}` : ''}${name ? ` (${name})` : ''}:`,
    ...Object.entries(counters).flatMap(([group, counts]) => [
      `  ${group}`,
      ...Object.entries(counts).map(([counter, value]) => `    ${counter}=${value}`),
    ]),
  ]);
  return lines.map((line) => `${printable(line)}\n`).join('');
}
