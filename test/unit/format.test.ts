import { deflateSync, gzipSync } from 'node:zlib';
import { decodeSequenceFile, LongWritable, SequenceFileReader } from 'hadoop-seqfile';
import { describe, expect, test } from 'vitest';
import { block, file, header, MARKER, record, short } from './support/by-hand.js';
import {
  chunked,
  collect,
  encodeRows,
  fault,
  fromHex,
  int,
  LAYOUTS,
  openRows,
  readUntilError,
  rows,
} from './support/files.js';

const first = record(int(1), short('a'));
const expected = [
  { key: 1, value: 'a' },
  { key: 2, value: 'b' },
];
const buffers = [fromHex('0404'), file(int(1), int(2)), fromHex('0202'), file(short('a'), short('b'))];
const deflated = buffers.map((buffer) => deflateSync(buffer));

describe('header versions', () => {
  test.each([1, 2, 3, 4, 5, 6])('version %i, uncompressed', async (version) => {
    const bytes = file(header({ version }), first, version > 1 ? MARKER : file(), record(int(2), short('b')));
    const reader = await openRows(bytes);
    expect(reader.header).toMatchObject({ version, compression: 'none', length: header({ version }).length });
    expect(await collect(reader)).toEqual(expected);
    expect(await decodeSequenceFile(chunked(bytes, 1))).toEqual(expected);
  });

  test.each([3, 4, 5, 6])('version %i, RECORD', async (version) => {
    const body = expected.map(({ key, value }) => record(int(key), deflateSync(short(value))));
    expect(await decodeSequenceFile(file(header({ version, compression: 'record' }), ...body))).toEqual(expected);
  });

  test.each([4, 5, 6])('version %i, BLOCK', async (version) => {
    expect(await decodeSequenceFile(file(header({ version, compression: 'block' }), block(2, deflated)))).toEqual(
      expected,
    );
  });
});

describe('errors', () => {
  test.each([
    ['an empty file', file(), 'EMPTY_FILE', /empty/],
    ['text', Buffer.from('hello, world\n'), 'NOT_SEQUENCE_FILE', /does not start with SEQ/],
    ['gzip', gzipSync('x'), 'NOT_SEQUENCE_FILE', /gzip/],
    ['a new RCFile', Buffer.from('RCF\x01\0\0'), 'RCFILE', /Hive RCFile/],
    ['an old RCFile', header({ key: 'org.apache.hadoop.hive.ql.io.RCFile$KeyBuffer' }), 'RCFILE', /Hive RCFile/],
    ['a newer version', header({ version: 7 }), 'UNSUPPORTED_VERSION', /version 7/],
    ['a nameless class', header({ key: '' }), 'BAD_HEADER', /class name/],
    ['a huge class name', file(Buffer.from('SEQ\x06'), fromHex('8c7fffffff')), 'BAD_HEADER', /2147483647/],
    ['a huge metadata count', file(header().subarray(0, -20), int(2 ** 31 - 1)), 'LIMIT_EXCEEDED', /maxMetadataBytes/],
  ] as const)('%s is refused on opening', async (_, bytes, code, message) => {
    await expect(SequenceFileReader.open(bytes, { name: 'in.seq' })).rejects.toMatchObject({
      ...fault(code),
      file: 'in.seq',
      reason: expect.stringMatching(message),
    });
  });

  test('a wrong declared type names both classes', async () => {
    await expect(SequenceFileReader.open(header(), { key: LongWritable })).rejects.toMatchObject({
      ...fault('TYPE_MISMATCH'),
      reason: expect.stringMatching(/IntWritable.*LongWritable/),
    });
  });

  test('an unknown codec leaves the header readable, and is named on reading', async () => {
    const reader = await SequenceFileReader.open(
      file(header({ value: 'x.Proto', compression: 'record', codec: 'x.Codec' }), first),
    );
    expect(reader.header).toMatchObject({ valueClass: 'x.Proto', codecClass: 'x.Codec' });
    await expect(reader.read()).rejects.toMatchObject({
      ...fault('UNKNOWN_CODEC'),
      reason: expect.stringContaining('x.Codec'),
    });
  });

  test.each(LAYOUTS)('a zero-filled tail follows the intact records: %s', async (compression) => {
    const bytes = await encodeRows(rows(30), { compression });
    expect(await readUntilError(file(bytes, new Uint8Array(4096)))).toMatchObject({
      records: rows(30),
      error: { ...fault('ZERO_FILLED'), offset: bytes.length },
    });
  });

  test.each([
    ['a length of 2^31-1', [int(2 ** 31 - 1), int(4)], 'BAD_LENGTH'],
    ['a length of -2', [int(-2), int(4)], 'BAD_LENGTH'],
    ['a key longer than its record', [int(6), int(7)], 'BAD_LENGTH'],
    ['a negative key length', [int(6), int(-1)], 'BAD_LENGTH'],
    ['a foreign marker', [int(-1), new Uint8Array(16)], 'BAD_SYNC'],
    ['a value that overruns its record', [record(int(2), fromHex('7f61'))], 'BAD_RECORD'],
    ['a value of negative length', [record(int(2), fromHex('ff'))], 'BAD_RECORD'],
  ] as const)('%s is reported with its offset', async (_, damage, code) => {
    expect(await readUntilError(file(header(), first, ...damage, first))).toMatchObject({
      records: [expected[0]],
      error: { ...fault(code), isDamage: true, offset: header().length + first.length },
    });
  });

  test('a huge length in a stream is refused without reading on', async () => {
    async function* stream() {
      yield file(header(), int(2 ** 31 - 1), int(4));
      throw new Error('read too far');
    }
    expect((await readUntilError(stream())).error).toMatchObject(fault('LIMIT_EXCEEDED'));
  });

  test.each([1, 3, 127])('a block of 2 records that claims %i is refused', async (count) => {
    const { error } = await readUntilError(file(header({ compression: 'block' }), block(count, deflated)));
    expect(error).toMatchObject(fault('BAD_LENGTH'));
  });

  test('a record over a limit names the limit', async () => {
    const bytes = await encodeRows([{ key: 1, value: 'x'.repeat(2000) }]);
    const { error } = await readUntilError(bytes, { limits: { maxRecordBytes: 1000 } });
    expect(error).toMatchObject({
      ...fault('LIMIT_EXCEEDED'),
      reason: expect.stringContaining('limits.maxRecordBytes'),
    });
  });
});

test('keys and counts do not decompress values', async () => {
  const junk = fromHex('0badf00d');
  for (const bytes of [
    file(header({ compression: 'record' }), record(int(1), junk), record(int(2), junk)),
    file(header({ compression: 'block' }), block(2, [deflated[0], deflated[1], junk, junk])),
  ]) {
    expect(await collect((await openRows(bytes)).keys())).toEqual([1, 2]);
    expect(await (await openRows(bytes)).count()).toBe(2);
    expect((await readUntilError(bytes)).error).toMatchObject(fault('BAD_COMPRESSED_DATA'));
  }
});
