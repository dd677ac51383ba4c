import { viewOf } from '../bytes/arrays.js';
import type { Column } from '../bytes/column.js';

const WORD_BYTES = 3;
const MORE = WORD_BYTES + 1;
const MAX_INSERTION = 48;

/**
 * Sorts ranges of `ids` by the unsigned bytes of the entries that they name, stably. Each pass caches three bytes of
 * every entry in a word, sorts the words, and goes on within the runs that are still tied.
 */
export class RadixSorter {
  private readonly view: DataView;
  private readonly words: Int32Array;
  private readonly spareWords: Int32Array;
  private readonly spareIds: Int32Array;
  private readonly counts = new Int32Array(257);

  constructor(
    private readonly keys: Column,
    private readonly ids: Int32Array,
  ) {
    this.view = viewOf(keys.bytes);
    this.words = new Int32Array(ids.length);
    this.spareWords = new Int32Array(ids.length);
    this.spareIds = new Int32Array(ids.length);
  }

  sort(from: number, to: number): void {
    const { words } = this;
    const stack = [from, to, 0];
    while (stack.length > 0) {
      const depth = stack.pop() as number;
      const end = stack.pop() as number;
      const start = stack.pop() as number;
      const varying = this.loadWords(start, end, depth);
      if (end - start <= MAX_INSERTION) this.insertionSort(start, end);
      else
        for (let shift = 0; shift < 32; shift += 8) if ((varying >>> shift) & 0xff) this.distribute(start, end, shift);
      for (let runStart = start, i = start + 1; i <= end; i++) {
        if (i < end && words[i] === words[runStart]) continue;
        if (i - runStart > 1 && (words[runStart] & 0xff) === MORE) stack.push(runStart, i, depth + WORD_BYTES);
        runStart = i;
      }
    }
  }

  /** A word is three bytes and how many are left, so that a prefix sorts first. Returns the bits that vary. */
  private loadWords(start: number, end: number, depth: number): number {
    const { ids, words, view } = this;
    const { bytes, bounds } = this.keys;
    let varying = 0;
    for (let i = start; i < end; i++) {
      const at = bounds[2 * ids[i]] + depth;
      const left = bounds[2 * ids[i] + 1] - at;
      let word = left;
      if (left >= MORE) word = (view.getInt32(at) & ~0xff) | MORE;
      else for (let j = 0; j < left; j++) word |= bytes[at + j] << (24 - 8 * j);
      words[i] = word;
      varying |= word ^ words[start];
    }
    return varying;
  }

  private insertionSort(start: number, end: number): void {
    const { ids, words } = this;
    for (let i = start + 1; i < end; i++) {
      const word = words[i];
      const id = ids[i];
      let j = i;
      for (; j > start && words[j - 1] >>> 0 > word >>> 0; j--) {
        words[j] = words[j - 1];
        ids[j] = ids[j - 1];
      }
      words[j] = word;
      ids[j] = id;
    }
  }

  private distribute(start: number, end: number, shift: number): void {
    const { ids, words, spareIds, spareWords, counts } = this;
    counts.fill(0);
    counts[0] = start;
    for (let i = start; i < end; i++) counts[((words[i] >>> shift) & 0xff) + 1]++;
    for (let digit = 1; digit < 256; digit++) counts[digit] += counts[digit - 1];
    for (let i = start; i < end; i++) {
      const to = counts[(words[i] >>> shift) & 0xff]++;
      spareWords[to] = words[i];
      spareIds[to] = ids[i];
    }
    words.set(spareWords.subarray(start, end), start);
    ids.set(spareIds.subarray(start, end), start);
  }
}
