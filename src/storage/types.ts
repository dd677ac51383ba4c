import type { RemoteOptions } from './remote/types.js';
import type { S3Options } from './s3/options.js';
import type { HdfsOptions } from './webhdfs/options.js';

/** Bytes that can be read at any offset. */
export interface RangeSource {
  readonly size: number;
  /** What errors call it. */
  readonly name?: string;
  /** May return fewer bytes than were asked for. They must not be overwritten afterwards. */
  read(offset: number, length: number): Uint8Array | Promise<Uint8Array>;
  /** @internal Takes back what `read` gave, once nothing refers to it. */
  recycle?(bytes: Uint8Array): void;
  /** Gives up what it holds open. `read` may still be called later. */
  release?(): void | Promise<void>;
}

/** Bytes that arrive once, in order and in chunks of any size. A Node stream is one. */
export type ByteStream = AsyncIterable<Uint8Array> | ReadableStream<Uint8Array>;

/** What can be read: a path or URL, bytes in memory, a Blob, a stream, or a size with a range read. */
export type Source = string | URL | Uint8Array | ArrayBuffer | Blob | ByteStream | RangeSource;

/** Where a new file's bytes go. Each call waits for the one before it. */
export interface Sink {
  /** Promises to be done with the bytes of a `write` once that ends, so that their memory can be reused. */
  readonly borrows?: boolean;
  /** May keep `bytes`, unless the sink `borrows`. */
  write(bytes: Uint8Array): void | Promise<void>;
  /** Makes what was written durable and visible, and safe from `abort`. */
  flush?(): void | Promise<void>;
  /** Makes the file complete and visible. */
  commit(): void | Promise<void>;
  /** Discards what was written since the last `flush`. */
  abort(reason?: unknown): void | Promise<void>;
}

/** A Node `Writable` stream, as far as this package uses one. */
export interface NodeWritableStream {
  write(bytes: Uint8Array, done: (error?: Error | null) => void): unknown;
  end(done: (error?: Error | null) => void): unknown;
  destroy(error?: Error): unknown;
  on(event: 'error', listener: (error: Error) => void): unknown;
}

/** What can be written: a path or URL, a web or Node stream, or a sink. */
export type Target = string | URL | WritableStream<Uint8Array> | NodeWritableStream | Sink;

/** One file or directory. */
export interface FileStatus {
  /** In the form that the file system's methods take. */
  readonly path: string;
  /** The last part of the path. */
  readonly name: string;
  readonly isDirectory: boolean;
  /** Unknown for a pipe or a device. */
  readonly size: number | undefined;
}

/** A place that holds files. Its methods take whole paths, scheme included. */
export interface FileSystem {
  /** The path of `name` inside `directory`. */
  join(directory: string, name: string): string;
  /** The one spelling of a path, for telling whether two are the same. The path need not exist. */
  canonical(path: string): Promise<string>;
  /** Gives nothing if the path does not exist. */
  stat(path: string): Promise<FileStatus | undefined>;
  /** A directory's children, in any order. */
  list(path: string): Promise<FileStatus[]>;
  open(path: string, options?: { checksums?: boolean }): Promise<RangeSource | ByteStream>;
  /** Starts a file that appears only on `commit`, or if `live` at the first `flush`, making the directories above it. */
  create(path: string, options: { overwrite?: boolean; live?: boolean }): Promise<Sink>;
  /** Continues a file at its end, keeping other writers out, or gives nothing if it does not exist. */
  append?(path: string): Promise<Sink | undefined>;
  /** The ranges of a file that fail the checksums kept beside it. */
  checksumFaults?(path: string): Promise<{ start: number; end: number }[]>;
  /** Makes a directory and those above it. It is to replace `like`, and should be as private as that is. */
  makeDirectory(path: string, like?: string): Promise<void>;
  /** Moves a file or a directory to a path that does not exist. */
  rename(from: string, to: string): Promise<void>;
  /**
   * For object stores, which cannot rename: gives `output` the files under `staged` and no others, `_SUCCESS` last.
   * The caller removes `staged`.
   */
  publish?(staged: string, output: string, overwrite: boolean): Promise<void>;
  /** Removes a file, or a directory with all that it holds. A missing path is no error. */
  remove(path: string): Promise<void>;
}

/** Options of everything that takes a path. */
export interface StorageOptions {
  /** File systems of your own, by URL scheme. */
  fileSystems?: Readonly<Record<string, FileSystem>>;
  /** Whether reading a local file checks its `.crc` side file, if it has one. Default true. */
  checksums?: boolean;
  /** Time-outs and retries for HDFS, S3 and HTTP. */
  remote?: RemoteOptions;
  hdfs?: HdfsOptions;
  s3?: S3Options;
}
