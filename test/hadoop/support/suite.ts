import { createCipheriv, createHash } from 'node:crypto';
import { join } from 'node:path';
import {
  BytesWritable,
  IntWritable,
  type LayoutOptions,
  NullWritable,
  type ReaderOptions,
  SequenceFileReader,
  SequenceFileWriter,
  serialize,
  type Writable,
} from 'hadoop-seqfile';
import { afterAll, beforeAll, expect } from 'vitest';
import { tempDir } from '../../support/temp.js';
import { digestRecords, type Oracle, type SerializedRecord, startOracle, type WriteOptions } from './oracle.js';

export const SYNC = '00112233445566778899aabbccddeeff';
export const BACKENDS = ['auto', 'portable'] as const;

/** One JVM for the calling test file. */
export function useHadoop(): () => Oracle {
  let oracle: Oracle;
  beforeAll(async () => {
    oracle = await startOracle();
  });
  afterAll(() => oracle?.stop());
  return () => oracle;
}

export interface Content {
  key: Writable<unknown, unknown>;
  value: Writable<unknown, unknown>;
  records: SerializedRecord[];
}

/** Incompressible bytes, the same for each seed. */
export function noise(length: number, seed = 0): Buffer {
  const key = createHash('md5').update(String(seed)).digest();
  return createCipheriv('aes-128-ctr', key, Buffer.alloc(16)).update(Buffer.alloc(length));
}

/** Compressible bytes, the same for each seed. */
export function prose(length: number, seed = 0): Buffer {
  const words = ['the ', 'quick ', 'brown ', 'fox ', 'jumps ', 'over ', 'lazy ', 'dogs. '];
  const picks = Array.from(noise(Math.ceil(length / 4), seed), (byte) => words[byte % words.length]);
  return Buffer.from(picks.join('')).subarray(0, length);
}

export function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

export function numbered(values: Uint8Array[]): Content {
  const records = values.map((value, index) => ({
    key: serialize(IntWritable, index),
    value: serialize(BytesWritable, value),
  }));
  return { key: IntWritable, value: BytesWritable, records };
}

/** Records whose values take no bytes at all. */
export function valueless(count: number): Content {
  const records = times(count, (index) => ({ key: serialize(IntWritable, index), value: new Uint8Array(0) }));
  return { key: IntWritable, value: NullWritable, records };
}

export async function writeOurs(
  { key, value, records }: Content,
  { syncAfter, ...options }: LayoutOptions & Pick<WriteOptions, 'syncAfter'>,
): Promise<string> {
  const path = join(tempDir(), 'ours.seq');
  const writer = await SequenceFileWriter.create(path, { key, value, sync: SYNC, ...options });
  for (const [index, record] of records.entries()) {
    await writer.appendRaw(record.key, record.value);
    if (syncAfter?.includes(index)) await writer.sync();
  }
  await writer.close();
  return path;
}

export async function writeTheirs(hadoop: Oracle, content: Content, options: WriteOptions): Promise<string> {
  const path = join(tempDir(), 'theirs.seq');
  const classes = { keyClass: content.key.className, valueClass: content.value.className };
  await hadoop.write({ path, ...classes, records: content.records, sync: SYNC, ...options });
  return path;
}

export async function readOurs(path: string, options?: ReaderOptions): Promise<SerializedRecord[]> {
  const records: SerializedRecord[] = [];
  for await (const record of (await SequenceFileReader.open(path, options)).rawRecords()) records.push(record);
  return records;
}

/** Compares digests, because a matcher takes minutes over megabytes. */
export function expectRecords(actual: SerializedRecord[], expected: SerializedRecord[], label?: string): void {
  expect([actual.length, digestRecords(actual)], label).toEqual([expected.length, digestRecords(expected)]);
}
