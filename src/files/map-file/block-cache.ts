import { integerOption } from '../../errors.js';
import type { RawBatch } from '../../format/batch.js';

// The objects of an entry, so that tiny ones count too.
const ENTRY_BYTES = 1024;
// A block's keys serve more lookups than a piece of its values does, so pieces are sure of only this much.
const PIECES_SHARE = 0.25;

/** Values by name, the least recently used first. */
class Shelf<T> {
  size = 0;
  private readonly entries = new Map<string, { value: Promise<T>; size: number }>();

  constructor(
    private readonly sizeOf: (value: T) => number,
    private readonly onGrowth: () => void,
  ) {}

  get(name: string, load: () => Promise<T>): Promise<T> {
    const { entries } = this;
    const known = entries.get(name);
    const entry = known ?? { value: load(), size: 0 };
    entries.delete(name);
    entries.set(name, entry);
    if (known) return known.value;
    entry.value.then(
      (value) => {
        if (entries.get(name) !== entry) return;
        entry.size = ENTRY_BYTES + this.sizeOf(value);
        this.size += entry.size;
        this.onGrowth();
      },
      () => entries.get(name) === entry && entries.delete(name),
    );
    return entry.value;
  }

  shrinkTo(capacity: number): void {
    for (const [name, { size }] of this.entries) {
      if (this.size <= capacity) return;
      this.entries.delete(name);
      this.size -= size;
    }
  }
}

/** The blocks, and the pieces of blocks' values, that were used last. Lookups that overlap share one decompression. */
export class BlockCache {
  readonly blocks = new Shelf<RawBatch | undefined>(
    (batch) => (batch ? batch.keys.bytes.length + batch.values.bytes.length + 16 * batch.count : 0),
    () => this.shrink(),
  );
  readonly pieces = new Shelf<Uint8Array>(
    (bytes) => bytes.length,
    () => this.shrink(),
  );

  constructor(private capacity = 64 * 2 ** 20) {
    integerOption('cacheBytes', capacity, 0);
  }

  /** Sets memory aside for good, if there is room. */
  reserve(size: number): boolean {
    if (this.blocks.size + this.pieces.size + size > this.capacity) return false;
    this.capacity -= size;
    return true;
  }

  clear(): void {
    this.blocks.shrinkTo(-1);
    this.pieces.shrinkTo(-1);
  }

  private shrink(): void {
    const { blocks, pieces, capacity } = this;
    pieces.shrinkTo(Math.max(capacity - blocks.size, capacity * PIECES_SHARE));
    blocks.shrinkTo(capacity - pieces.size);
  }
}
