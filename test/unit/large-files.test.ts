// Enough codec work to start worker threads, on a machine with more than one core.
import { readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { BytesWritable, closeOrAbort, IntWritable, SequenceFileReader, SequenceFileWriter, Text } from 'hadoop-seqfile';
import { expect, test } from 'vitest';
import { outputOf, ROOT, run } from '../support/process.js';
import { tempDir } from '../support/temp.js';
import { collect, encodeRows, fault, hex, markerOffsets, noise, readSplit, readUntilError } from './support/files.js';

let threads = 0;
process.on('worker', () => threads++);

const digits = hex(noise(4_000_000));
const records = Array.from({ length: 40_000 }, (_, key) => ({ key, value: digits.slice(200 * key, 200 * key + 200) }));

function expectPrefix(found: { key: unknown; value: unknown }[], length: number): void {
  expect(found.length).toBe(length);
  expect(found.findIndex(({ key, value }, i) => key !== i || value !== records[i].value)).toBe(-1);
}

test.each([
  ['block', 'zlib', 'auto'],
  ['record', 'zlib', 'auto'],
  ['block', 'gzip', 'portable'],
  ['block', 'snappy', 'auto'],
  ['block', 'lz4', 'auto'],
  ['record', 'lz4', 'portable'],
  ['block', 'zstd', 'auto'],
] as const)('%s %s (%s) keeps its order, and stops at damage in the middle', async (compression, codec, backend) => {
  const bytes = await encodeRows(records, { compression, codec, backend, blockSize: 100_000, syncInterval: 100_000 });
  const whole = await readUntilError(bytes, { backend });
  expect(whole.error).toBeUndefined();
  expectPrefix(whole.records, records.length);

  const markers = markerOffsets(bytes);
  const marker = markers[markers.length >> 1];
  const intact = (await readSplit(bytes, 0, marker)).length;
  // Past the marker and the lengths, into the first compressed stream.
  const stream = marker + (compression === 'block' ? 24 : 32);
  const damaged = await readUntilError(bytes.fill(0xff, stream, stream + 8), { backend });
  expect(damaged.error).toMatchObject({
    ...fault('BAD_COMPRESSED_DATA'),
    offset: compression === 'block' ? marker : marker + 20,
  });
  expectPrefix(damaged.records, intact);
  expect(threads > 0).toBe(availableParallelism() > 1);
});

test('values that expand past the size of one task all arrive', async () => {
  const large = Array.from({ length: 30 }, (_, key) => ({ key, value: String(key % 10).repeat(1_000_000) }));
  const { records: found, error } = await readUntilError(await encodeRows(large, { compression: 'record' }));
  expect(error).toBeUndefined();
  expect(found.map(({ key, value }, i) => key === i && value === large[i].value)).toEqual(large.map(() => true));
});

// A file is done with each buffer once it is written, so the writer uses them again.
test.each([{}, { codec: 'snappy' }, { codec: 'zlib' }, { compression: 'record', codec: 'lz4' }] as const)(
  'a file written with %o holds the bytes that are written in memory',
  async (layout) => {
    const path = join(tempDir(), 'file');
    const options = { ...layout, sync: '0123456789abcdef'.repeat(2), blockSize: 100_000, syncInterval: 100_000 };
    const writer = await SequenceFileWriter.create(path, { key: IntWritable, value: Text, ...options });
    await closeOrAbort(writer, () => writer.appendAll(records));
    expect(Buffer.compare(readFileSync(path), await encodeRows(records, options))).toBe(0);
  },
);

// The reader uses again the memory that it read stored blocks into.
test.each(['snappy', 'zlib'] as const)('%s blocks of every size stay as they were read', async (codec) => {
  const path = join(tempDir(), 'file');
  const sizes = [10, 20_000, 300_000, 700_000, 2 ** 20, 2 ** 21 - 200, 2 ** 21 - 1000, 3_000_000, 600_000, 600_000];
  const values = [...sizes, ...sizes.toReversed(), ...sizes].map((size, i) => noise(size, i + 1));
  const types = { key: IntWritable, value: BytesWritable };
  const writer = await SequenceFileWriter.create(path, { ...types, codec, blockSize: 1 });
  await closeOrAbort(writer, () => writer.appendAll(values.map((value, key) => ({ key, value }))));

  await using reader = await SequenceFileReader.open(path, types);
  const found = [];
  while (found.length < 12) found.push(await reader.read());
  const { position } = reader;
  for await (const record of reader) if (found.push(record) === 20) break;
  await reader.seek(position);
  found.push(...(await collect(reader)));
  const keys = [...values.keys()];
  expect(found.map(({ key }) => key)).toEqual([...keys.slice(0, 20), ...keys.slice(12)]);
  expect(found.filter(({ key, value }) => Buffer.compare(value, values[key]) !== 0).length).toBe(0);
});

test('merging holds on to no input that it has finished', async () => {
  const path = join(tempDir(), 'file');
  writeFileSync(path, await encodeRows(records.slice(0, 2500), { syncInterval: 100_000 }));
  const script = `
    import { mergeFiles } from 'hadoop-seqfile';
    let held;
    const onProgress = (bytes) => {
      if (held || bytes < 150e6) return;
      gc();
      gc();
      held = process.memoryUsage().arrayBuffers;
    };
    await mergeFiles(Array(300).fill(process.argv[1]), { write() {}, commit() {}, abort() {} }, { onProgress });
    console.log(held);`;
  const flags = ['--expose-gc', '--input-type=module', '--eval'];
  expect(Number(await outputOf(run(process.execPath, [...flags, script, path], { cwd: ROOT })))).toBeLessThan(30e6);
});

test.each([1, 2])(
  'writing 1 GB of LZ4 to a sink that never waits takes little memory (%i threads)',
  async (threads) => {
    const script = `
    import { syncBuiltinESMExports } from 'node:module';
    import os from 'node:os';
    os.availableParallelism = () => ${threads};
    syncBuiltinESMExports();
    const { IntWritable, SequenceFileWriter, Text } = await import('hadoop-seqfile');
    const value = Array.from({ length: 1e4 }, (_, i) => String((i * i) % 9973).padEnd(10)).join('');
    const sink = { write() {}, commit() {}, abort() {} };
    const writer = await SequenceFileWriter.create(sink, { key: IntWritable, value: Text, codec: 'lz4' });
    for (let key = 0; key < 1e4; key++) await writer.append(key, value);
    await writer.close();
    console.log(process.resourceUsage().maxRSS);`;
    const kilobytes = await outputOf(run(process.execPath, ['--input-type=module', '--eval', script], { cwd: ROOT }));
    expect(Number(kilobytes)).toBeLessThan(300_000);
  },
);
