import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { SequenceFileReader } from 'hadoop-seqfile';
import { describe, expect, test } from 'vitest';
import { digestRecords, type SerializedRecord } from '../hadoop/support/records.js';
import { BACKENDS, collect, fault } from '../unit/support/files.js';

const corpus = fileURLToPath(new URL('../../../shared/corpus/', import.meta.url));
const [names, ...lines] = readFileSync(`${corpus}manifest.tsv`, 'utf8')
  .trimEnd()
  .split(/\r?\n/)
  .map((line) => line.split('\t'));
const entries = lines.map((cells) => Object.fromEntries(names.map((name, i) => [name, cells[i]])));
const expecting = (result: string) => entries.filter((entry) => entry.expect === result);

test('the manifest has files of each kind, and of no other', () => {
  expect(new Set(entries.map((entry) => entry.expect))).toEqual(new Set(['ok', 'damaged', 'rcfile']));
});

describe.each(BACKENDS)('%s back end', (backend) => {
  async function open(entry: Record<string, string>) {
    const reader = await SequenceFileReader.open(corpus + entry.file, { backend });
    expect(reader.header).toMatchObject({
      version: Number(entry.version),
      keyClass: entry['key class'],
      valueClass: entry['value class'],
      compression: entry['compression type'],
      codecClass:
        entry['codec class'].replace('(implicit DefaultCodec)', 'org.apache.hadoop.io.compress.DefaultCodec') ||
        undefined,
    });
    expect(reader.header.metadata).toEqual(JSON.parse(/metadata (\{.*?\})/.exec(entry.notes)?.[1] ?? '{}'));
    return reader;
  }

  test.each(expecting('ok'))('$file gives its records', async (entry) => {
    const records = await collect((await open(entry)).rawRecords());
    expect(records.length).toBe(Number(entry.records));
    expect(digestRecords(records)).toBe(entry.sha256);
    expect((await collect(await open(entry))).length).toBe(records.length);
    expect(await (await open(entry)).count()).toBe(records.length);
  });

  test.each(expecting('damaged'))('$file gives its intact records, then an error', async (entry) => {
    const reader = await open(entry);
    const records: SerializedRecord[] = [];
    const reading = async () => {
      for await (const record of reader.rawRecords()) records.push(record);
    };
    await expect(reading()).rejects.toMatchObject({
      isDamage: true,
      offset: expect.any(Number),
      file: corpus + entry.file,
    });
    expect(records.length).toBe(Number(entry.records));
    expect(digestRecords(records)).toBe(/their digest is (\w{64})/.exec(entry.notes)?.[1]);
  });

  test.each(expecting('rcfile'))('$file is refused as an RCFile', async (entry) => {
    await expect(open(entry)).rejects.toMatchObject({
      ...fault('RCFILE'),
      reason: expect.stringContaining('Hive RCFile'),
    });
  });
});
