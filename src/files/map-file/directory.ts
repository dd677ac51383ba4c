import { locate, SequenceFileError } from '../../errors.js';
import { limitExceeded, resolveLimits } from '../../limits.js';
import { locatePath, storageOptions } from '../../storage/locate.js';
import { openInput } from '../../storage/open.js';
import type { FileSystem, StorageOptions } from '../../storage/types.js';
import type { ReaderOptions } from '../reader-options.js';
import { BloomFilter } from './bloom.js';

/** Options of everything that reads a MapFile. */
export interface MapFileReaderOptions<K = unknown, V = unknown>
  extends StorageOptions,
    Pick<ReaderOptions<K, V>, 'key' | 'value' | 'registry' | 'codecs' | 'backend' | 'limits'> {
  /** The order that the file was written in, if it is not Hadoop's order for the key type. */
  compare?(a: K, b: K): number;
  /** The most memory for the decompressed blocks and the keys that are kept for later lookups. Default 64 MiB. */
  cacheBytes?: number;
}

/** Leaves out any option that would make a reader pass over records. */
export function wholeFile<K, V>(options: MapFileReaderOptions<K, V>): ReaderOptions<K, V> {
  const { key, value, registry, codecs, backend, limits } = options;
  return { key, value, registry, codecs, backend, limits, ...storageOptions(options) };
}

/** The paths of a MapFile's files. Only `data` is known to exist. */
export interface MapFilePaths {
  readonly fileSystem: FileSystem;
  readonly data: string;
  readonly index: string;
  readonly bloom: string;
}

export async function findMapFile(directory: string | URL, options: StorageOptions): Promise<MapFilePaths | undefined> {
  const { fileSystem, path } = await locatePath(directory, options);
  if (!(await fileSystem.stat(path))?.isDirectory) return undefined;
  const [data, index, bloom] = ['data', 'index', 'bloom'].map((name) => fileSystem.join(path, name));
  return (await fileSystem.stat(data))?.isDirectory === false ? { fileSystem, data, index, bloom } : undefined;
}

/** Whether a path is a directory with a file named `data`. Its index may be missing. */
export async function isMapFile(path: string | URL, options: StorageOptions = {}): Promise<boolean> {
  return (await findMapFile(path, options)) !== undefined;
}

export async function mapFilePaths(directory: string | URL, options: StorageOptions): Promise<MapFilePaths> {
  const paths = await findMapFile(directory, options);
  if (paths) return paths;
  throw notMapFile(String(directory));
}

export function notMapFile(file: string): SequenceFileError {
  const reason =
    'no MapFile is here, which is a directory with `data` and `index`; `seqfile sort --map-file` makes one';
  return new SequenceFileError('NOT_FOUND', reason, { file });
}

/** Gives nothing if there is no filter that can be used, and throws if it is damaged. */
export async function readBloom(paths: MapFilePaths, options: ReaderOptions): Promise<BloomFilter | undefined> {
  const size = (await paths.fileSystem.stat(paths.bloom))?.size;
  if (size === undefined) return undefined;
  const { maxRecordBytes } = resolveLimits(options.limits);
  const input = await openInput(paths.bloom, options);
  try {
    if (size > maxRecordBytes) throw limitExceeded(`a Bloom filter of ${size} bytes`, 'maxRecordBytes', maxRecordBytes);
    return BloomFilter.parse(await input.fill(0, size));
  } catch (error) {
    throw locate(error, 'IO_ERROR', { file: paths.bloom });
  } finally {
    await input.release();
  }
}
