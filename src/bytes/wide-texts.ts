import { decodeValidUtf8 } from '#utf8';
import { viewOf } from './arrays.js';

// A text may be a slice that keeps all the others alive, so they are few.
const MAX_BYTES = 4096;
const MIN_TEXTS = 8;
const ONE_MORE_BYTE = 0x8f;
const TWO_MORE_BYTES = 0x8e;
const MAX_GAP = 3;

const joined = new Uint8Array(MAX_BYTES);
const joinedView = viewOf(joined);

/**
 * Decodes texts that are not ASCII. Where they follow each other, as the values of a block do, it decodes many in one
 * call, with NULs in place of the lengths between them.
 */
export class WideTexts {
  private previousEnd = -Infinity;
  private keepsTrying = true;
  /** For each text that is ready, its start, its end and its place in `pieces`. */
  private places: number[] = [];
  private pieces: string[] = [];
  private next = 0;

  constructor(
    private readonly bytes: Uint8Array,
    private readonly view: DataView,
  ) {}

  /** Gives nothing for what is not UTF-8. */
  decode(start: number, end: number): string | undefined {
    const gap = start - this.previousEnd;
    this.previousEnd = end;
    while (this.next < this.places.length && this.places[this.next] < start) this.next += 3;
    if (this.next === this.places.length && this.keepsTrying && gap > 0 && gap <= MAX_GAP) this.decodeAhead(start, end);
    const { places, next } = this;
    if (next < places.length && places[next] === start && places[next + 1] === end)
      return this.pieces[places[next + 2]];
    return decodeValidUtf8(this.bytes, this.view, start, end);
  }

  /** What follows may be anything. A wrong guess is harmless, since a text is found only by its exact range. */
  private decodeAhead(first: number, firstEnd: number): void {
    const { bytes } = this;
    const limit = Math.min(first + MAX_BYTES, bytes.length);
    const places = [];
    let piece = 0;
    let last = first;
    joined.set(bytes.subarray(first, limit));
    for (let start = first, end = firstEnd, gap = 0; end <= limit; ) {
      for (; gap > 0; gap--, piece++) joined[start - gap - first] = 0;
      places.push(start, end, piece);
      last = end;
      if (end + MAX_GAP > limit) break;
      const lead = bytes[end];
      gap = lead === TWO_MORE_BYTES ? 3 : lead === ONE_MORE_BYTE ? 2 : 1;
      start = end + gap;
      end = start + (gap === 3 ? this.view.getUint16(start - 2) : bytes[start - 1]);
    }
    const pieces = places.length >= 3 * MIN_TEXTS && decodeValidUtf8(joined, joinedView, 0, last - first)?.split('\0');
    // A NUL inside a text would make more pieces.
    this.keepsTrying = !!pieces && pieces.length === piece + 1;
    if (!pieces || !this.keepsTrying) return;
    this.places = places;
    this.pieces = pieces;
    this.next = 0;
  }
}
