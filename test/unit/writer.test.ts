import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { decodeSequenceFile, type LayoutOptions, SequenceFileWriter } from 'hadoop-seqfile';
import { describe, expect, test, vi } from 'vitest';
import { short } from './support/by-hand.js';
import {
  encodeRows,
  fault,
  fromHex,
  int,
  LAYOUTS,
  markerOffsets,
  openRows,
  readSplit,
  rows,
  SYNC,
  scratchDirectory,
  TYPES,
} from './support/files.js';

async function start(options: LayoutOptions & { overwrite?: boolean } = {}, directory = scratchDirectory()) {
  const path = join(directory, 'out');
  return { directory, path, writer: await SequenceFileWriter.create(path, { ...TYPES, sync: SYNC, ...options }) };
}

function mockSink(write: () => void | Promise<void>) {
  return { write: vi.fn(write), commit: vi.fn(), abort: vi.fn() };
}

describe.each(LAYOUTS)('%s', (compression) => {
  test('refused records leave no trace in the file', async () => {
    const { path, writer } = await start({
      compression,
      syncInterval: 100,
      blockSize: 100,
      limits: { maxRecordBytes: 500 },
    });
    for (const { key, value } of rows(30)) {
      await expect(writer.append('1' as never, value)).rejects.toThrow(/key as .*IntWritable.*the string "1"/);
      await expect(writer.append(key, 'half \ud800')).rejects.toMatchObject(fault('INVALID_VALUE'));
      await expect(writer.append(key, 'x'.repeat(600))).rejects.toMatchObject(fault('LIMIT_EXCEEDED'));
      await expect(writer.appendRaw(int(key), fromHex('0561'))).rejects.toMatchObject(fault('INVALID_VALUE'));
      await expect(writer.appendAll([{ key: 2 ** 31, value }])).rejects.toMatchObject(fault('INVALID_VALUE'));
      await (key % 2 ? writer.append(key, value) : writer.appendRaw(int(key), short(value)));
    }
    await writer.close();
    expect(new Uint8Array(readFileSync(path))).toEqual(await encodeRows(rows(30), { compression }));
  });

  test('after each explicit sync a split can begin', async () => {
    const { path, writer } = await start({ compression });
    for (const { key, value } of rows(10)) {
      await writer.sync();
      await writer.sync();
      await writer.append(key, value);
    }
    await writer.close();
    const splits = markerOffsets(readFileSync(path)).map((offset) => readSplit(path, offset, offset + 1));
    expect(await Promise.all(splits)).toEqual(rows(10).map((row) => [row]));
  });

  test('batches are copied, but not those without values', async () => {
    const bytes = await encodeRows(rows(50), { compression });
    const { path, writer } = await start({ compression });
    for await (const batch of (await openRows(bytes)).rawBatches({ keysOnly: true })) {
      await expect(writer.appendBatch(batch)).rejects.toMatchObject(fault('INVALID_VALUE'));
    }
    for await (const batch of (await openRows(bytes)).rawBatches()) await writer.appendBatch(batch);
    await writer.close();
    expect(await decodeSequenceFile(path)).toEqual(rows(50));
  });

  test('a write that fails unawaited is reported by close', async () => {
    const sink = mockSink(() => Promise.reject(new Error('disk full')));
    const writer = await SequenceFileWriter.create(sink, { ...TYPES, compression });
    for (let key = 0; key < 30; key++) {
      void writer.append(key, 'x'.repeat(200_000));
      await nextTurn();
    }
    await expect(writer.close()).rejects.toMatchObject({ ...fault('IO_ERROR'), reason: 'disk full' });
    expect(sink.commit).not.toHaveBeenCalled();
    expect(sink.abort).toHaveBeenCalledOnce();
  });

  test('a stalled sink stops the source from being read', async () => {
    let resume = () => {};
    const stall = new Promise<void>((resolve) => {
      resume = resolve;
    });
    const writer = await SequenceFileWriter.create(
      mockSink(() => stall),
      { ...TYPES, compression },
    );
    let taken = 0;
    function* source() {
      for (; taken < 300; taken++) yield { key: taken, value: 'x'.repeat(100_000) };
    }
    const appending = writer.appendAll(source());
    for (let turn = 0; turn < 300; turn++) await nextTurn();
    expect(taken).toBeLessThan(200);
    resume();
    await appending;
    await writer.close();
    expect(taken).toBe(300);
  });
});

test('a file appears only on close, and takes nothing afterwards', async () => {
  const { directory, writer } = await start();
  await writer.appendAll(rows(50_000));
  expect(readdirSync(directory)).toEqual([expect.stringMatching(/^\./)]);
  await writer.close();
  await writer.close();
  await writer.abort();
  expect(readdirSync(directory)).toEqual(['out']);
  await expect(writer.append(1, 'a')).rejects.toMatchObject(fault('CLOSED'));
});

test('abort leaves nothing', async () => {
  const { directory, writer } = await start();
  await writer.appendAll(rows(50_000));
  await writer.abort();
  expect(readdirSync(directory)).toEqual([]);
  await expect(writer.close()).rejects.toMatchObject(fault('CLOSED'));
});

test('a source that throws discards the file', async () => {
  const { directory, writer } = await start();
  const failure = new Error('the query failed');
  async function* source() {
    yield* rows(5);
    throw failure;
  }
  await expect(writer.appendAll(source())).rejects.toBe(failure);
  await expect(writer.close()).rejects.toMatchObject({ ...fault('CLOSED'), cause: failure });
  expect(readdirSync(directory)).toEqual([]);
});

test('an existing file is replaced only on request and on close, and its stale checksums go', async () => {
  const directory = scratchDirectory();
  writeFileSync(join(directory, 'out'), 'old', { mode: 0o600 });
  writeFileSync(join(directory, '.out.crc'), 'crc');
  const { mode } = statSync(join(directory, 'out'));
  await expect(start({}, directory)).rejects.toMatchObject(fault('ALREADY_EXISTS'));
  await (await start({ overwrite: true }, directory)).writer.abort();
  const { path, writer } = await start({ overwrite: true }, directory);
  await writer.appendAll(rows(3));
  expect(readFileSync(path, 'utf8')).toBe('old');
  await writer.close();
  expect(await decodeSequenceFile(path)).toEqual(rows(3));
  expect(readdirSync(directory)).toEqual(['out']);
  expect(statSync(path).mode).toBe(mode);
});

test('of two writers to one path, the later to close is refused', async () => {
  const { directory, path, writer } = await start();
  const rival = await start({}, directory);
  await writer.appendAll(rows(2));
  await writer.close();
  await expect(rival.writer.close()).rejects.toMatchObject(fault('ALREADY_EXISTS'));
  expect(await decodeSequenceFile(path)).toEqual(rows(2));
  expect(readdirSync(directory)).toEqual(['out']);
});

test.each([
  { compression: 'BLOCK' },
  { codec: 'brotli' },
  { codec: 'lzo' },
  { compression: 'none', codec: 'zlib' },
  { codec: 'zlib', level: 10 },
  { codec: 'snappy', level: 1 },
  { blockSize: 0 },
  { syncInterval: 1.5 },
  { sync: 'abc' },
  { metadata: { a: 1 } },
  { key: 'int' },
  { limits: { most: 1 } },
])('%j is refused before a file is made', async (options) => {
  const directory = scratchDirectory();
  await expect(start(options as LayoutOptions, directory)).rejects.toMatchObject(fault('INVALID_OPTION'));
  expect(readdirSync(directory)).toEqual([]);
});

test('metadata that is not UTF-8 survives a copy, and markers are random by default', async () => {
  const metadata = [[fromHex('ff'), fromHex('0080')]] as const;
  const write = async (pairs: LayoutOptions['metadata']) =>
    (await openRows(await encodeRows([], { metadata: pairs, sync: undefined }))).header;
  const original = await write(metadata);
  const copy = await write(original.metadataBytes);
  expect(copy.metadataBytes).toEqual(metadata);
  expect(copy.sync).not.toEqual(original.sync);
});
