import type { ByteRange, KeyValue } from '../../files/reader-options.js';
import type { ListOptions } from '../../storage/list.js';
import type { Configuration } from '../configuration.js';

/** A range of one file, which one task reads. Plain data, so that it can go to another thread or machine. */
export interface InputSplit extends ByteRange {
  path: string;
}

/** What a format needs from its job. Outside a job, all of it is optional. */
export interface FormatOptions extends ListOptions {
  config?: Configuration;
  /** The task's counters. */
  counter?(group: string, name: string): { increment(amount?: number): void };
}

/** Options of `getSplits`. */
export interface SplitOptions extends FormatOptions {
  /** Stands for Hadoop's block size, given the size of all the input. Default 32 MiB. */
  blockSize?(totalBytes: number): number;
}

/** Consecutive records, decoded on demand. An error names the file and the offset. */
export interface InputBatch<R extends KeyValue<unknown, unknown>> {
  readonly count: number;
  /** How far into the file reading has got, in stored bytes. */
  readonly position: number;
  key(index: number): R['key'];
  value(index: number): R['value'];
  /** The byte offset that an error about this record should name. */
  offset(index: number): number;
}

/** Cuts files into splits, and reads the records of a split. */
export interface InputFormat<R extends KeyValue<unknown, unknown> = KeyValue<unknown, unknown>> {
  /** Paths may be files, directories, globs and comma lists. */
  getSplits(paths: string | URL | readonly (string | URL)[], options?: SplitOptions): Promise<InputSplit[]>;
  /** The record reader. */
  read(split: InputSplit, options?: FormatOptions): AsyncIterable<R>;
  /** The same records in the form that jobs use. */
  batches(split: InputSplit, options?: FormatOptions): AsyncIterable<InputBatch<R>>;
}
