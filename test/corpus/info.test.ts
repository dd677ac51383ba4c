import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { outputOf } from '../support/process.js';
import { seqfile } from '../support/seqfile.js';

const corpus = fileURLToPath(new URL('../../../shared/corpus/', import.meta.url));
const valuesOf = async (file: string) => JSON.parse(await outputOf(seqfile(['info', corpus + file, '--json']))).value;

test("Hive's rows are recognized, and the expression reads them all", async () => {
  const file = 'cloudera+hive/kv1.seq';
  const { payload } = await valuesOf(file);
  expect(payload).toMatchObject({ kind: 'hive', expression: 'hive(text,"c1 bigint, c2 string")' });
  const lines = await outputOf(seqfile(['cat', corpus + file, '--value', payload.expression, '--format', 'jsonl']));
  const rows = lines
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line).value);
  expect(rows).toHaveLength(500);
  for (const { c1, c2 } of rows) expect(c2).toBe(`val_${c1}`);
});

test.each([
  ['openimaj+openimaj/images.seq', { kind: 'image', mediaType: 'image/jpeg' }],
  ['src-d+sparkpickle/test.3.bin', { kind: 'pickle' }],
])('the payload of %s is recognized', async (file, expected) => {
  expect((await valuesOf(file)).payload).toMatchObject(expected);
});

test.each([
  ['apache+hama/MatrixA.seq', 'struct(f1:array(double))'],
  ['ngageoint+mrgeo/tiles/data', 'struct(f1:bytes)'],
  ['marklogic+marklogic-contentpump/file5.seq', 'struct(f1:jutf)'],
])('the class of %s is guessed', async (file, expression) => {
  expect((await valuesOf(file)).guesses[0].expression).toBe(expression);
});
