import { deflateSync, gzipSync, inflateSync } from 'node:zlib';
import * as seq from 'hadoop-seqfile';
import { describe, expect, test } from 'vitest';
import { file, header, record } from './support/by-hand.js';
import {
  BACKENDS,
  CODECS,
  encodeRows,
  fault,
  fromHex,
  hex,
  int,
  noise,
  readUntilError,
  rows,
} from './support/files.js';

const sample = Buffer.from(
  rows(40)
    .map(({ value }) => value)
    .join(),
);

async function compress(codec: seq.CodecName, input: Uint8Array, backend: seq.Backend): Promise<Buffer> {
  const output = new seq.ByteWriter();
  (await seq.codecs[codec].loadCompressor?.(backend, undefined))?.(input, output, 2 ** 30);
  return Buffer.from(output.written());
}

/** Reads a file whose one value is stored as these bytes. */
async function readStored(codec: seq.CodecName, stored: Uint8Array, options: seq.ReaderOptions) {
  const head = header({ value: 'x.Bytes', compression: 'record', codec: seq.codecs[codec].className });
  const { records, error } = await readUntilError(file(head, record(int(1), stored)), options);
  return { value: records[0] && Buffer.from(records[0].value as Uint8Array), error };
}

describe.each(BACKENDS)('%s back end', (backend) => {
  describe.each(CODECS)('%s', (codec) => {
    test('empty, incompressible and repetitive values survive, on either back end', async () => {
      for (const input of [new Uint8Array(0), noise(1), noise(13), noise(300_000), new Uint8Array(3_000_000)]) {
        const stored = await compress(codec, input, backend);
        for (const reading of BACKENDS)
          expect((await readStored(codec, stored, { backend: reading })).value?.equals(input)).toBe(true);
      }
    });

    test('1,000 RECORD values each decode alone', async () => {
      const bytes = await encodeRows(rows(1000), { compression: 'record', codec, backend });
      expect(await seq.decodeSequenceFile(bytes, { backend })).toEqual(rows(1000));
    });

    test('joined streams decode in full', async () => {
      const stored = await compress(codec, sample, backend);
      expect((await readStored(codec, file(stored, stored), { backend })).value).toEqual(file(sample, sample));
    });

    test('the decompressed size is limited exactly', async () => {
      const stored = await compress(codec, new Uint8Array(100_000), backend);
      const read = (maxDecompressedBytes: number) =>
        readStored(codec, stored, { backend, limits: { maxDecompressedBytes } });
      expect((await read(99_999)).error).toMatchObject(fault('LIMIT_EXCEEDED'));
      expect((await read(100_000)).value?.length).toBe(100_000);
    });
  });

  test.each([...CODECS, 'lzo'] as const)('damaged %s data gives an error, and the codec still works', async (codec) => {
    // Four literals, a match of eight bytes and the end mark.
    const [plain, stored] =
      codec === 'lzo'
        ? [Buffer.from('abcdabcdabcd'), file(int(12), int(10), fromHex('1561626364ec00110000'))]
        : [sample, await compress(codec, sample, backend)];
    const hasChecksum = ['zlib', 'deflate', 'gzip', 'bzip2'].includes(codec);
    for (let at = 0; at < stored.length; at++) {
      expect((await readStored(codec, stored.subarray(0, at), { backend })).error, `cut ${at}`).toMatchObject(
        fault('BAD_COMPRESSED_DATA'),
      );
      for (const mask of [0x01, 0x80, 0xff]) {
        const { value, error } = await readStored(codec, Uint8Array.from(stored).with(at, stored[at] ^ mask), {
          backend,
        });
        if (error) expect(error).toMatchObject({ ...fault('BAD_COMPRESSED_DATA'), offset: expect.any(Number) });
        else if (hasChecksum) expect(hex(value)).toBe(hex(plain));
      }
    }
    expect((await readStored(codec, stored, { backend })).value).toEqual(plain);
  });

  test.each([
    ['snappy', 218_422],
    ['lz4', 261_100],
  ] as const)("%s chunks fit Hadoop's buffer", async (codec, most) => {
    const stored = await compress(codec, noise(5_000_000), backend);
    let total = 0;
    for (let at = 0; at < stored.length; at += 8 + stored.readInt32BE(at + 4)) {
      expect(stored.readInt32BE(at)).toBeLessThanOrEqual(most);
      expect(stored.readInt32BE(at + 4)).toBeLessThanOrEqual(256 * 1024);
      total += stored.readInt32BE(at);
    }
    expect(total).toBe(5_000_000);
  });

  test.each(['snappy', 'lz4'] as const)(
    'two %s frames of three chunks and a trailing zero decode in full',
    async (codec) => {
      const chunk = (await compress(codec, sample, backend)).subarray(4);
      const frame = file(int(3 * sample.length), chunk, chunk, chunk);
      expect((await readStored(codec, file(frame, frame, int(0)), { backend })).value).toEqual(
        file(...Array(6).fill(sample)),
      );
    },
  );

  test('bzip2 is written with BZh, and read without BZ too', async () => {
    const stored = await compress('bzip2', sample, backend);
    expect(stored.toString('latin1', 0, 3)).toBe('BZh');
    expect((await readStored('bzip2', stored.subarray(2), { backend })).value).toEqual(sample);
  });

  test('zlib and gzip have their standard wrappers', async () => {
    expect(inflateSync(await compress('zlib', sample, backend))).toEqual(sample);
    expect((await readStored('deflate', deflateSync(sample), { backend })).value).toEqual(sample);
    expect((await readStored('gzip', gzipSync(sample), { backend })).value).toEqual(sample);
  });

  test('zstd reads past skippable frames and checksums', async () => {
    const zeros = new Uint8Array(1_000_000);
    const skippable = fromHex('502a4d1803000000010203');
    const emptyWithChecksum = fromHex('28b52ffd240001000099e9d851');
    const stored = file(skippable, emptyWithChecksum, await compress('zstd', zeros, backend));
    expect((await readStored('zstd', stored, { backend })).value?.equals(zeros)).toBe(true);
  });

  test('the level takes effect', async () => {
    const sizeAt = async (level: number) =>
      (await encodeRows(rows(2000), { codec: 'zlib', level, backend, blockSize: 1e6 })).length;
    expect(await sizeAt(9)).toBeLessThan((await sizeAt(0)) / 2);
  });
});

test.each(['record', 'block'] as const)("a user's codec writes and reads %s files", async (compression) => {
  const invert = (bytes: Uint8Array) => bytes.map((byte) => ~byte);
  const codec = seq.defineCodec({ className: 'x.Invert', compress: invert, decompress: invert });
  const bytes = await encodeRows(rows(50), { compression, codec });
  expect(await seq.decodeSequenceFile(bytes, { codecs: [codec] })).toEqual(rows(50));
  await expect(seq.decodeSequenceFile(bytes)).rejects.toMatchObject(fault('UNKNOWN_CODEC'));

  // This codec makes nothing of an empty buffer.
  const valueless = [{ key: 1, value: null }];
  const empty = await seq.encodeSequenceFile(valueless, {
    key: seq.IntWritable,
    value: seq.NullWritable,
    compression,
    codec,
  });
  expect(await seq.decodeSequenceFile(empty, { codecs: [codec] })).toEqual(valueless);
});
