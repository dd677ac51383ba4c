import { SequenceFileError } from '../../errors.js';
import type { RawBatch } from '../../format/batch.js';
import { type KeyOrder, keyOrder } from '../../sort/order.js';
import { SequenceFileReader } from '../reader.js';
import { type MapFileReaderOptions, mapFilePaths, readBloom, wholeFile } from './directory.js';
import { HeldKey } from './held-key.js';
import { badIndex, KeyIndex } from './key-index.js';

/** For keys of a class whose order is unknown, everything but the order can still be checked. */
const UNORDERED: KeyOrder = { kind: 'comparator', read: () => null, compare: () => 0, tiesByBytes: false };

/**
 * The first fault of each kind in what makes a directory a MapFile: the order of its keys, its index and its Bloom
 * filter. It stops at damage in `data`, which reading that file reports.
 */
export async function checkMapFile(
  directory: string | URL,
  options: MapFileReaderOptions = {},
): Promise<SequenceFileError[]> {
  const paths = await mapFilePaths(directory, options);
  const faults = new Map<'order' | 'index' | 'bloom', SequenceFileError>();
  const damage = (kind?: 'index' | 'bloom') => (error: unknown) => {
    if (!(error instanceof SequenceFileError && error.isDamage)) throw error;
    if (kind) faults.set(kind, error);
    return undefined;
  };
  const bloom = await readBloom(paths, options).catch(damage('bloom'));
  const data = await SequenceFileReader.open(paths.data, wholeFile(options)).catch(damage());
  if (!data) return [...faults.values()];
  try {
    const { keyType } = data;
    const hasOrder = options.compare ?? keyType.compare ?? keyType.serialized?.sortKey;
    const order = hasOrder ? keyOrder(keyType, options.compare) : UNORDERED;
    const index = await KeyIndex.load(paths, data, order, options).catch(damage('index'));
    const entries = index && new EntryCheck(index);
    const key = new HeldKey(order);
    let count = 0;
    const checkRecord = (batch: RawBatch, i: number) => {
      if (count > 0 && !faults.has('order') && key.compareWith(batch.key(i)) > 0) {
        const reason = `the key of record ${count + 1} is out of order, so lookups miss keys; \`seqfile sort --map-file\` writes a sorted copy`;
        faults.set(
          'order',
          new SequenceFileError('KEY_ORDER', reason, { file: paths.data, offset: batch.offsetOf(i) }),
        );
      }
      key.hold(batch.key(i));
      entries?.see(key, batch, i, count);
      const { bytes, bounds } = batch.keys;
      if (bloom && !faults.has('bloom') && !bloom.mayHold(bytes, bounds[2 * i], bounds[2 * i + 1])) {
        const reason = `the Bloom filter lacks the key of record ${count + 1}; without this file, lookups are right`;
        faults.set('bloom', new SequenceFileError('BAD_INDEX', reason, { file: paths.bloom }));
      }
    };
    for await (const batch of data.rawBatches({ keysOnly: true })) {
      for (let i = 0; i < batch.count; i++, count++) {
        batch.readKey(i, keyType);
        checkRecord(batch, i);
      }
    }
    const fault = entries?.finish(count);
    if (fault) faults.set('index', fault);
  } catch (error) {
    damage()(error);
  } finally {
    await data.close();
  }
  return [...faults.values()];
}

/** Matches index entries with the records as they go by. */
class EntryCheck {
  private matched = 0;
  private lastOffset = 0;
  /** The number of the first record of the latest entry's record or block, and of the record after it. */
  private start = 0;
  private end = 0;
  /** No less than the interval that the index was written with. */
  private widestGap = 0;

  constructor(private readonly index: KeyIndex) {}

  see(key: HeldKey, batch: RawBatch, i: number, number: number): void {
    const { offsets, keys } = this.index;
    const inBlock = batch.origin.frame.kind === 'block';
    // An entry may point at the marker before its record, or at the block that a huge record was split from.
    const earlier = inBlock ? batch.count === 1 && this.lastOffset : batch.endOf(i - 1);
    const here = batch.offsetOf(i);
    const isHere = (offset: number) => offset === here || offset === earlier;
    this.lastOffset = here;
    while (this.matched < offsets.length && isHere(offsets[this.matched]) && keys.compare(key, this.matched) === 0) {
      this.end = inBlock ? number - i + batch.count : number + 1;
      if (this.matched++ > 0) this.widestGap = Math.max(this.widestGap, this.end - this.start);
      this.start = inBlock ? number - i : number;
    }
  }

  finish(records: number): SequenceFileError | undefined {
    const { path, offsets } = this.index;
    const { matched } = this;
    if (matched < offsets.length) {
      return badIndex(path, `entry ${matched + 1} points to offset ${offsets[matched]}, where its key is not`);
    }
    if (matched < 2 || records - this.end <= this.widestGap) return undefined;
    return badIndex(path, `the index was cut short: the last ${records - this.end} records have no entries`);
  }
}
