import { findCodec } from '../../codecs/builtin.js';
import { SequenceFileError } from '../../errors.js';
import { checkOutput } from '../../storage/list.js';
import { isPath, storageOptions } from '../../storage/locate.js';
import type { Source, Target } from '../../storage/types.js';
import { rawWritable } from '../../writables/binary.js';
import { closeOrAbort } from '../close-or-abort.js';
import { findMapFile } from '../map-file/directory.js';
import { checkMapFile, MapFileWriter } from '../map-file/index.js';
import { SequenceFileReader } from '../reader.js';
import type { Damage, ReaderOptions } from '../reader-options.js';
import { SequenceFileWriter } from '../writer.js';
import type { LayoutOptions } from '../writer-options.js';

/** What `verifyFile` and `recoverFile` found. */
export interface DamageReport {
  /** The number of intact records. */
  records: number;
  /** Empty for a sound file. A fault in a MapFile's order or index has an empty range. */
  damage: Damage[];
}

/** Options of `recoverFile`. */
export interface RecoverOptions extends ReaderOptions {
  /** The output's layout. By default it has the input's compression, codec and metadata. */
  layout?: LayoutOptions;
  overwrite?: boolean;
}

/** Checks all of a SequenceFile or a MapFile. Damage is in the result; an I/O error or an exceeded limit rejects. */
export async function verifyFile(source: Source, options: ReaderOptions = {}): Promise<DamageReport> {
  const { report, reading } = collecting(options);
  const mapFile = await asMapFile(source, options);
  try {
    const reader = await SequenceFileReader.open(mapFile?.data ?? source, reading);
    report.records = await reader.count();
  } catch (error) {
    const { isHeaderFault } = await import('./open.js');
    if (!isHeaderFault(error) && !(error instanceof SequenceFileError && error.code === 'EMPTY_FILE')) throw error;
    reading.onDamage({ start: 0, end: (error as SequenceFileError).offset ?? 0, error: error as SequenceFileError });
  }
  if (mapFile && report.damage.length === 0) {
    const { onDamage: _, ...strict } = options;
    for (const error of await checkMapFile(mapFile.directory, strict))
      reading.onDamage({ start: error.offset ?? 0, end: error.offset ?? 0, error });
  }
  return report;
}

/** Copies every intact record to a new file. A MapFile becomes a new MapFile with a fresh index. */
export async function recoverFile(source: Source, target: Target, options: RecoverOptions = {}): Promise<DamageReport> {
  const { report, reading } = collecting(options);
  const mapFile = await asMapFile(source, options);
  if (isPath(source) && isPath(target)) {
    await checkOutput(target, [source], options);
    if (mapFile) await checkOutside(target, mapFile.directory, options);
  }
  const reader = await SequenceFileReader.open(mapFile?.data ?? source, reading);
  try {
    const writer = await createWriter(reader, target, mapFile !== undefined, options);
    await closeOrAbort(writer, async () => {
      for await (const batch of reader.rawBatches()) {
        await writer.appendBatch(batch);
        report.records += batch.count;
      }
    });
  } finally {
    await reader.close();
  }
  return report;
}

function collecting(options: ReaderOptions) {
  const report: DamageReport = { records: 0, damage: [] };
  const onDamage = (damage: Damage) => {
    report.damage.push(damage);
    options.onDamage?.(damage);
  };
  return { report, reading: { ...options, onDamage } };
}

/** A directory with a data file counts, because its index may be what was lost. */
async function asMapFile(source: Source, options: ReaderOptions) {
  const paths = isPath(source) ? await findMapFile(source, options) : undefined;
  return paths && { directory: source as string | URL, data: paths.data };
}

async function checkOutside(target: string | URL, directory: string | URL, options: ReaderOptions): Promise<void> {
  await checkOutput(directory, [target], options).catch((cause) => {
    if (cause?.code !== 'INVALID_OPTION') throw cause;
    throw new SequenceFileError('INVALID_OPTION', 'the output is inside the input; choose another', {
      file: String(target),
    });
  });
}

async function createWriter(reader: SequenceFileReader, target: Target, isMapFile: boolean, options: RecoverOptions) {
  const { header, keyType, valueType } = reader;
  const { layout = {}, overwrite, limits } = options;
  const compression =
    layout.compression ?? (layout.codec && header.compression === 'none' ? 'block' : header.compression);
  const stored = findCodec(header.codecClass ?? '', options.codecs);
  const codec = compression === 'none' ? undefined : (layout.codec ?? (stored?.loadCompressor ? stored : 'zlib'));
  const settings = {
    metadata: header.metadataBytes,
    limits,
    ...layout,
    compression,
    codec,
    overwrite,
    ...storageOptions(options),
  };
  // The file keeps its own class names, whatever they were read as.
  const key = { ...keyType, className: header.keyClass };
  const value = valueType.className === header.valueClass ? valueType : rawWritable(header.valueClass);
  const types = { key: keyType.className === header.keyClass ? keyType : key, value };
  if (!isMapFile) return SequenceFileWriter.create(target, { ...settings, ...types });
  if (!isPath(target))
    throw new SequenceFileError('INVALID_OPTION', 'a MapFile is a directory, so its output must be a path');
  return MapFileWriter.create(target, { ...settings, ...types });
}
