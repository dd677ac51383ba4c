import { loadPack, loadUnpack } from '#pack';
import type { ReaderOptions } from '../files/reader-options.js';
import type { WriterOptions } from '../files/writer-options.js';
import type { Source, Target } from '../storage/types.js';

/** How many files were packed or unpacked, and the bytes in them. */
export interface PackSummary {
  files: number;
  bytes: number;
}

/** Options of `packDirectory`. */
export interface PackOptions extends Omit<WriterOptions<unknown, unknown>, 'key' | 'value'> {
  /** The file that a stream or a sink writes to, so that it is not packed into itself. */
  exclude?: string;
  /** Hears of each link, device and empty directory, which a record cannot hold. */
  onSkip?(path: string, reason: string): void;
  onProgress?(done: Readonly<PackSummary>): void;
}

/** Options of `unpackFiles`. */
export interface UnpackOptions extends Omit<ReaderOptions<unknown, unknown>, 'split'> {
  /** Replaces the directory and all that it holds, once the new one is complete. */
  overwrite?: boolean;
  /** Hears of each key that could not be its file's name, and of the path that it got within the directory. */
  onRename?(key: string, path: string): void;
  onProgress?(done: Readonly<PackSummary>): void;
}

/** Stores each file under a local directory as a record: its relative path as Text, and its bytes. Node only. */
export async function packDirectory(
  directory: string | URL,
  target: Target,
  options: PackOptions = {},
): Promise<PackSummary> {
  return (await loadPack()).pack(directory, target, options);
}

/** Makes a local directory with one file for each record, named by its key. A failure leaves nothing. Node only. */
export async function unpackFiles(
  sources: Source | readonly Source[],
  directory: string | URL,
  options: UnpackOptions = {},
): Promise<PackSummary> {
  return (await loadUnpack()).unpack(Array.isArray(sources) ? sources : [sources as Source], directory, options);
}
