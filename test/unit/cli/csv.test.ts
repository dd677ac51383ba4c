import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import {
  type AnyWritable,
  decodeSequenceFile,
  encodeSequenceFile,
  type ImportOptions,
  IntWritable,
  importRecords,
  NullWritable,
  parseType,
  printRecords,
  SequenceFileReader,
  SequenceFileWriter,
  Text,
} from 'hadoop-seqfile';
import { expect, test } from 'vitest';
import { EVERY_SHAPE, writeEveryShape } from '../../support/every-shape.js';
import { expectFailure, seqfile } from '../../support/seqfile.js';
import { tempDir } from '../../support/temp.js';

type Types = { key: AnyWritable; value: AnyWritable };
const INT_TEXT: Types = { key: IntWritable, value: Text };

async function fromCsv(csv: string | Uint8Array, options: ImportOptions = {}, types = INT_TEXT) {
  const chunks: Uint8Array[] = [];
  const writer = await SequenceFileWriter.create(
    { write: (bytes) => void chunks.push(bytes), commit() {}, abort() {} },
    types,
  );
  await importRecords(Buffer.from(csv), writer, { format: 'csv', ...options });
  await writer.close();
  return decodeSequenceFile(Buffer.concat(chunks), types);
}

test.each(['csv', 'jsonl'])('every shape goes through %s and back', async (format) => {
  const cwd = tempDir();
  await writeEveryShape(cwd);
  await seqfile(`convert all.seq -o all.${format} --value ${EVERY_SHAPE}`, { cwd });
  const written = await seqfile(`write all.${format} -o back.seq --from ${format} --key long --value ${EVERY_SHAPE}`, {
    cwd,
  });
  expect(written.stderr).toBe('');
  expect(await decodeSequenceFile(readFileSync(join(cwd, 'back.seq')))).toEqual(
    await decodeSequenceFile(readFileSync(join(cwd, 'all.seq'))),
  );
});

test('any text, and null, go through CSV and back', async () => {
  const text = fc.string({ unit: fc.constantFrom(...`'=-+@1a ,;"\t\r\né\ufeff`), maxLength: 5 });
  const value = parseType('a.B=nullable(text)');
  for (const [key, keys] of [
    [Text, text],
    [NullWritable, fc.constant(null)],
  ] as [AnyWritable, fc.Arbitrary<unknown>][]) {
    const records = fc.sample(fc.record({ key: keys, value: fc.option(text) }), { seed: 1, numRuns: 3000 });
    const reader = await SequenceFileReader.open(await encodeSequenceFile(records, { key, value }), { value });
    const chunks = [];
    for await (const { bytes } of printRecords(reader, { format: 'csv' })) chunks.push(bytes);
    expect(await fromCsv(Buffer.concat(chunks), {}, { key, value })).toEqual(records);
  }
});

test('cat prints one header, keeps formulas as text, and counts them', async () => {
  const file = (...values: string[]) =>
    encodeSequenceFile(
      values.map((value) => ({ key: -1, value })),
      INT_TEXT,
    );
  const cwd = tempDir({ a: await file('=1+1', '-2.5'), b: await file('@x', '-2+3') });
  const guarded = await seqfile('cat a b --format csv', { cwd });
  expect(guarded.stdout).toBe("key,value\n-1,'=1+1\n-1,-2.5\n-1,'@x\n-1,'-2+3\n");
  expect(guarded.stderr).toMatch(/3 cells.*--exact-cells/);
  expect(await seqfile('cat a --format csv --exact-cells --no-header', { cwd })).toMatchObject({
    stdout: '-1,=1+1\n-1,-2.5\n',
    stderr: '',
  });
});

test('files with other columns are refused, and nothing is left', async () => {
  const cwd = tempDir({
    a: await encodeSequenceFile([], INT_TEXT),
    b: await encodeSequenceFile([], { key: Text, value: Text }),
  });
  expectFailure(await seqfile('convert a b -o out.csv', { cwd }), 1, /b: its columns .* are not those of a/);
  expect(readdirSync(cwd)).toEqual(['a', 'b']);
});

test.each<[string, ImportOptions?]>([
  ['\ufeffkey,value\r\n1,a\r\n2,b'],
  ['\n Key ;VALUE;\n1;a;\n;;\n\n2;b;\n'],
  ['sep=;\nvalue;key\na;1\nb;2\n'],
  ['key, value\n1, a\n2, "b"\n'],
  ['1\ta\n2\tb\n'],
  ['id,name\n1,a\n2,b\n', { header: true }],
  ['A "title\nx,name,id\n,a,1\n,b,2\n', { skipLines: 1, keyColumns: ['id'], valueColumns: [2] }],
])('imports %j', async (csv, options) => {
  expect(await fromCsv(csv, options)).toEqual([
    { key: 1, value: 'a' },
    { key: 2, value: 'b' },
  ]);
});

test.each<[string | Uint8Array, RegExp, Types?]>([
  ['Report\nkey,value\n1,a\n', /line 1: there is no column "key".*--skip-lines/],
  ['key,value\r\n1,"a\r\nb"\r\n\r\nx,c\r\n', /line 5: column 1 \(key\): expected an integer/],
  ['key,value\n1,a,b\n', /line 2: expected 2 cells/],
  ['key,value\n1,a\n2,"b\n', /line 3: this is not valid CSV/],
  ['key,value,note\n1,a,b\n', /line 1: the column "note" would be lost/],
  ['word,meaning\na,b\n', /line 1: .*--header or --no-header/, { key: Text, value: Text }],
  ['key,value\n1,01/02/2024\n', /line 2: .*01\/02\/2024/, { key: IntWritable, value: parseType('a.B=date') }],
  [Buffer.from('key,value\n1,\xe9\n', 'latin1'), /line 2: the text is not UTF-8/],
])('refuses bad input %#, naming the line and the cause', async (csv, message, types) => {
  await expect(fromCsv(csv, {}, types)).rejects.toThrow(message);
});
