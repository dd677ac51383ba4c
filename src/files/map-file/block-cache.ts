import { integerOption } from '../../errors.js';
import type { RawBatch } from '../../format/batch.js';

// The objects of a batch, so that tiny blocks count too.
const ENTRY_BYTES = 1024;

function sizeOf({ keys, values, count, origin: { frame } }: RawBatch): number {
  return (
    keys.bytes.length + values.bytes.length + 16 * count + (frame.kind === 'block' ? frame.buffers.bytes.length : 0)
  );
}

/** The blocks that were used last. Lookups that overlap share one decompression. */
export class BlockCache {
  private readonly entries = new Map<string, { batch: Promise<RawBatch | undefined>; size: number }>();
  private size = 0;

  constructor(private readonly capacity = 64 * 2 ** 20) {
    integerOption('cacheBytes', capacity, 0);
  }

  get(name: string, load: () => Promise<RawBatch | undefined>): Promise<RawBatch | undefined> {
    const { entries } = this;
    const known = entries.get(name);
    const entry = known ?? { batch: load(), size: 0 };
    entries.delete(name);
    entries.set(name, entry);
    if (known) return known.batch;
    entry.batch.then(
      (batch) => {
        if (entries.get(name) !== entry) return;
        entry.size = ENTRY_BYTES + (batch ? sizeOf(batch) : 0);
        this.size += entry.size;
        this.shrinkTo(this.capacity);
      },
      () => entries.get(name) === entry && entries.delete(name),
    );
    return entry.batch;
  }

  /** Sets memory aside for good, if there is room. */
  reserve(size: number): boolean {
    if (this.size + size > this.capacity) return false;
    this.size += size;
    return true;
  }

  clear(): void {
    this.entries.clear();
    this.size = 0;
  }

  private shrinkTo(capacity: number): void {
    for (const [name, { size }] of this.entries) {
      if (this.size <= capacity) return;
      this.entries.delete(name);
      this.size -= size;
    }
  }
}
