import { rmSync, statSync } from 'node:fs';
import { query } from '../../test/support/duckdb.js';
import { spark } from '../peers/spark/setup.js';
import { scratch, sentenceFile } from '../support/data.js';
import { LINES, partFiles } from '../support/jobs.js';
import { fileDigest, measureProcess, run, seqfile, timeProcess } from '../support/process.js';
import { expectSame, type Suite, table, times } from '../support/table.js';

async function parquetDigest(files: string): Promise<string> {
  const sql = 'SELECT count(*), sum(hash(key, value)::HUGEINT) FROM read_parquet($1)';
  return JSON.stringify(await query(sql, files));
}

const CASES = [
  {
    name: 'export to JSON Lines',
    extension: 'jsonl',
    sparkFormat: 'json',
    digests: (file: string, directory: string) => [fileDigest(file), fileDigest(...partFiles(directory))],
  },
  {
    name: 'export to Parquet',
    extension: 'parquet',
    sparkFormat: 'parquet',
    digests: (file: string, directory: string) => [parquetDigest(file), parquetDigest(`${directory}/part-*`)],
  },
];

const suite: Suite = async (wanted) => {
  const columns = ['Input, MB', '`seqfile convert`', 'Spark `local[2]`', 'Ratio', 'Peak MB', 'Peak MB, 4x the input'];
  const row = table('Export, seconds for the whole process', 'Case', ...columns);
  const [input, larger, sparkOutput] = ['export.seq', 'export-4x.seq', 'spark-export'].map(scratch);
  const cases = CASES.filter(({ name }) => wanted(name));
  if (cases.length === 0) return;
  run(seqfile('write', sentenceFile(LINES), '-o', input, '--key', 'long', '--value', 'text', '--from', 'lines'));
  run(seqfile('convert', input, input, input, input, '-o', larger));
  expectSame('the records at 4x', Number(run(seqfile('count', larger))), 4 * LINES);
  for (const { name, extension, sparkFormat, digests } of cases) {
    const output = scratch(`export.${extension}`);
    const convert = (file: string) => seqfile('convert', file, '-o', output, '--overwrite');
    const peaks = [input, larger].map((file) => measureProcess(convert(file)).megabytes);
    const ours = timeProcess(convert(input), 3, { before: () => rmSync(output) });
    const before = () => rmSync(sparkOutput, { recursive: true, force: true });
    const onSpark = timeProcess(await spark('SparkExport', sparkFormat, input, sparkOutput), 1, { before });
    expectSame("our records and Spark's", ...(await Promise.all(digests(output, sparkOutput))));
    row(name, statSync(input).size / 1e6, ours, onSpark, times(onSpark / ours), ...peaks);
  }
};

export default suite;
