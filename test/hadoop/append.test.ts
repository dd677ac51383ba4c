import { copyFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { decodeSequenceFile, deserialize, IntWritable, Text } from 'hadoop-seqfile';
import { describe, expect, test } from 'vitest';
import { tempDir } from '../support/temp.js';
import { appendRows, rowWriter } from '../unit/support/append.js';
import { fault, LAYOUTS, type Row, readUntilError, rows } from '../unit/support/files.js';
import { useHadoop } from './support/suite.js';

const hadoop = useHadoop();
const newPath = () => join(tempDir(), 'log.seq');
const ten = rows(10);

function hadoopAppends(path: string, records: Row[], options: object): Promise<number[]> {
  const values = records.map(({ value }) => value);
  return hadoop().call('append', { path, firstKey: records[0]?.key ?? 0, values, ...options });
}

async function expectBothRead(path: string, expected: Row[]): Promise<void> {
  const { records } = await hadoop().read({ path });
  expect(
    records.map(({ key, value }) => ({ key: deserialize(IntWritable, key), value: deserialize(Text, value) })),
  ).toEqual(expected);
  expect(await decodeSequenceFile(path)).toEqual(expected);
}

describe.each(LAYOUTS)('%s', (compression) => {
  test("we append to Hadoop's file, and remove its side file", async () => {
    const path = newPath();
    await hadoopAppends(path, ten.slice(0, 5), { compression, checksums: true });
    expect(readdirSync(dirname(path))).toContain('.log.seq.crc');
    await appendRows(path, ten.slice(5));
    expect(readdirSync(dirname(path))).toEqual(['log.seq']);
    await expectBothRead(path, ten);
  });

  test('Hadoop appends to ours, also after an empty append of ours', async () => {
    const path = newPath();
    await appendRows(path, ten.slice(0, 5), { compression });
    await appendRows(path, []);
    await hadoopAppends(path, ten.slice(5), { compression });
    await expectBothRead(path, ten);
  });

  test("we do not double the marker that Hadoop's empty append leaves", async () => {
    const path = newPath();
    await hadoopAppends(path, ten.slice(0, 5), { compression });
    await hadoopAppends(path, [], { compression });
    await appendRows(path, ten.slice(5));
    await expectBothRead(path, ten);
  });

  test("the bytes of an append equal Hadoop's, and so do the marks after the first", async () => {
    const [ours, theirs, records] = [newPath(), newPath(), rows(300)];
    await hadoopAppends(theirs, records.slice(0, 5), { compression });
    copyFileSync(theirs, ours);
    const lengths = await hadoopAppends(theirs, records.slice(5), { compression, interval: 500 });
    const writer = await rowWriter(ours, { append: true, backend: 'portable', syncInterval: 500, blockSize: 500 });
    const marks = records.slice(5).map(({ key, value }) => {
      const mark = writer.mark();
      writer.write(key, value);
      return mark;
    });
    await writer.close();
    expect(readFileSync(ours).equals(readFileSync(theirs))).toBe(true);
    expect((await Promise.all(marks)).slice(1)).toEqual(lengths.slice(1));
  });

  test('Hadoop reads what a live file has flushed', async () => {
    const path = newPath();
    const writer = await rowWriter(path, { compression, live: true });
    await writer.appendAll(ten);
    await writer.flush();
    await expectBothRead(path, ten);
    await writer.close();
  });
});

test('a DeflateCodec name is kept', async () => {
  const path = newPath();
  await hadoopAppends(path, ten.slice(0, 5), { compression: 'block', codec: 'deflate' });
  await appendRows(path, ten.slice(5), { codec: 'zlib' });
  expect((await hadoop().read({ path })).header.codecClass).toMatch(/DeflateCodec$/);
  await expectBothRead(path, ten);
});

test("Hadoop's side file is honoured", async () => {
  const [path, records] = [newPath(), rows(200)];
  await hadoopAppends(path, records, { checksums: true });
  await expectBothRead(path, records);
  const bytes = readFileSync(path);
  const at = bytes.indexOf('row 150');
  writeFileSync(path, bytes.fill('R', at, at + 1));
  await expect(hadoop().read({ path })).rejects.toThrow(/Checksum/);
  expect((await readUntilError(path)).error).toMatchObject({ ...fault('BAD_CHECKSUM'), offset: at - (at % 512) });
});
