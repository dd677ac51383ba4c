import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import fc from 'fast-check';
import {
  BytesWritable,
  type Damage,
  decodeSequenceFile,
  encodeSequenceFile,
  IntWritable,
  type LayoutOptions,
  MapFileWriter,
  type ReaderOptions,
  rawWritable,
  recoverFile,
  SequenceFileReader,
  type Source,
  serialize,
  Text,
  verifyFile,
} from 'hadoop-seqfile';
import { sequenceFileInput } from 'hadoop-seqfile/mapreduce';
import { describe, expect, test, vi } from 'vitest';
import { seqfile } from '../support/seqfile.js';
import { tempDir } from '../support/temp.js';
import { chunked, collect, fault, int, LAYOUTS, noise, TYPES } from './support/files.js';

const SYNC = 'a1b2c3d4e5f60718293a4b5c6d7e8f90';
const rows = (count: number, first = 0) =>
  Array.from({ length: count }, (_, i) => ({ key: first + i, value: `value ${first + i}${'.'.repeat(i % 7)}` }));
const encode = (records: ReturnType<typeof rows>, layout: LayoutOptions = {}) =>
  encodeSequenceFile(records, { ...TYPES, syncInterval: 400, blockSize: 300, sync: SYNC, ...layout });

async function salvage(source: Source, options: ReaderOptions = {}) {
  const damage: Damage[] = [];
  const records = await decodeSequenceFile(source, { ...options, onDamage: (range) => damage.push(range) });
  return { records, damage, codes: damage.map(({ error }) => error.code) };
}

/** Where each record, or its block, lies. */
async function placesIn(file: Uint8Array) {
  const batches = await collect((await SequenceFileReader.open(file)).rawBatches());
  return batches.flatMap((it) =>
    Array.from({ length: it.count }, (_, i) => ({ start: it.offsetOf(i), end: it.endOf(i) })),
  );
}

describe.each(LAYOUTS)('%s', (compression) => {
  const all = rows(100);
  const made = encode(all, { compression });

  test('a cut at any offset leaves exactly the whole records', async () => {
    const file = await encode(all.slice(0, 30), { compression });
    const places = await placesIn(file);
    for (let cut = places[0].start; cut <= file.length; cut++) {
      const { records, damage } = await salvage(file.subarray(0, cut));
      expect(records, `cut at ${cut}`).toEqual(all.slice(0, places.filter(({ end }) => end <= cut).length));
      const isStrictlyRead = await decodeSequenceFile(file.subarray(0, cut)).then(
        () => true,
        () => false,
      );
      expect(damage.length).toBe(isStrictlyRead ? 0 : 1);
    }
  });

  test('a zeroed or overwritten range costs its own records and at most one frame more, in any way of reading', async () => {
    const file = await made;
    const places = await placesIn(file);
    const cases = fc.tuple(
      fc.integer({ min: places[0].start, max: file.length - 90 }),
      fc.integer({ min: 50, max: 600 }),
      fc.nat(3),
    );
    const property = fc.asyncProperty(cases, async ([start, length, kind]) => {
      const end = Math.min(start + length, file.length);
      const bytes = file.slice();
      bytes.set(kind < 2 ? new Uint8Array(end - start).fill(-kind) : noise(end - start, start), start);
      const { records, damage } = await salvage(bytes);
      const keys = new Set(records.map(({ key }) => key));
      expect(records).toEqual(all.filter(({ key }) => keys.has(key)));
      expect(all.filter((_, i) => !keys.has(i) && (places[i].end < start - 20 || places[i].start >= end + 20))).toEqual(
        [],
      );
      const isReported = (i: number) => damage.some((it) => it.start <= places[i].start && places[i].end <= it.end);
      expect(all.filter((_, i) => !keys.has(i) && !isReported(i))).toEqual([]);
      expect((await salvage(chunked(bytes, 97))).records).toEqual(records);
      const splits = [
        { start: 0, end: 1000 },
        { start: 1000, end: bytes.length },
      ];
      const parts = await Promise.all(splits.map((split) => salvage(bytes, { split })));
      expect(parts.flatMap((part) => part.records)).toEqual(records);
    });
    await fc.assert(property, { seed: 5, numRuns: 150 });
  });

  test('files joined end to end, also after a cut', async () => {
    const file = await made;
    const places = await placesIn(file);
    const more = rows(60, 1000);
    const second = await encode(more, { compression, sync: SYNC.replace('a1', '17') });
    for (let cut = file.length; cut > file.length - 120; cut--) {
      const { records } = await salvage(Buffer.concat([file.subarray(0, cut), second]));
      expect(records, `cut at ${cut}`).toEqual([...all.filter((_, i) => places[i].end <= cut), ...more]);
    }
    expect((await salvage(chunked(Buffer.concat([file, second, file]), 50))).records).toEqual([
      ...all,
      ...more,
      ...all,
    ]);
  });

  test('a joined file of other classes is reported and left out', async () => {
    const file = await made;
    const other = await encodeSequenceFile([{ key: 'a', value: 'b' }], { key: Text, value: Text, compression });
    const { records, damage } = await salvage(Buffer.concat([file, other, file]));
    expect(records).toEqual([...all, ...all]);
    expect(damage[0]).toMatchObject({
      start: file.length,
      end: file.length + other.length,
      error: { code: 'TYPE_MISMATCH' },
    });
  });

  test('a damaged header, or a damaged marker in it', async () => {
    const file = await made;
    const { length } = (await SequenceFileReader.open(file)).header;
    const headless = file.slice().fill(0, 0, length);
    await expect(salvage(headless)).rejects.toMatchObject({ code: 'NOT_SEQUENCE_FILE' });
    expect(await salvage(headless, { ...TYPES, assume: { compression } })).toMatchObject({
      records: all,
      codes: ['BAD_HEADER'],
    });
    expect((await salvage(file.slice().fill(7, length - 5, length))).records).toEqual(all);
  });

  test('one undecodable value among 100 costs only that record', async () => {
    const records = all.map(({ key, value }) => ({
      key,
      value: key === 40 ? Uint8Array.of(9, 1) : serialize(Text, value),
    }));
    const file = await encodeSequenceFile(records, {
      key: IntWritable,
      value: rawWritable(Text.className),
      compression,
    });
    const result = await salvage(file);
    expect(result.records).toEqual(all.filter(({ key }) => key !== 40));
    expect(result.damage.map(({ error }) => error.reason)).toEqual([expect.stringContaining('record 41')]);
  });

  test('an I/O error or a limit is not damage', async () => {
    const file = await made;
    async function* failing() {
      yield file.subarray(0, 700);
      throw new Error('disk on fire');
    }
    await expect(salvage(failing())).rejects.toMatchObject({ code: 'IO_ERROR' });
    await expect(salvage(file, { limits: { maxRecordBytes: 8 } })).rejects.toMatchObject({ code: 'LIMIT_EXCEEDED' });
    await expect(salvage(new Uint8Array(0))).rejects.toMatchObject({ code: 'EMPTY_FILE' });
  });

  test('reading goes on after a loop was left', async () => {
    const reader = await SequenceFileReader.open(Buffer.concat([await made, await made]), { onDamage() {} });
    for await (const { key } of reader) if (key === 42) break;
    expect(await collect(reader)).toEqual([...all.slice(43), ...all]);
  });
});

test('a SequenceFile inside a value gives no records', async () => {
  const types = { key: IntWritable, value: BytesWritable };
  const inner = await encodeSequenceFile(
    [-1, -2, -3].map((key) => ({ key, value: noise(9) })),
    types,
  );
  const file = await encodeSequenceFile(
    [0, 1, 2, 3].map((key) => ({ key, value: inner })),
    types,
  );
  const { start, end } = (await placesIn(file))[1];
  for (let at = start + 8; at < end; at++) {
    for (const bytes of [file.subarray(0, at), file.slice().fill(0, start, at)])
      expect(
        (await salvage(bytes)).records.filter(({ key }) => Number(key) < 0),
        `at ${at}`,
      ).toEqual([]);
  }
});

test('a bad checksum chunk costs the records that touch it', async () => {
  const file = await encode(rows(100));
  const sums = Array.from({ length: Math.ceil(file.length / 512) }, (_, i) =>
    int(crc32(file.subarray(512 * i, 512 * i + 512)) | 0),
  );
  const places = await placesIn(file);
  file[places[50].end - 1] ^= 1;
  const chunk = (places[50].end - 1) & ~511;
  const path = join(tempDir({ f: file, '.f.crc': Buffer.concat([Buffer.from('crc\0'), int(512), ...sums]) }), 'f');
  const records = rows(100).filter((_, i) => places[i].end <= chunk || places[i].start >= chunk + 512);
  const result = await salvage(path);
  expect(result.records).toEqual(records);
  expect(new Set(result.codes)).toEqual(new Set(['BAD_CHECKSUM']));
});

test('a lost or cut MapFile index is reported and rebuilt', async () => {
  const folder = tempDir();
  const [map, index] = [join(folder, 'map'), join(folder, 'map/index')];
  const writer = await MapFileWriter.create(map, TYPES);
  for (const { key, value } of rows(500)) await writer.append(key, value);
  await writer.close();
  writeFileSync(index, readFileSync(index).subarray(0, -9));
  expect((await seqfile(['verify', map])).status).toBe(1);
  rmSync(index);
  expect((await seqfile(['verify', map])).status).toBe(1);
  expect((await seqfile(['recover', map, '-o', join(folder, 'new')])).status).toBe(0);
  expect(await verifyFile(join(folder, 'new'))).toEqual({ records: 500, damage: [] });
  await expect(recoverFile(map, join(map, 'data'), { overwrite: true })).rejects.toMatchObject(fault('INVALID_OPTION'));
});

test('the commands and the job option', async () => {
  const bytes = (await encode(rows(100))).subarray(0, -3);
  const folder = tempDir({ cut: bytes });
  const [cut, saved] = [join(folder, 'cut'), join(folder, 'saved')];
  const checked = await seqfile(['verify', cut, '--json']);
  expect(checked.status).toBe(1);
  expect(JSON.parse(String(checked.stdout))).toMatchObject({
    ok: false,
    records: 99,
    damage: [{ end: bytes.length, code: 'TRUNCATED' }],
  });
  expect((await seqfile(['recover', cut, '-o', cut, '--overwrite'])).status).toBe(2);
  expect((await seqfile(['recover', cut, '-o', saved])).status).toBe(0);
  expect((await seqfile(['verify', saved])).status).toBe(0);
  expect(await decodeSequenceFile(saved)).toEqual(rows(99));

  const stderr = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  const counted: string[] = [];
  const counter = (_: string, name: string) => ({ increment: () => void counted.push(name) });
  const records = await collect(
    sequenceFileInput({ recover: true }).read({ path: cut, start: 0, end: bytes.length }, { counter }),
  );
  expect(stderr).toHaveBeenCalledWith(expect.stringContaining('skipped'));
  stderr.mockRestore();
  expect([records.length, counted]).toEqual([99, ['Damaged ranges skipped', 'Damaged bytes skipped']]);
});
