export const NO_BYTES: Uint8Array = new Uint8Array(0);

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** The same memory as a plain Uint8Array, because a Buffer's `slice` does not copy and its views are slower. */
export function plain(bytes: Uint8Array): Uint8Array {
  return bytes.constructor === Uint8Array ? bytes : new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** Unlike `instanceof`, this also holds for arrays from another realm, such as a test runner's sandbox. */
export function isBytes(value: unknown): value is Uint8Array {
  return value instanceof Uint8Array || Object.prototype.toString.call(value) === '[object Uint8Array]';
}

export function concat(parts: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const joined = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  let at = 0;
  for (const part of parts) {
    joined.set(part, at);
    at += part.length;
  }
  return joined;
}

/** The same numbers in an array of twice the length. */
export function doubled(array: Int32Array): Int32Array<ArrayBuffer> {
  const grown = new Int32Array(2 * array.length);
  grown.set(array);
  return grown;
}

/** Unsigned byte order of two ranges, a prefix first. */
export function compareRanges(
  a: Uint8Array,
  aStart: number,
  aEnd: number,
  b: Uint8Array,
  bStart: number,
  bEnd: number,
): number {
  const shared = Math.min(aEnd - aStart, bEnd - bStart);
  for (let i = 0; i < shared; i++) {
    const difference = a[aStart + i] - b[bStart + i];
    if (difference !== 0) return difference;
  }
  return aEnd - aStart - (bEnd - bStart);
}

/** `compareRanges` for callers that have views, which take four bytes at a time. */
export function compareWords(
  a: DataView,
  aStart: number,
  aEnd: number,
  b: DataView,
  bStart: number,
  bEnd: number,
): number {
  const shared = Math.min(aEnd - aStart, bEnd - bStart);
  let i = 0;
  while (i + 4 <= shared && a.getInt32(aStart + i) === b.getInt32(bStart + i)) i += 4;
  for (; i < shared; i++) {
    const difference = a.getUint8(aStart + i) - b.getUint8(bStart + i);
    if (difference !== 0) return difference;
  }
  return aEnd - aStart - (bEnd - bStart);
}

export function compareBytes(a: Uint8Array, b: Uint8Array): number {
  return compareRanges(a, 0, a.length, b, 0, b.length);
}

/** Whether `bytes` holds `expected` at `at`. */
export function matchesAt(bytes: Uint8Array, at: number, expected: ArrayLike<number>): boolean {
  for (let i = 0; i < expected.length; i++) if (bytes[at + i] !== expected[i]) return false;
  return true;
}

/** The first place at or after `from` where `bytes` holds `pattern`, or -1. */
export function indexOfBytes(bytes: Uint8Array, pattern: ArrayLike<number>, from = 0): number {
  const last = bytes.length - pattern.length;
  const first = pattern[0];
  for (let at = from; at <= last; at++) if (bytes[at] === first && matchesAt(bytes, at, pattern)) return at;
  return -1;
}

/** Hadoop's `WritableComparator.hashBytes`. */
export function hashRange(bytes: Uint8Array, start: number, end: number): number {
  let hash = 1;
  for (let i = start; i < end; i++) hash = (Math.imul(hash, 31) + ((bytes[i] << 24) >> 24)) | 0;
  return hash;
}

export function isAsciiRange(view: DataView, start: number, end: number): boolean {
  let bits = 0;
  if (end - start < 4) {
    for (let i = start; i < end; i++) bits |= view.getUint8(i);
  } else if (end - start < 16) {
    for (let i = start; i < end; i += 4) bits |= view.getInt32(Math.min(i, end - 4), true);
  } else {
    for (let i = start; i < end; i += 16) {
      const at = Math.min(i, end - 16);
      bits |=
        view.getInt32(at, true) |
        view.getInt32(at + 4, true) |
        view.getInt32(at + 8, true) |
        view.getInt32(at + 12, true);
    }
  }
  return (bits & 0x80808080) === 0;
}
