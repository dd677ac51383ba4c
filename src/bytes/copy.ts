// Short copies between arrays, for which a loop beats making the view that `set` needs.

/** Copies eight bytes at a time, and gives up at a NaN, whose bits may change on the way. */
export function copyDoubles(from: DataView, start: number, to: DataView, at: number, count: number): boolean {
  if (count >= 32) return copyQuads(from, start, to, at, count);
  const last = count - 8;
  for (let i = 0; i < last; i += 8) {
    const word = from.getFloat64(start + i, true);
    if (Number.isNaN(word)) return false;
    to.setFloat64(at + i, word, true);
  }
  const word = from.getFloat64(start + last, true);
  to.setFloat64(at + last, word, true);
  return !Number.isNaN(word);
}

/** The same, four words a turn. A sum is NaN if any of its terms is. */
function copyQuads(from: DataView, start: number, to: DataView, at: number, count: number): boolean {
  for (let i = 0; i < count; i += 32) {
    const source = (start + Math.min(i, count - 32)) | 0;
    const target = (source - start + at) | 0;
    const a = from.getFloat64(source, true);
    const b = from.getFloat64((source + 8) | 0, true);
    const c = from.getFloat64((source + 16) | 0, true);
    const d = from.getFloat64((source + 24) | 0, true);
    if (Number.isNaN(a + b + (c + d))) return false;
    to.setFloat64(target, a, true);
    to.setFloat64((target + 8) | 0, b, true);
    to.setFloat64((target + 16) | 0, c, true);
    to.setFloat64((target + 24) | 0, d, true);
  }
  return true;
}
