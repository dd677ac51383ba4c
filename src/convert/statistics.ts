import type { Column } from '../bytes/column.js';
import { SequenceFileError } from '../errors.js';
import type { SequenceFileReader } from '../files/reader.js';
import type { RawBatch } from '../format/batch.js';

/** Serialized sizes in bytes, before compression. */
export interface SizeSummary {
  total: number;
  min: number;
  max: number;
}

/** What `measure` found. */
export interface Statistics {
  records: number;
  /** Sync markers that a record follows. In a BLOCK file, these are its blocks. */
  syncs: number;
  keyBytes: SizeSummary;
  valueBytes: SizeSummary;
  /** The offset up to which the file was read. */
  end: number;
  /** Whether the figures cover the whole file. */
  complete: boolean;
  /** What stopped the reading early, if not `maxBytes`. */
  error?: SequenceFileError;
}

/** Counts and sizes a reader's records, up to the offset `maxBytes`. Damage ends it and is reported in the result. */
export async function measure(
  reader: SequenceFileReader,
  { maxBytes = Infinity, onBatch }: { maxBytes?: number; onBatch?(batch: RawBatch): void } = {},
): Promise<Statistics> {
  const sizes = () => ({ total: 0, min: 0, max: 0 });
  const found: Statistics = { records: 0, syncs: 0, keyBytes: sizes(), valueBytes: sizes(), end: 0, complete: true };
  try {
    for await (const batch of reader.rawBatches()) {
      addSizes(found.keyBytes, batch.keys, found.records === 0);
      addSizes(found.valueBytes, batch.values, found.records === 0);
      for (let i = 0; i < batch.count; i++) if (batch.followsSync(i)) found.syncs++;
      onBatch?.(batch);
      found.records += batch.count;
      found.complete = reader.position < maxBytes || reader.position === reader.size;
      if (!found.complete) break;
    }
  } catch (error) {
    if (!(error instanceof SequenceFileError)) throw error;
    found.complete = false;
    found.error = error;
  }
  found.end = reader.position;
  return found;
}

function addSizes(summary: SizeSummary, { bounds }: Column, isFirst: boolean): void {
  if (isFirst) summary.min = Infinity;
  for (let i = 0; i < bounds.length; i += 2) {
    const size = bounds[i + 1] - bounds[i];
    summary.total += size;
    if (size < summary.min) summary.min = size;
    if (size > summary.max) summary.max = size;
  }
}
