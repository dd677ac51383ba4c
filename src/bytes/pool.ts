const MIN_KEPT_BYTES = 16 * 1024;
const MAX_KEPT_BYTES = 8 * 2 ** 20;

/** Memory that is used again once its borrower is done. Fresh memory costs more than filling it does. */
export class BufferPool {
  private readonly lent = new WeakSet<ArrayBufferLike>();
  private readonly spare: ArrayBufferLike[] = [];

  /** At least `size` bytes, which may hold anything. */
  lend(size: number): Uint8Array {
    if (size < MIN_KEPT_BYTES || size > MAX_KEPT_BYTES) return new Uint8Array(size);
    const spare = this.spare.pop();
    const buffer = spare && spare.byteLength >= size ? spare : new ArrayBuffer(spare ? size + (size >> 2) : size);
    this.lent.add(buffer);
    return new Uint8Array(buffer);
  }

  /** A copy of `bytes`, in lent memory. */
  copyOf(bytes: Uint8Array): Uint8Array {
    const copy = this.lend(bytes.length).subarray(0, bytes.length);
    copy.set(bytes);
    return copy;
  }

  /** Takes back all the memory that `bytes` is a view of, if it came from here. */
  recycle({ buffer }: Uint8Array): void {
    if (this.lent.delete(buffer)) this.spare.push(buffer);
  }
}
