import { randomUUID } from 'node:crypto';
import {
  IntWritable,
  type ReaderOptions,
  SequenceFileReader,
  SequenceFileWriter,
  type StorageOptions,
  Text,
} from 'hadoop-seqfile';
import { expect, onTestFinished } from 'vitest';
import { webHdfsFileSystem } from '../../../dist/storage/webhdfs/index.js';
import { sharedHadoop } from './hadoop.js';

export const TYPES = { key: IntWritable, value: Text };

/** Records are about a kilobyte each. */
export const valueFor = (key: number) => `${key}`.padEnd(1000, '.');

/** The path of a new directory on the shared cluster, which is removed when the calling test ends. */
export function scratch(): string {
  const path = `/tmp/test-${randomUUID()}`;
  onTestFinished(() => webHdfsFileSystem().remove(sharedHadoop().webhdfs + path));
  return path;
}

export async function addRecords(writer: SequenceFileWriter<number, string>, from: number, to: number) {
  for (let key = from; key < to; key++) await writer.append(key, valueFor(key));
}

export async function writeRecords(
  path: string,
  count: number,
  options: StorageOptions & { overwrite?: boolean } = {},
) {
  const writer = await SequenceFileWriter.create(path, { ...TYPES, ...options });
  await addRecords(writer, 0, count);
  await writer.close();
}

/** Checks that a file has each record once and in order. `midway` runs after the first one. */
export async function expectRecords(
  path: string | URL,
  count: number,
  options: Pick<ReaderOptions, keyof StorageOptions> = {},
  midway?: () => Promise<unknown>,
) {
  let next = 0;
  for await (const { key, value } of await SequenceFileReader.open(path, { ...TYPES, ...options })) {
    if (key !== next || value !== valueFor(next)) throw new Error(`Record ${next} has the key ${key}.`);
    if (next++ === 0) await midway?.();
  }
  expect(next).toBe(count);
}

export async function namesIn(directory: string): Promise<string[]> {
  return (await webHdfsFileSystem().list(directory)).map(({ name }) => name).sort();
}
