import fs from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { Readable, Writable } from 'node:stream';
import { pathToFileURL } from 'node:url';
import {
  checkOutput,
  decodeSequenceFile,
  listFiles,
  SequenceFileReader,
  SequenceFileWriter,
  type Source,
  type Target,
  Text,
} from 'hadoop-seqfile';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import {
  chunked,
  collect,
  encodeRows,
  fault,
  openRows,
  readUntilError,
  rows,
  scratchDirectory,
  TYPES,
} from './support/files.js';

const records = rows(5000);
const bytes = await encodeRows(records);

function saved(content: Uint8Array = bytes): string {
  // The name misleads on purpose: a file is recognised by its content.
  const path = join(scratchDirectory(), 'x.gz');
  fs.writeFileSync(path, content);
  return path;
}

describe('sources', () => {
  async function* reusingOneBuffer() {
    const buffer = Buffer.alloc(1000);
    for await (const chunk of chunked(bytes, 1000)) yield buffer.fill(chunk).subarray(0, chunk.length);
  }

  test.each<[string, () => Source]>([
    ['a path', saved],
    ['a URL', () => pathToFileURL(saved())],
    ['a Buffer at an offset', () => Buffer.concat([Buffer.alloc(3), bytes]).subarray(3)],
    ['an ArrayBuffer', () => bytes.slice().buffer],
    ['a Blob', () => new Blob([bytes])],
    ['a web stream', () => new Blob([bytes]).stream()],
    ['a Node stream', () => fs.createReadStream(saved())],
    ['a generator that reuses its buffer', reusingOneBuffer],
    ['short range reads', () => ({ size: bytes.length, read: async (at: number) => bytes.subarray(at, at + 99) })],
  ])('%s gives the records', async (_, source) => {
    expect(await decodeSequenceFile(source())).toEqual(records);
  });

  test.each<[string, () => Source, Parameters<typeof fault>[0]]>([
    ['a missing file', () => `${saved()}.missing`, 'NOT_FOUND'],
    ['a directory', scratchDirectory, 'INVALID_OPTION'],
    ['a number', () => 5 as never, 'INVALID_OPTION'],
    ['a stream of strings', () => Readable.from(['SEQ']), 'INVALID_OPTION'],
    ['an unknown scheme', () => 'nothing://host/file', 'UNSUPPORTED'],
    ['less than the stated size', () => ({ size: 1000, read: () => new Uint8Array(0) }), 'FILE_CHANGED'],
  ])('%s is refused', async (_, source, code) => {
    await expect(decodeSequenceFile(source())).rejects.toMatchObject(fault(code));
  });

  test('a source that fails mid-read is not taken for damage', async () => {
    const cause = new Error('connection reset');
    async function* stream() {
      yield bytes.subarray(0, 1000);
      throw cause;
    }
    const read = async (at: number) => (at > 100_000 ? Promise.reject(cause) : bytes.subarray(at, at + 1000));
    for (const source of [stream(), { size: bytes.length, read }]) {
      const result = await readUntilError(source);
      expect(result.error).toMatchObject({ ...fault('IO_ERROR'), isDamage: false, cause });
      expect(result.records).toEqual(records.slice(0, Math.max(result.records.length, 1)));
    }
  });

  test('the first records of a large Blob cost a small part of it', async () => {
    const blob = new Blob([await encodeRows(rows(100_000), { compression: 'record' })]);
    const slice = vi.spyOn(blob, 'slice');
    for await (const { key } of await openRows(blob)) if (key === 19) break;
    const fetched = slice.mock.calls.reduce((sum, [start = 0, end = blob.size]) => sum + end - start, 0);
    expect(fetched).toBeGreaterThan(0);
    expect(fetched).toBeLessThan(blob.size / 10);
  });

  test('a stalled stream gives what has arrived, and a broken loop destroys it', async () => {
    const stream = new Readable({ read() {} });
    stream.push(await encodeRows(rows(20), { compression: 'block' }));
    const reader = await openRows(stream);
    for await (const { key } of reader) if (key === 19) break;
    expect(stream.destroyed).toBe(true);
    await expect(reader.read()).rejects.toMatchObject(fault('CLOSED'));
  });

  test('a file that is replaced between two loops is noticed', async () => {
    const path = saved();
    const reader = await openRows(path);
    for await (const _ of reader) break;
    fs.writeFileSync(path, await encodeRows(rows(3)));
    await expect(collect(reader)).rejects.toMatchObject(fault('FILE_CHANGED'));
  });

  test.each<[string, (path: string) => Promise<unknown>]>([
    ['a finished loop', async (path) => collect(await openRows(path))],
    [
      'a broken loop',
      async (path) => {
        for await (const _ of await openRows(path)) break;
      },
    ],
    [
      'a broken loop over batches',
      async (path) => {
        for await (const _ of (await openRows(path)).batches()) break;
      },
    ],
    [
      'a throwing callback',
      async (path) => expect((await openRows(path)).forEach(vi.fn().mockRejectedValue(1))).rejects.toBe(1),
    ],
    ['a failed open', (path) => expect(SequenceFileReader.open(path, { key: Text })).rejects.toThrow()],
    [
      'damage',
      (path) => {
        fs.truncateSync(path, bytes.length - 1);
        return readUntilError(path);
      },
    ],
    ['close', async (path) => (await openRows(path)).close()],
    [
      'reading to the end',
      async (path) => {
        for (const reader = await openRows(path); await reader.read(); );
      },
    ],
    ['an aborted writer', async (path) => (await SequenceFileWriter.create(`${path}.new`, TYPES)).abort()],
  ])('no descriptor stays open after %s', async (_, use) => {
    const path = saved();
    const opened = vi.spyOn(fs, 'openSync');
    onTestFinished(() => opened.mockRestore());
    await use(path);
    expect(opened).toHaveBeenCalled();
    for (const { value } of opened.mock.results) expect(() => fs.fstatSync(value)).toThrow(/EBADF/);
  });
});

describe('targets', () => {
  test.each<[string, (path: string) => Target]>([
    ['a path', (path) => path],
    ['a URL', (path) => pathToFileURL(path)],
    ['a Node stream', (path) => fs.createWriteStream(path)],
    ['a web stream', (path) => new WritableStream({ write: (chunk) => fs.appendFileSync(path, chunk) })],
    ['a sink', (path) => ({ write: (chunk: Uint8Array) => fs.appendFileSync(path, chunk), commit() {}, abort() {} })],
  ])('%s takes the records', async (_, target) => {
    const path = join(scratchDirectory(), 'out');
    const writer = await SequenceFileWriter.create(target(path), TYPES);
    await writer.appendAll(records);
    await writer.close();
    expect(await decodeSequenceFile(path)).toEqual(records);
  });

  test.each<[string, () => Target]>([
    ['Node', () => new Writable({ write: (_chunk, _encoding, done) => done(new Error('broken')) })],
    ['web', () => new WritableStream({ write: () => Promise.reject(new Error('broken')) })],
  ])('a failing %s stream fails close', async (_, target) => {
    const writer = await SequenceFileWriter.create(target(), TYPES);
    await expect(writer.close()).rejects.toMatchObject({ ...fault('IO_ERROR'), reason: 'broken' });
  });
});

describe('listFiles', () => {
  function tree(): string {
    const root = scratchDirectory();
    const names = [
      'job/part-1',
      'job/part-0',
      'job/.part-0.crc',
      'job/_logs/history',
      'map/part-0/data',
      'map/part-0/index',
      'odd/a[1]',
      'odd/a1',
    ];
    for (const name of [...names, 'job/_SUCCESS', 'job/part-2']) {
      fs.mkdirSync(dirname(join(root, name)), { recursive: true });
      fs.writeFileSync(join(root, name), names.includes(name) ? 'x' : '');
    }
    return root;
  }

  test.each([
    ['job', ['job/part-0', 'job/part-1']],
    ['job/*', ['job/part-0', 'job/part-1']],
    ['job/part-[1-9]', ['job/part-1']],
    ['map', ['map/part-0/data']],
    ['map/part-0/index', ['map/part-0/index']],
    ['{job,map}/part-0', ['job/part-0', 'map/part-0/data']],
    ['**/part-0', ['job/part-0', 'map/part-0/data']],
    ['odd/a[1]', ['odd/a[1]']],
    ['odd/a?', ['odd/a1']],
  ])('%s', async (pattern, expected) => {
    const root = tree();
    expect((await listFiles(join(root, pattern))).map(({ path }) => relative(root, path))).toEqual(
      expected.map((name) => join(name)),
    );
  });

  test('an empty part is reported, and no match is an error', async () => {
    const root = tree();
    const onSkip = vi.fn();
    await listFiles(join(root, 'job'), { onSkip });
    expect(onSkip.mock.calls).toEqual([[join(root, 'job/part-2'), 'it is empty']]);
    for (const name of ['none', 'none-*'])
      await expect(listFiles(join(root, name))).rejects.toMatchObject(fault('NOT_FOUND'));
  });

  test('an output may not be or hold an input', async () => {
    const root = tree();
    const inputs = [join(root, 'job/part-0')];
    for (const output of [inputs[0], root])
      await expect(checkOutput(output, inputs)).rejects.toMatchObject(fault('INVALID_OPTION'));
    await expect(checkOutput(join(root, 'job/part'), inputs)).resolves.toBeUndefined();
  });
});
