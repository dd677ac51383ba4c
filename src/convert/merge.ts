import type { ReaderOptions } from '../files/reader-options.js';
import type { LayoutOptions } from '../files/writer-options.js';
import type { Source, StorageOptions, Target } from '../storage/types.js';
import type { Writable } from '../writables/writable.js';
import { merge } from './merge-files.js';
import { sort } from './sort-files.js';

/** Options of `mergeFiles`. The layout and the codec default to the first input's, and `metadata` adds to the inputs'. */
export interface MergeOptions
  extends LayoutOptions,
    StorageOptions,
    Pick<ReaderOptions, 'registry' | 'codecs' | 'key'> {
  /** Makes the target a directory of parts, and starts another once a part has this many bytes. */
  rollSize?: number;
  /** Replaces the target, once the new one is complete. */
  overwrite?: boolean;
  signal?: AbortSignal;
  /** Told what is done where the inputs differ in metadata or compression. */
  onNotice?(message: string): void;
  /** Told how many bytes of the inputs have been read. */
  onProgress?(bytes: number): void;
}

/** What `mergeFiles` wrote. */
export interface MergeResult {
  records: number;
  parts: number;
}

/** Options of `sortFiles`. */
export interface SortOptions<K = unknown> extends Omit<MergeOptions, 'rollSize' | 'key'> {
  /** Reads the keys, where the registry does not know their class. */
  key?: Writable<K, unknown>;
  /** Replaces Hadoop's order for the keys' class. */
  compare?(a: K, b: K): number;
  /** Makes the target a MapFile. */
  mapFile?: boolean;
  /** The bytes of records to sort at a time. Default 16 MiB; the process needs several times that. */
  bufferSize?: number;
  /** Where spill files go. Default: the system's temporary directory. */
  tempDirectory?: string;
}

/** Sorts the records of files of any size by key. Equal keys keep their order, so sorted inputs are merged. */
export async function sortFiles<K>(
  sources: readonly Source[],
  target: Target,
  options: SortOptions<K> = {},
): Promise<{ records: number }> {
  return sort(sources, target, options as SortOptions);
}

/** Copies the records of files of the same classes, in order and without decoding them. A failure leaves nothing. */
export async function mergeFiles(
  sources: readonly Source[],
  target: Target,
  options: MergeOptions = {},
): Promise<MergeResult> {
  return merge(sources, target, options);
}
