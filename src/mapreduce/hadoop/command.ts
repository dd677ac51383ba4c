import { existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { SequenceFileError } from '../../errors.js';
import { CONTROL, SHIPPED, type ShippedSettings } from './protocol.js';
import { isSecret, secretsFile } from './secrets.js';
import { TASK_COMMAND } from './shipment.js';

// Our own tasks act on these. Hadoop would apply them to the list of tasks and to the chunks.
const OWN_PROPERTIES = /^(mapreduce\.(input|output)\.|mapreduce\.task\.io\.sort\.mb$|textinputformat\.|seqfile\.)/;
const PASSED_ENVIRONMENT = ['SEQFILE_NODE', 'SEQFILE_HDFS_HTTP'];

/** A program of the user's Hadoop installation. */
export function hadoopProgram(name: 'hadoop' | 'mapred'): string {
  const { HADOOP_HOME } = process.env;
  return HADOOP_HOME && existsSync(join(HADOOP_HOME, 'bin', name)) ? join(HADOOP_HOME, 'bin', name) : name;
}

function streamingProgram(): string[] {
  const { HADOOP_HOME = '', HADOOP_STREAMING_JAR } = process.env;
  const tools = join(HADOOP_HOME, 'share', 'hadoop', 'tools', 'lib');
  const found =
    HADOOP_HOME && existsSync(tools) && readdirSync(tools).find((name) => /^hadoop-streaming.*\.jar$/.test(name));
  const jar = HADOOP_STREAMING_JAR || (found && join(tools, found));
  return jar ? [hadoopProgram('hadoop'), 'jar', jar] : [hadoopProgram('mapred'), 'streaming'];
}

function hadoopProperties(settings: ShippedSettings): [name: string, value: string][] {
  return Object.entries(settings.properties).filter(([property]) => !OWN_PROPERTIES.test(property));
}

/** The properties that the command expects in its `secretsFile`. */
export function secretProperties(settings: ShippedSettings): [name: string, value: string][] {
  return hadoopProperties(settings).filter(([property]) => isSecret(property));
}

export function streamingCommand(
  settings: ShippedSettings,
  shipment: string,
  name: string,
  inputs: readonly string[],
): string[] {
  const output = settings.output.replace(/^s3:/i, 's3a:');
  const nameNodes = new Set(inputs.flatMap((path) => /^hdfs:\/\/[^/]*\//i.exec(path) ?? []));
  const properties = {
    'mapreduce.job.name': name,
    'mapreduce.client.progressmonitor.pollinterval': 250,
    // The records are large chunks that are sorted already, and Node needs the container's memory.
    'mapreduce.task.io.sort.mb': 32,
    ...(nameNodes.size > 0 && { 'mapreduce.job.hdfs-servers': [...nameNodes].join() }),
    ...Object.fromEntries(hadoopProperties(settings).filter(([property]) => !isSecret(property))),
    'mapreduce.job.reduces': settings.reducers,
    'mapreduce.input.lineinputformat.linespermap': 1,
    'mapreduce.fileoutputcommitter.marksuccessfuljobs': false,
    'stream.non.zero.exit.is.failure': true,
    'stream.stderr.reporter.prefix': settings.reporter,
  };
  const environment = PASSED_ENVIRONMENT.filter((variable) => process.env[variable]);
  return [
    ...streamingProgram(),
    ...(secretProperties(settings).length > 0 ? ['-conf', secretsFile(shipment)] : []),
    ...Object.entries(properties).flatMap(([property, value]) => ['-D', `${property}=${value}`]),
    ...['-files', `${pathToFileURL(shipment).href.replaceAll(',', '%2C')}#${SHIPPED}`],
    // Hadoop takes an input for a list of globs.
    ...['-input', `${output.replace(/[,*?[\]{}\\]/g, '?')}/${CONTROL}/tasks`],
    ...['-inputformat', 'org.apache.hadoop.mapred.lib.NLineInputFormat'],
    ...['-output', output, '-outputformat', 'org.apache.hadoop.mapred.lib.NullOutputFormat'],
    ...['-io', 'rawbytes', '-mapper', TASK_COMMAND, '-reducer', settings.reducers > 0 ? TASK_COMMAND : 'NONE'],
    ...environment.flatMap((variable) => ['-cmdenv', `${variable}=${process.env[variable]}`]),
  ];
}

/** A command as a POSIX shell takes it. */
export function shellText(command: readonly string[]): string {
  return command.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(' ');
}

/** Refuses what the cluster's machines could not reach. */
export function checkShared(paths: readonly string[]): void {
  const local = paths.find((path) => !/^(?!file:)[a-z][a-z0-9+.-]+:\/\//i.test(path));
  if (local === undefined) return;
  const user = process.env.HADOOP_USER_NAME ?? process.env.USER ?? 'me';
  const advice = `use a URL such as hdfs:///user/${user}/${basename(local)}; \`hadoop fs -put\` copies files there`;
  throw new SequenceFileError('INVALID_OPTION', `the cluster cannot reach a local path; ${advice}`, { file: local });
}
