#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { SequenceFileError } from '../index.js';
import { withAdvice } from './advice.js';
import { addCat } from './commands/cat.js';
import { addConvert } from './commands/convert.js';
import { addCount } from './commands/count.js';
import { addGenerate } from './commands/generate.js';
import { addGet } from './commands/get.js';
import { addInfo } from './commands/info.js';
import { addPack } from './commands/pack.js';
import { addRecover } from './commands/recover.js';
import { addRun, respellHadoopOptions } from './commands/run.js';
import { addSort } from './commands/sort.js';
import { addUnpack } from './commands/unpack.js';
import { addVerify } from './commands/verify.js';
import { addView } from './commands/view.js';
import { addWrite } from './commands/write.js';
import { handleSignals, isInterrupted } from './interrupt.js';
import { examples } from './options.js';
import { notify } from './terminal.js';

const FAILED = 1;
const WRONG_USAGE = 2;

const program = new Command('seqfile')
  .description('Read and write Hadoop SequenceFiles, with no JVM.')
  .version(createRequire(import.meta.url)('hadoop-seqfile/package.json').version)
  .option('--hdfs-http <url>', "the NameNode's HTTP address for hdfs:// paths (or SEQFILE_HDFS_HTTP)")
  .option('--hdfs-user <name>', 'the user to act as on HDFS (or HADOOP_USER_NAME)')
  // The environment also reaches a job's threads, and Hadoop's own command.
  .on('option:hdfs-http', (SEQFILE_HDFS_HTTP) => Object.assign(process.env, { SEQFILE_HDFS_HTTP }))
  .on('option:hdfs-user', (HADOOP_USER_NAME) => Object.assign(process.env, { HADOOP_USER_NAME }))
  .exitOverride()
  .addHelpText(
    'after',
    examples('info part-00000', 'cat output/ --limit 10', 'write pairs.tsv -o pairs.seq --key text --value int'),
  );

for (const add of [
  addCat,
  addInfo,
  addCount,
  addVerify,
  addRecover,
  addGet,
  addWrite,
  addConvert,
  addPack,
  addUnpack,
  addGenerate,
  addSort,
  addRun,
  addView,
])
  add(program);

program.showHelpAfterError(shortUsage(program, 'seqfile'));
for (const command of program.commands) command.showHelpAfterError(shortUsage(command, `seqfile ${command.name()}`));

function shortUsage(command: Command, name: string): string {
  return `Usage: ${name} ${command.usage()}\nRun \`${name} --help\` for the options and examples.`;
}

handleSignals();

program.parseAsync(respellHadoopOptions(process.argv)).catch((error: unknown) => {
  if (isInterrupted()) return;
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : WRONG_USAGE;
  } else if (error instanceof SequenceFileError) {
    notify(withAdvice(error, program.args[0]));
    process.exitCode = error.code === 'INVALID_OPTION' ? WRONG_USAGE : FAILED;
  } else {
    throw error;
  }
});
