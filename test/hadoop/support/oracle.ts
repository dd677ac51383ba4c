import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Connection, connect } from './connection.js';
import { packRecords, type SerializedRecord, unpackRecords } from './records.js';

export { HadoopError } from './connection.js';
export { digestRecords, type SerializedRecord } from './records.js';

export const HADOOP_CODECS = ['zlib', 'deflate', 'gzip', 'snappy', 'lz4', 'zstd', 'bzip2', 'lzo'] as const;

export type HadoopCodec = (typeof HADOOP_CODECS)[number];
export type Compression = 'none' | 'record' | 'block';

export interface WriteOptions {
  /** Defaults to `none`, also when a codec is given. */
  compression?: Compression;
  /** Defaults to `zlib`. */
  codec?: HadoopCodec;
  blockSize?: number;
  syncInterval?: number;
  metadata?: Record<string, string>;
  /** Indexes, from 0, of the records after which to call `sync()`. */
  syncAfter?: readonly number[];
}

export interface WriteRequest extends WriteOptions {
  path: string;
  keyClass: string;
  valueClass: string;
  /** The marker, as 16 bytes or in hex. Hadoop picks one if it is left out. */
  sync?: Uint8Array | string;
  records: readonly SerializedRecord[];
}

export interface ReadRequest {
  path: string;
  /** `typed`, the default, deserializes each record and serializes it again; `raw` uses `nextRaw`. */
  mode?: 'typed' | 'raw';
  /** Reads through MapReduce's record reader. */
  split?: { start: number; end: number };
}

export interface HadoopHeader {
  version: number;
  keyClass: string;
  valueClass: string;
  compression: Compression;
  codecClass: string | null;
  metadata: Record<string, string>;
  /** In hex; version 1 has none. */
  sync: string | null;
}

export interface ReaderState {
  position: number;
  syncSeen: boolean;
}

export interface Positions {
  headerEnd: number;
  /** After each typed `next(key, value)`. */
  records: ReaderState[];
  /** After `sync(p)` on a new reader, for each p of `syncFrom`. */
  syncs: ReaderState[];
}

export interface Description {
  /** `toString()` in UTF-8. */
  texts: Uint8Array[];
  hashes: number[];
  /** `order[a][b]` is the sign that the raw comparator gives; null if the class is not comparable. */
  order: number[][] | null;
}

/** Real Hadoop in a child process. A call rejects with a `HadoopError` when Hadoop throws. */
export class Oracle {
  readonly #connection: Connection;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  /** Sends any command that Oracle.java lists. */
  call<Result>(command: string, request?: object): Promise<Result> {
    return this.#connection.call(command, request);
  }

  write({ records, sync, ...request }: WriteRequest): Promise<void> {
    return withSideFile(async (sideFile) => {
      await writeFile(sideFile, packRecords(records));
      await this.call('write', { ...request, sideFile, sync: typeof sync === 'object' ? toHex(sync) : sync });
    });
  }

  read(request: ReadRequest): Promise<{ header: HadoopHeader; records: SerializedRecord[] }> {
    return withSideFile(async (sideFile) => {
      const header = await this.call<HadoopHeader>('read', { ...request, sideFile });
      return { header, records: unpackRecords(plain(await readFile(sideFile))) };
    });
  }

  positions(request: { path: string; syncFrom?: readonly number[] }): Promise<Positions> {
    return this.call('positions', request);
  }

  /** What `hadoop fs -text` prints. */
  text(request: { path: string }): Promise<Uint8Array> {
    return withSideFile(async (sideFile) => {
      await this.call('text', { ...request, sideFile });
      return plain(await readFile(sideFile));
    });
  }

  async describe({ className, values }: { className: string; values: readonly Uint8Array[] }): Promise<Description> {
    type Answer = Omit<Description, 'texts'> & { texts: string[] };
    const answer = await this.call<Answer>('describe', { className, values: values.map(toHex) });
    return { ...answer, texts: answer.texts.map((text) => plain(Buffer.from(text, 'hex'))) };
  }

  stop(): Promise<void> {
    return this.#connection.close();
  }
}

/** Resolves once Hadoop answers. The first start on a machine also downloads it. */
export async function startOracle(): Promise<Oracle> {
  const oracle = new Oracle(await connect());
  await oracle.call('version');
  return oracle;
}

/** Bulk data travels in a file, which keeps the JSON lines small. */
async function withSideFile<Result>(use: (path: string) => Promise<Result>): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), 'seqfile-oracle-'));
  try {
    return await use(join(folder, 'data'));
  } finally {
    await rm(folder, { recursive: true });
  }
}

function toHex(bytes: Uint8Array): string {
  return Buffer.from(bytes).toString('hex');
}

/** Test matchers tell a Buffer from a Uint8Array with the same bytes. */
function plain(buffer: Buffer): Uint8Array {
  return new Uint8Array(buffer.buffer, buffer.byteOffset, buffer.length);
}
