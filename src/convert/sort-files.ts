import { withSpillStore } from '#spill';
import { integerOption, SequenceFileError } from '../errors.js';
import { closeOrAbort } from '../files/close-or-abort.js';
import { MapFileWriter } from '../files/map-file/index.js';
import { COPY, type RecordCopier, SequenceFileWriter } from '../files/writer.js';
import type { RawBatch } from '../format/batch.js';
import { type Merger, merge } from '../sort/merge.js';
import { keyOrder } from '../sort/order.js';
import { Sorter } from '../sort/sorter.js';
import { isPath } from '../storage/locate.js';
import type { Source, Target } from '../storage/types.js';
import { type AnyWritable, serializedOperations } from '../writables/writable.js';
import type { SortOptions } from './merge.js';
import { type Layout, rewrite } from './merge-files.js';

const BUFFER_BYTES = 16 * 2 ** 20;
const MIN_MERGE_BYTES = 64 * 2 ** 20;
const CHUNK_BYTES = 128 * 1024;

export async function sort(
  sources: readonly Source[],
  target: Target,
  options: SortOptions,
): Promise<{ records: number }> {
  const budget = integerOption('bufferSize', options.bufferSize ?? BUFFER_BYTES, 1, 2 ** 30);
  if (options.mapFile && options.compare) {
    throw new SequenceFileError(
      'INVALID_OPTION',
      "a MapFile is in its key type's order; put `compare` on that Writable",
    );
  }
  const { records } = await rewrite(sources, target, options, async (batches, layout) => {
    const order = keyOrder(layout.key, options.compare);
    await closeOrAbort(await createWriter(target, layout, options), (writer) =>
      withSpillStore(options.tempDirectory, async (store) => {
        const sorter = new Sorter({ order, store, budget, mostlyDistinct: true });
        for await (const batch of batches) addBatch(sorter, batch, layout.key);
        const merger = merge(sorter.finish()[0], order, store, Math.max(budget, MIN_MERGE_BYTES));
        while (merger.current) {
          options.signal?.throwIfAborted();
          copySome(merger, writer);
          await writer.drain();
        }
      }),
    );
    return 1;
  });
  return { records };
}

async function createWriter(target: Target, layout: Layout, { mapFile }: SortOptions): Promise<RecordCopier> {
  if (!mapFile) return SequenceFileWriter.create(target, layout);
  if (!isPath(target)) throw new SequenceFileError('INVALID_OPTION', 'a MapFile needs the path of a directory');
  return MapFileWriter.create(target, layout);
}

function addBatch(sorter: Sorter, batch: RawBatch, keyType: AnyWritable): void {
  const { skip } = serializedOperations(keyType);
  for (let i = 0; i < batch.count; i++) {
    // Later, a key that cannot be read would no longer say where it came from.
    batch.consume(i, 'key', keyType, skip);
    sorter.add(COPY, batch.key(i), COPY, batch.value(i), 0);
  }
}

/** Copies about as much as a writer takes before it should be drained. */
function copySome(merger: Merger, writer: RecordCopier): void {
  for (let left = CHUNK_BYTES; merger.current && left > 0; ) {
    const reader = merger.current;
    writer.copy(reader.key(), reader.value());
    if (reader.valuesLeft > 0) continue;
    left -= reader.groupEnd - reader.groupStart;
    merger.advance();
  }
}
