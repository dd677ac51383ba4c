import type { ReaderOptions } from '../files/reader-options.js';
import type { LayoutOptions } from '../files/writer-options.js';
import type { Source, StorageOptions, Target } from '../storage/types.js';

/** Options of `mergeFiles`. The layout and the codec default to the first input's, and `metadata` adds to the inputs'. */
export interface MergeOptions extends LayoutOptions, StorageOptions, Pick<ReaderOptions, 'registry' | 'codecs'> {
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

/** Copies the records of files of the same classes, in order and without decoding them. A failure leaves nothing. */
export async function mergeFiles(
  sources: readonly Source[],
  target: Target,
  options: MergeOptions = {},
): Promise<MergeResult> {
  return (await import('./merge-files.js')).merge(sources, target, options);
}
