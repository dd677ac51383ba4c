import { statSync } from 'node:fs';
import { delimiter } from 'node:path';
import { type Hadoop, startHadoop } from '../../test/cluster/support/hadoop.js';
import { hadoopClasspath } from '../../test/hadoop/support/setup.js';
import { scratch, sentenceFile } from '../support/data.js';
import { LINES, seqfileRun } from '../support/jobs.js';
import { type CommandLine, java, projectPath, run, script, timeProcess } from '../support/process.js';
import { expectSame, median, type Suite, table, times } from '../support/table.js';

const WARM_UP = 2;
const SCAN_ROUNDS = '5';
const JOB_ROUNDS = 2;
// The test cluster leaves out Java's optimising compiler, which the Java job deserves.
const JOB_OPTIONS = ['map', 'reduce'].flatMap((task) => ['-D', `mapreduce.${task}.java.opts=-XX:TieredStopAtLevel=4`]);

function using({ env }: Hadoop, command: CommandLine): CommandLine {
  return ['env', ...Object.entries(env).map(([name, value]) => `${name}=${value}`), ...command];
}

const hadoop = (cluster: Hadoop, ...parameters: string[]) => using(cluster, ['hadoop', ...parameters]);

async function scan(cluster: Hadoop, layouts: string[]): Promise<void> {
  const columns = ['Layout', 'WebHDFS', 'Hadoop, `webhdfs://`', 'Ratio', 'Hadoop, `hdfs://`', 'Ratio'];
  const row = table('A scan of HDFS, million records a second', ...columns);
  const classpath = [run(hadoop(cluster, 'classpath')).trim(), await hadoopClasspath()].join(delimiter);
  for (const layout of layouts) {
    const [compression, codec = ''] = layout.split(' ');
    const [file, path] = [scratch(`${compression}.seq`), `/${compression}.seq`];
    run(await java('FilePeer', 'write', sentenceFile(LINES), file, compression, codec, '1'));
    run(hadoop(cluster, 'fs', '-put', file, path));
    const read = (service: string) => ['read', service + path, SCAN_ROUNDS];
    const commands: CommandLine[] = [
      script('library', ...read(cluster.webhdfs)),
      ['java', '-cp', classpath, 'FilePeer', ...read(cluster.webhdfs)],
      ['java', '-cp', classpath, 'FilePeer', ...read(cluster.hdfs)],
    ];
    const reports = commands.map((command) => JSON.parse(run(using(cluster, command))));
    expectSame('the records', ...reports.map(({ checksum }) => checksum));
    const [ours, web, rpc] = reports.map(({ records, seconds }) => records / median(seconds.slice(WARM_UP)) / 1e6);
    row(layout, ours, web, times(ours / web), rpc, times(ours / rpc));
  }
}

function wordCount(cluster: Hadoop): void {
  const row = table('On YARN, seconds for the whole command', 'Job', 'Input, MB', '`--on hadoop`', 'Java', 'Ratio');
  const [input, ourOutput, theirOutput] = ['sentences.txt', 'ours', 'theirs'].map((name) => `${cluster.hdfs}/${name}`);
  run(hadoop(cluster, 'fs', '-put', sentenceFile(LINES), input));
  const time = (command: CommandLine, output: string) =>
    timeProcess(command, JOB_ROUNDS, { before: () => run(hadoop(cluster, 'fs', '-rm', '-r', '-f', output)) });
  const job = seqfileRun(projectPath('examples/word-count.ts'), input, ourOutput, '--on', 'hadoop', ...JOB_OPTIONS);
  const ours = time(using(cluster, job), ourOutput);
  const theirs = time(hadoop(cluster, 'jobs.WordCount', ...JOB_OPTIONS, input, theirOutput), theirOutput);
  const [our, their] = [ourOutput, theirOutput].map((output) => run(hadoop(cluster, 'fs', '-cat', `${output}/part-*`)));
  expectSame('the part files', our === their, true);
  row('word count', statSync(sentenceFile(LINES)).size / 1e6, ours, theirs, times(theirs / ours));
}

const suite: Suite = async (wanted) => {
  const cluster = await startHadoop({ yarn: wanted('word count') });
  try {
    const layouts = ['none', 'block snappy'].filter((layout) => wanted(`scan ${layout}`));
    if (layouts.length > 0) await scan(cluster, layouts);
    if (wanted('word count')) wordCount(cluster);
  } finally {
    await cluster.stop();
  }
};

export default suite;
