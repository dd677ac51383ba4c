import { BytesWritable, decodeSequenceFile, encodeSequenceFile, SequenceFileReader, Text } from 'hadoop-seqfile';
import { describe, expect, test } from 'vitest';
import { file, header, MARKER, record } from './support/by-hand.js';
import {
  collect,
  encodeRows,
  fault,
  int,
  LAYOUTS,
  markerOffsets,
  openRows,
  type Row,
  readSplit,
  rows,
} from './support/files.js';

describe.each(LAYOUTS)('%s', (compression) => {
  const records = rows(60);
  const encode = () => encodeRows(records, { compression });

  test('every form of reading continues where a broken loop left off', async () => {
    const reader = await openRows(await encode());
    const keys: (number | undefined)[] = [];
    for (let round = 0; round < 6; round++) {
      for await (const { key } of reader) if (keys.push(key) % 2) break;
      for await (const key of reader.keys()) if (keys.push(key) % 2) break;
      keys.push((await reader.read())?.key);
      for await (const { key } of reader.rawRecords()) if (keys.push(key[3])) break;
      const takeAndFail = (key: number) => Promise.reject(keys.push(key));
      await expect(reader.forEach(takeAndFail)).rejects.toBe(keys.length + 1);
    }
    for await (const batch of reader.batches()) keys.push(...batch.map(({ key }) => key));
    expect(keys).toEqual(records.map(({ key }) => key));
    expect(await reader.read()).toBeUndefined();
  });

  test('a key iterator and a record iterator can take turns', async () => {
    const reader = await openRows(await encode());
    const keys = reader.keys();
    const whole = reader[Symbol.asyncIterator]();
    for (let i = 0; i < records.length; i += 2) {
      expect((await keys.next()).value).toBe(i);
      expect((await whole.next()).value).toEqual(records[i + 1]);
    }
  });

  test('overlapping reads each get their own record', async () => {
    const reader = await openRows(await encode());
    const results = await Promise.all(records.map(() => reader.read()));
    expect(results.sort((a, b) => Number(a?.key) - Number(b?.key))).toEqual(records);
  });

  test('seek returns to each position that was reported', async () => {
    const reader = await openRows(await encode());
    const starts = new Map<number, number>();
    for (let i = 0; i < records.length; i++) {
      const before = reader.position;
      await reader.read();
      if (reader.position !== before) starts.set(before, i);
    }
    expect(reader.position).toBe(reader.size);
    expect(starts.size).toBeGreaterThan(5);
    for (const [position, index] of [...starts].reverse()) {
      await reader.seek(position);
      expect(reader.position).toBe(position);
      expect(await collect(reader)).toEqual(records.slice(index));
    }
    await expect(reader.seek(3)).rejects.toMatchObject(fault('INVALID_OPTION'));
  });

  test('sync lands on the next marker from every offset', async () => {
    const bytes = await encode();
    const markers = markerOffsets(bytes);
    const reader = await openRows(bytes);
    for (let offset = reader.header.length; offset <= bytes.length; offset++) {
      await reader.sync(offset);
      const marker = markers.find((at) => at >= offset);
      expect(reader.position).toBe(marker ?? bytes.length);
      expect(Boolean(await reader.read()) && reader.syncSeen).toBe(marker !== undefined);
    }
  });

  test('a long header does not confuse sync or splits', async () => {
    const bytes = await encodeRows(records, { compression, metadata: { schema: 'x'.repeat(5000) } });
    const reader = await openRows(bytes);
    for (let offset = 0; offset < reader.header.length; offset += offset < 4900 ? 97 : 1) {
      await reader.sync(offset);
      expect(await reader.read()).toEqual(records[0]);
    }
    const found: Row[] = [];
    for (let start = 0; start < bytes.length; start += 100) found.push(...(await readSplit(bytes, start, start + 100)));
    expect(found).toEqual(records);
  });

  test('four raw splits share 10,000 records', async () => {
    const bytes = await encodeRows(rows(10_000), { compression, blockSize: 5000 });
    const size = Math.ceil(bytes.length / 4);
    let total = 0;
    for (let start = 0; start < bytes.length; start += size) {
      const { length } = await collect((await openRows(bytes, { split: { start, end: start + size } })).rawRecords());
      expect(length).toBeGreaterThan(2000);
      total += length;
    }
    expect(total).toBe(10_000);
  });

  test('100,000 records are unchanged after closing', async () => {
    const many = Array.from({ length: 100_000 }, (_, i) => ({ key: `k${i}`, value: int(i) }));
    const types = { key: Text, value: BytesWritable };
    const reader = await SequenceFileReader.open(await encodeSequenceFile(many, { ...types, compression }), types);
    const kept = await collect(reader);
    await reader.close();
    expect(kept.length).toBe(many.length);
    expect(kept.findIndex(({ key, value }, i) => key !== many[i].key || !many[i].value.equals(value))).toBe(-1);
    await expect(reader.read()).rejects.toMatchObject(fault('CLOSED'));
  });
});

test.each([2000, 102_400])('a sync interval of %i does not change the records', async (syncInterval) => {
  const records = rows(40_000);
  expect(await decodeSequenceFile(await encodeRows(records, { syncInterval }))).toEqual(records);
});

test('splits of a 5 GiB source give the right records past 2^31 and 2^32', async () => {
  const head = header({ value: 'x.Padding' });
  const unit = 4096;
  const unitAt = (index: number) => file(MARKER, record(int(index), new Uint8Array(unit - 32)));
  const size = head.length + 5 * 2 ** 30;
  const read = (offset: number) =>
    offset < head.length
      ? head.subarray(offset)
      : unitAt(Math.floor((offset - head.length) / unit)).subarray((offset - head.length) % unit);
  for (const start of [2 ** 31 - unit, 2 ** 31 + 1000, 2 ** 32 - unit, 2 ** 32 + 1000, size - 3 * unit]) {
    const reader = await SequenceFileReader.open({ size, read }, { split: { start, end: start + 3 * unit } });
    const first = Math.ceil((start - head.length) / unit);
    expect(await collect(reader.keys())).toEqual([first, first + 1, first + 2]);
    expect(reader.position).toBe(head.length + (first + 3) * unit);
  }
});
