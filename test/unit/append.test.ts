import {
  appendFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { decodeSequenceFile, followRecords, SequenceFileReader, SequenceFileWriter, Text } from 'hadoop-seqfile';
import { describe, expect, test, vi } from 'vitest';
import { expectFailure, seqfile, startSeqfile } from '../support/seqfile.js';
import { tempDir } from '../support/temp.js';
import { appendRows, rowWriter } from './support/append.js';
import { collect, encodeRows, fault, LAYOUTS, rows, TYPES } from './support/files.js';

const newPath = () => join(tempDir(), 'log.seq');
const fileOf = (bytes: Uint8Array) => join(tempDir({ 'log.seq': bytes }), 'log.seq');
const until = (check: () => unknown) => vi.waitUntil(check, { timeout: 20_000, interval: 10 });
const ten = rows(10);

function expectUntouched(path: string, bytes: Uint8Array): void {
  expect(readFileSync(path).equals(bytes)).toBe(true);
  expect(readdirSync(dirname(path))).toEqual(['log.seq']);
}

describe.each(LAYOUTS)('%s', (compression) => {
  test('an append keeps the header, and takes its layout from it', async () => {
    const path = newPath();
    await appendRows(path, ten.slice(0, 5), { compression, metadata: { a: 'first' } });
    await appendRows(path, ten.slice(5), { metadata: { a: 'second' } });
    const reader = await SequenceFileReader.open(path);
    expect(reader.header).toMatchObject({ compression, metadata: { a: 'first' } });
    expect(await collect(reader)).toEqual(ten);
  });

  test('a cut or zeroed tail is refused', async () => {
    const whole = await encodeRows(rows(40), { compression });
    const zeroed = Buffer.concat([whole, Buffer.alloc(300_000)]);
    for (const bytes of [whole.subarray(0, -1), whole.subarray(0, -9), zeroed, whole.subarray(0, 30)]) {
      const path = fileOf(bytes);
      await expect(appendRows(path, ten)).rejects.toThrow(/seqfile recover/);
      expectUntouched(path, bytes);
    }
  });

  test('an aborted append is cut back', async () => {
    const bytes = await encodeRows(ten, { compression });
    const path = fileOf(bytes);
    const writer = await rowWriter(path, { append: true, blockSize: 1000 });
    await writer.appendAll(rows(40_000));
    await until(() => statSync(path).size > bytes.length);
    await writer.abort();
    expectUntouched(path, bytes);
  });

  test('a live file has its header at once, and keeps what was flushed', async () => {
    const path = newPath();
    const writer = await rowWriter(path, { compression, live: true });
    expect(await decodeSequenceFile(path)).toEqual([]);
    await writer.appendAll(ten);
    await Promise.all([writer.flush(), writer.flush()]);
    expect(await decodeSequenceFile(path)).toEqual(ten);
    const flushed = readFileSync(path);
    await writer.appendAll(rows(100_000));
    await writer.abort();
    expectUntouched(path, flushed);
    await expect(writer.flush()).rejects.toMatchObject(fault('CLOSED'));
  });

  test('a follower gives each record once, however the bytes arrive', async () => {
    const bytes = await encodeRows(rows(30), { compression });
    const path = fileOf(new Uint8Array(0));
    const stop = new AbortController();
    const found: unknown[] = [];
    const following = (async () => {
      for await (const record of followRecords(path, { pollInterval: 1, signal: stop.signal })) found.push(record);
    })();
    for (let at = 0; at < bytes.length; at += 13) {
      appendFileSync(path, bytes.subarray(at, at + 13));
      await new Promise((resolve) => setTimeout(resolve, 2));
    }
    await until(() => found.length >= 30);
    stop.abort();
    await following;
    expect(found).toEqual(rows(30));
  });
});

test('only the tail is checked', async () => {
  const bytes = (await encodeRows(rows(100))).fill(0, 200, 250);
  const path = fileOf(bytes);
  await appendRows(path, ten);
  expect(statSync(path).size).toBeGreaterThan(bytes.length);
});

test.each([
  [{ codec: 'gzip' }, 'TYPE_MISMATCH'],
  [{ compression: 'record' }, 'TYPE_MISMATCH'],
  [{ key: Text as never }, 'TYPE_MISMATCH'],
  [{ overwrite: true }, 'INVALID_OPTION'],
  [{ blockSize: -1 }, 'INVALID_OPTION'],
] as const)('an append with wrong options is refused (%#)', async (options, code) => {
  const bytes = await encodeRows(ten, { codec: 'snappy' });
  const path = fileOf(bytes);
  await expect(appendRows(path, ten, options)).rejects.toMatchObject(fault(code));
  expectUntouched(path, bytes);
});

test('an older version is refused', async () => {
  const bytes = await encodeRows([]);
  const old = Buffer.concat([bytes.subarray(0, -20).with(3, 5), bytes.subarray(-16)]);
  await expect(appendRows(fileOf(old), ten)).rejects.toMatchObject(fault('UNSUPPORTED_VERSION'));
});

test('an aborted append to a missing file leaves nothing, and an ordinary file cannot flush', async () => {
  const path = newPath();
  await (await rowWriter(path, { append: true })).abort();
  const ordinary = await rowWriter(path);
  await expect(ordinary.flush()).rejects.toThrow(/live: true/);
  await ordinary.abort();
  expect(readdirSync(dirname(path))).toEqual([]);
});

test('marks that are still unknown reject when the file is discarded', async () => {
  const writer = await rowWriter(newPath(), { compression: 'block' });
  const mark = writer.mark();
  await writer.abort();
  await expect(mark).rejects.toMatchObject(fault('CLOSED'));
});

test('a second writer is refused, and what another program adds is left alone', async () => {
  const path = newPath();
  const writer = await rowWriter(path, { live: true });
  await expect(appendRows(path, ten)).rejects.toMatchObject(fault('FILE_BUSY'));
  appendFileSync(path, 'foreign');
  const bytes = readFileSync(path);
  await writer.appendAll(ten);
  await expect(writer.close()).rejects.toMatchObject(fault('FILE_CHANGED'));
  expectUntouched(path, bytes);
});

test('a failing sink rejects flush and close, and is aborted', async () => {
  const sink = { write: vi.fn(), flush: () => Promise.reject(new Error('gone')), commit: vi.fn(), abort: vi.fn() };
  const writer = await SequenceFileWriter.create(sink, TYPES);
  await expect(writer.flush()).rejects.toThrow('gone');
  await expect(writer.close()).rejects.toThrow('gone');
  expect([sink.commit.mock.calls.length, sink.abort.mock.calls.length]).toEqual([0, 1]);
});

test.each(['cut', 'replaced', 'removed'])('a follower notices that its file was %s', async (how) => {
  const path = fileOf(await encodeRows(ten));
  const records = followRecords(path, { pollInterval: 1 });
  await records.next();
  writeFileSync(`${path}.new`, await encodeRows(rows(50), { sync: '0'.repeat(32) }));
  if (how === 'cut') truncateSync(path, 100);
  else if (how === 'removed') rmSync(path);
  else renameSync(`${path}.new`, path);
  await expect(collect(records)).rejects.toThrow(`the file was ${how}`);
});

describe('the command', () => {
  const append = (path: string) => ['write', '-o', path, '--append', '--key', 'int', '--value', 'text'];

  test('appenders that race add all of their records or none', async () => {
    const path = fileOf(await encodeRows([]));
    const outcomes = await Promise.all(
      [0, 1, 2, 3].map((key) => seqfile(append(path), { stdin: `${key}\tx\n`.repeat(80_000) })),
    );
    const counts = [0, 0, 0, 0];
    await (await SequenceFileReader.open(path, TYPES)).forEach((key) => void counts[key]++);
    expect(counts).toEqual(outcomes.map(({ status }) => (status === 0 ? 80_000 : 0)));
    expect(counts).toContain(80_000);
    for (const outcome of outcomes) if (outcome.status !== 0) expectFailure(outcome, 1, /another writer/);
  });

  test.skipIf(process.platform === 'win32')('Ctrl-C cuts an append back', async () => {
    const bytes = await encodeRows(ten);
    const path = fileOf(bytes);
    const { child, outcome } = startSeqfile(append(path));
    child.stdin.write('1\tmore\n'.repeat(200_000));
    await until(() => statSync(path).size > bytes.length);
    child.kill('SIGINT');
    expect((await outcome).status).toBe(130);
    expectUntouched(path, bytes);
  });

  test('cat --follow prints what is flushed, and ends at --limit or a signal', async () => {
    const path = newPath();
    const writer = await rowWriter(path, { live: true, codec: 'zlib' });
    const [limited, endless] = [
      startSeqfile(['cat', path, '--follow', '--limit', '2']),
      startSeqfile(['cat', path, '-f']),
    ];
    let printed = '';
    endless.child.stdout.on('data', (chunk) => {
      printed += chunk;
    });
    for (const key of [1, 2, 3]) {
      await writer.append(key, 'x');
      await writer.flush();
      await until(() => printed.endsWith(`${key}\tx\n`));
    }
    expect(await limited.outcome).toMatchObject({ status: 0, stdout: '1\tx\n2\tx\n' });
    endless.child.kill('SIGINT');
    expect(await endless.outcome).toMatchObject({ stdout: '1\tx\n2\tx\n3\tx\n', stderr: '' });
    await writer.close();
    expect(existsSync(join(dirname(path), '.log.seq.lock'))).toBe(false);
  });
});
