import { existsSync, rmSync, statSync } from 'node:fs';
import { spark } from '../peers/spark/setup.js';
import { scratch, sentenceFile, sentences, textFile } from '../support/data.js';
import { HADOOP_OPTIONS, LINES, partFiles, REDUCERS, seqfileRun } from '../support/jobs.js';
import { type CommandLine, fileDigest, java, projectPath, run, timeProcess } from '../support/process.js';
import { expectSame, type Suite, table, times } from '../support/table.js';

async function sequenceFile(): Promise<string> {
  const file = scratch('sentences.seq');
  if (!existsSync(file)) run(await java('FilePeer', 'write', sentenceFile(LINES), file, 'none', '', '1'));
  return file;
}

/** Every tenth line is one of a second pass over the same sentences, so it repeats a line from far back. */
function* mostlyUnique(): Generator<string> {
  const [fresh, again] = [sentences(LINES), sentences(LINES)];
  for (let index = 0; index < LINES; index++) yield (index % 10 === 9 ? again : fresh).next().value;
}

const CASES = [
  { name: 'word count, combiner', example: 'word-count', twin: 'WordCount', input: () => sentenceFile(LINES) },
  { name: 'word count, no combiner', example: 'word-count-as-text', twin: 'WordCountAsText', input: sequenceFile },
  {
    name: 'word count, no combiner, split by pattern',
    example: 'word-count-sequence-file',
    twin: 'WordCountSequenceFile',
    input: sequenceFile,
  },
  { name: 'dedup', example: 'dedup', twin: 'Dedup', input: () => textFile(`repeats-${LINES}.txt`, mostlyUnique()) },
];

/** Spark partitions by another hash and does not sort. */
function sortedDigest(directory: string): Promise<string> {
  run(['env', 'LC_ALL=C', 'sort', ...partFiles(directory)], scratch('sorted.txt'));
  return fileDigest(scratch('sorted.txt'));
}

function time(command: CommandLine, output: string, rounds: number): number {
  return timeProcess(command, rounds, { before: () => rmSync(output, { recursive: true, force: true }) });
}

const suite: Suite = async (wanted) => {
  const columns = ['Job', 'Input, MB', '`seqfile run`', 'Hadoop, local runner', 'Ratio', 'Spark `local[2]`', 'Ratio'];
  const row = table('Jobs, seconds for the whole process', ...columns);
  const [ourOutput, hadoopOutput, sparkOutput] = ['ours', 'hadoop', 'spark'].map((side) => scratch(`${side}-output`));
  for (const { name, example, twin, input } of CASES) {
    if (!wanted(name)) continue;
    const file = await input();
    const job = projectPath(`examples/${example}.ts`);
    const ours = time(seqfileRun(job, file, ourOutput, '--reducers', REDUCERS), ourOutput, 3);
    const onHadoop = time(await java(`jobs.${twin}`, ...HADOOP_OPTIONS, file, hadoopOutput), hadoopOutput, 1);
    const onSpark = time(await spark('SparkJobs', twin, file, sparkOutput, REDUCERS), sparkOutput, 1);

    const digests = await Promise.all([ourOutput, hadoopOutput].map((output) => fileDigest(...partFiles(output))));
    expectSame("our part files and Hadoop's", ...digests);
    expectSame("our lines and Spark's", await sortedDigest(ourOutput), await sortedDigest(sparkOutput));
    row(name, statSync(file).size / 1e6, ours, onHadoop, times(onHadoop / ours), onSpark, times(onSpark / ours));
  }
};

export default suite;
