import { SequenceFileError } from '../../errors.js';
import type { KeyOrder } from '../../sort/order.js';
import { LongAsNumber } from '../../writables/integers.js';
import { SequenceFileReader } from '../reader.js';
import { type MapFilePaths, type MapFileReaderOptions, wholeFile } from './directory.js';
import { HeldKey, KeyList } from './held-key.js';

const ADVICE = 'run `seqfile recover` on the MapFile to write a copy with a new index';
const UNREADABLE = ['EMPTY_FILE', 'NOT_SEQUENCE_FILE', 'UNSUPPORTED_VERSION', 'TYPE_MISMATCH'];

export function badIndex(file: string, reason: string, offset?: number): SequenceFileError {
  return new SequenceFileError('BAD_INDEX', `${reason}; ${ADVICE}`, { file, offset });
}

/** A MapFile's index in memory. An entry's key is in the record or block at its offset. */
export class KeyIndex {
  private constructor(
    readonly path: string,
    readonly keys: KeyList,
    readonly offsets: Float64Array,
  ) {}

  /** Reads an index of any layout, and refuses one that cannot belong to `data`. */
  static async load(
    { fileSystem, index: path }: MapFilePaths,
    data: SequenceFileReader,
    order: KeyOrder,
    options: MapFileReaderOptions,
  ): Promise<KeyIndex> {
    if (!(await fileSystem.stat(path))) throw badIndex(path, 'the index is missing');
    const keys = new KeyList(order);
    const offsets: number[] = [];
    const previous = new HeldKey(order);
    const { size = Infinity, header, keyType } = data;
    let fault: string | undefined;
    try {
      const reader = await SequenceFileReader.open(path, { ...wholeFile(options), key: keyType, value: LongAsNumber });
      for await (const batch of reader.rawBatches()) {
        for (let i = 0; i < batch.count && !fault; i++) {
          batch.readKey(i, keyType);
          const offset = batch.readValue(i, LongAsNumber);
          if (offset >= size) fault = `it points to offset ${offset}, but the data ends at ${size}`;
          else if (offset < (offsets.at(-1) ?? header.length)) fault = 'its offsets are out of order';
          else if (offsets.length > 0 && previous.compareWith(batch.key(i)) > 0) fault = 'its keys are out of order';
          previous.hold(batch.key(i));
          keys.add(batch.key(i));
          offsets.push(offset);
        }
        if (fault) break;
      }
    } catch (error) {
      if (!(error instanceof SequenceFileError && (error.isDamage || UNREADABLE.includes(error.code)))) throw error;
      throw badIndex(path, `the index cannot be read (${error.reason})`, error.offset);
    }
    if (fault) throw badIndex(path, `the index does not fit the data: ${fault}`);
    if (offsets.length === 0 && size > header.length) throw badIndex(path, 'the index was cut short after its header');
    return new KeyIndex(path, keys, Float64Array.from(offsets));
  }

  /** The last entry whose key is less than `key`, or -1. An equal entry may have duplicates before it. */
  entryBefore(key: HeldKey): number {
    return this.keys.countBefore(key) - 1;
  }
}
