import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import {
  encodeSequenceFile,
  LongAsLong,
  LongWritable,
  NullWritable,
  RecordExporter,
  SequenceFileReader,
  Text,
  TextAsBytes,
} from 'hadoop-seqfile';
import { expect, test } from 'vitest';
import { query } from '../support/duckdb.js';
import { EVERY_SHAPE, writeEveryShape } from '../support/every-shape.js';
import { expectFailure, seqfile } from '../support/seqfile.js';
import { tempDir } from '../support/temp.js';

const pairs = (count: number) =>
  Array.from({ length: count }, (_, i) => ({ key: 2n ** 62n + BigInt(i), value: `é "${i}",\n😀` }));
const pairFile = (count: number) =>
  encodeSequenceFile(pairs(count), { key: LongWritable, value: Text, codec: 'snappy' });

async function convert(cwd: string, args: string): Promise<void> {
  expect(await seqfile(`convert ${args}`, { cwd })).toMatchObject({ status: 0, stderr: '' });
}

test('DuckDB reads every shape with its exact type and value', async () => {
  const cwd = tempDir();
  await writeEveryShape(cwd);
  await convert(cwd, `all.seq -o all.parquet --value ${EVERY_SHAPE}`);
  const file = join(cwd, 'all.parquet');
  const expected = {
    key: ['BIGINT', '9223372036854775807', '-1'],
    flag: ['BOOLEAN', 'true', 'false'],
    tiny: ['TINYINT', '-128', '0'],
    small: ['SMALLINT', '32767', '-1'],
    id: ['INTEGER', '-2147483648', '7'],
    big: ['BIGINT', '-9223372036854775808', '0'],
    ratio: ['FLOAT', '0.1', 'nan'],
    score: ['DOUBLE', '-0.0', '-inf'],
    name: ['VARCHAR', '=1+1, "é😀"\r\nnext', ''],
    blob: ['BLOB', '\\xFB\\xFF\\x00', ''],
    price: ['DECIMAL(38,18)', '-12345678901234567890.123456789012345678', '1.500000000000000000'],
    day: ['TIMESTAMP', '2024-02-29 23:00:00', '1900-01-01 00:00:00'],
    moment: ['TIMESTAMP_NS', '1969-12-31 23:59:59.123456789', '2262-01-01 00:00:00.000000001'],
    note: ['VARCHAR', '', null],
    grid: ['BIGINT[][]', '[[9007199254740993, NULL], []]', '[]'],
    place: [
      'STRUCT(x INTEGER, tags VARCHAR[], "inner" STRUCT(y INTEGER))',
      "{'x': 1, 'tags': [a, ''], 'inner': {'y': NULL}}",
      null,
    ],
    extra: ['JSON', '{"a":[1,"b"]}', '"text"'],
    void: ['INTEGER', null, null],
  };
  const [types] = await query('SELECT typeof(COLUMNS(*)) FROM read_parquet($1)', file);
  const rows = await query('SELECT COLUMNS(*)::VARCHAR FROM read_parquet($1)', file);
  expect(
    Object.fromEntries(Object.entries(types).map(([name, type]) => [name, [type, ...rows.map((row) => row[name])]])),
  ).toEqual(expected);
});

test.each([
  ['parquet', 'read_parquet($1)'],
  ['jsonl', 'read_json($1)'],
  ['csv', 'read_csv($1)'],
])('DuckDB reads a partitioned table from %s', async (extension, table) => {
  const cwd = tempDir({
    't/dt=a%2Fb%3A%C3%A9/part-0': await pairFile(70_000),
    't/dt=__HIVE_DEFAULT_PARTITION__/h=x/part-0': await pairFile(2),
  });
  await convert(cwd, `t -o out.${extension} --partitions --source-path`);
  const rows = (count: number, added: object) =>
    pairs(count).map(({ key, value }) => ({ key: String(key), value, ...added }));
  expect(await query(`FROM ${table}`, join(cwd, `out.${extension}`))).toEqual([
    ...rows(2, { source_path: join('t/dt=__HIVE_DEFAULT_PARTITION__/h=x/part-0'), dt: null, h: 'x' }),
    ...rows(70_000, { source_path: join('t/dt=a%2Fb%3A%C3%A9/part-0'), dt: 'a/b:é', h: null }),
  ]);
});

test('row groups are bounded in rows and in bytes', async () => {
  const large = Array.from({ length: 20 }, () => ({ key: null, value: 'x'.repeat(2 ** 20) }));
  const cwd = tempDir({
    small: await pairFile(25),
    large: await encodeSequenceFile(large, { key: NullWritable, value: Text }),
  });
  await convert(cwd, 'small -o small.parquet --row-group-size 10 --limit 23');
  await convert(cwd, 'large -o large.parquet');
  const sql =
    'SELECT list(row_group_num_rows::INT ORDER BY row_group_id) n FROM parquet_metadata($1) WHERE column_id = 0';
  expect(await query(sql, join(cwd, 'small.parquet'))).toEqual([{ n: [10, 10, 3] }]);
  expect(await query(sql, join(cwd, 'large.parquet'))).toEqual([{ n: [16, 4] }]);
});

test.each([0, 3])('the library exports %i records from memory', async (count) => {
  const file = join(tempDir(), 'out.parquet');
  const exporter = await RecordExporter.create(file, { format: 'parquet' });
  await exporter.add(await SequenceFileReader.open(await pairFile(count), { key: LongAsLong }));
  await exporter.close();
  expect(await query('FROM read_parquet($1)', file)).toEqual(
    pairs(count).map((pair) => ({ ...pair, key: String(pair.key) })),
  );
});

test.each([
  ['decimal', '0.0000000000000000001', '--decimal-scale 19', '0.0000000000000000001'],
  ['decimal', '1'.repeat(50), '--decimals-as-strings', '1'.repeat(50)],
  ['timestamp', '9999-12-31T23:59:59.999999Z', '--timestamp-unit micros', '9999-12-31 23:59:59.999999'],
])('a %s of %s is refused until %s makes room', async (type, value, option, stored) => {
  const cwd = tempDir();
  await seqfile(`write -o in --from jsonl --key null --value a.B=${type}`, {
    cwd,
    stdin: JSON.stringify({ key: null, value }),
  });
  const args = `in -o out.parquet --value ${type}`;
  expectFailure(await seqfile(`convert ${args}`, { cwd }), 1, new RegExp(`record 1.*${option.split(' ')[0]}`));
  expect(readdirSync(cwd)).toEqual(['in']);
  await convert(cwd, `${args} ${option}`);
  expect(await query('SELECT value::VARCHAR v FROM read_parquet($1)', join(cwd, 'out.parquet'))).toEqual([
    { v: stored },
  ]);
});

test('text that is not UTF-8 is refused, and read in its encoding', async () => {
  const records = [{ key: null, value: Uint8Array.of(0xe9) }];
  const cwd = tempDir({ in: await encodeSequenceFile(records, { key: NullWritable, value: TextAsBytes }) });
  expectFailure(await seqfile('convert in -o out.parquet', { cwd }), 1, /record 1.*not UTF-8/);
  await convert(cwd, 'in -o out.parquet --encoding latin1');
  expect(await query('FROM read_parquet($1)', join(cwd, 'out.parquet'))).toEqual([{ value: 'é' }]);
});
