import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  decodeSequenceFile,
  encodeSequenceFile,
  IntWritable,
  type KeyValue,
  type LayoutOptions,
  type ReaderOptions,
  SequenceFileError,
  SequenceFileReader,
  type Source,
  Text,
} from 'hadoop-seqfile';
import { onTestFinished } from 'vitest';

export const BACKENDS = ['auto', 'portable'] as const;
export const CODECS = ['zlib', 'deflate', 'gzip', 'snappy', 'lz4', 'zstd', 'bzip2'] as const;
export const LAYOUTS = ['none', 'record', 'block'] as const;
export const TYPES = { key: IntWritable, value: Text };
export const SYNC = Buffer.from('a1b2c3d4e5f60718293a4b5c6d7e8f90', 'hex');

export type Row = KeyValue<number, string>;

export function rows(count: number): Row[] {
  return Array.from({ length: count }, (_, key) => ({ key, value: `row ${key} ${'é'.repeat(key % 7)}` }));
}

/** A file with a marker every few records. */
export function encodeRows(records: Row[], options: LayoutOptions = {}): Promise<Uint8Array<ArrayBuffer>> {
  return encodeSequenceFile(records, { ...TYPES, sync: SYNC, syncInterval: 100, blockSize: 100, ...options });
}

export function openRows(source: Source, options: ReaderOptions<number, string> = {}) {
  return SequenceFileReader.open(source, { ...TYPES, ...options });
}

export function readSplit(source: Source, start: number, end: number): Promise<Row[]> {
  return decodeSequenceFile(source, { ...TYPES, split: { start, end } });
}

export async function collect<T>(items: AsyncIterable<T>): Promise<T[]> {
  const all: T[] = [];
  for await (const item of items) all.push(item);
  return all;
}

/** The records that come before any error, and that error. */
export async function readUntilError(source: Source, options?: ReaderOptions) {
  const records: KeyValue<unknown, unknown>[] = [];
  try {
    for await (const record of await SequenceFileReader.open(source, options)) records.push(record);
    return { records, error: undefined };
  } catch (error) {
    if (!(error instanceof SequenceFileError)) throw error;
    return { records, error };
  }
}

/** What `expect` takes for a SequenceFileError. */
export function fault(code: SequenceFileError['code']) {
  return { name: 'SequenceFileError', code };
}

/** A stream whose chunk sizes cycle through `sizes`. */
export async function* chunked(bytes: Uint8Array, ...sizes: number[]): AsyncGenerator<Uint8Array> {
  for (let at = 0, turn = 0; at < bytes.length; turn++) {
    const end = at + sizes[turn % sizes.length];
    yield bytes.subarray(at, end);
    at = end;
  }
}

export function markerOffsets(file: Uint8Array): number[] {
  const marker = Buffer.concat([int(-1), SYNC]);
  const bytes = Buffer.from(file);
  const offsets: number[] = [];
  for (let at = bytes.indexOf(marker); at >= 0; at = bytes.indexOf(marker, at + 1)) offsets.push(at);
  return offsets;
}

export function int(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeInt32BE(value);
  return bytes;
}

export function hex(bytes: Uint8Array): string {
  return Buffer.from(bytes).toString('hex');
}

export function fromHex(digits: string): Uint8Array {
  return new Uint8Array(Buffer.from(digits, 'hex'));
}

/** Incompressible bytes that are the same on every run. */
export function noise(length: number, seed = 1): Uint8Array {
  const bytes = new Uint8Array(length);
  for (let i = 0, state = seed * 0x9e3779b1; i < length; i++) {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    bytes[i] = state;
  }
  return bytes;
}

/** A directory that lasts for the current test. */
export function scratchDirectory(): string {
  const directory = mkdtempSync(join(tmpdir(), 'seqfile-test-'));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}
