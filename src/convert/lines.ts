import { indexOfBytes, matchesAt, viewOf } from '../bytes/arrays.js';
import type { Column } from '../bytes/column.js';
import { limitExceeded } from '../limits.js';
import type { Input } from '../storage/input.js';

const LF = 0x0a;
const CR = 0x0d;
const BOM = [0xef, 0xbb, 0xbf];
const MAX_LINES = 4096;

const scratch = new Int32Array(2 * MAX_LINES);

/** Consecutive lines, without their terminators. */
export interface Lines extends Column {
  /** The offset in the input that the bounds count from. */
  readonly base: number;
  /** The offset after the last line's terminator. */
  readonly end: number;
}

export interface LineOptions {
  maxLineBytes: number;
  /** The offset to begin at. At 0, a UTF-8 BOM is dropped. */
  start?: number;
  /** Ends lines in place of LF, CR and CRLF. */
  delimiter?: Uint8Array;
}

/** Cuts an input into lines as Hadoop's LineReader does. A last line without a terminator counts. */
export async function* readLines(
  input: Input,
  { maxLineBytes, start = 0, delimiter }: LineOptions,
): AsyncGenerator<Lines, void> {
  let position = start;
  if (start === 0 && matchesAt(await input.fill(0, BOM.length), 0, BOM)) position = BOM.length;
  for (let needed = 1; ; ) {
    const bytes = await input.fill(position, needed);
    if (bytes.length === 0) return;
    const { bounds, consumed } = cutLines(bytes, bytes.length < needed, delimiter);
    if (consumed > 0) {
      yield { bytes, bounds, base: position, end: position + consumed };
      position += consumed;
      needed = 1;
    } else {
      if (bytes.length > maxLineBytes)
        throw limitExceeded('the length of a line', 'maxRecordBytes', maxLineBytes, position);
      // A long line is searched again after each read, so its reads double.
      needed = bytes.length < 4096 ? bytes.length + 1 : Math.min(2 * bytes.length, maxLineBytes + 1);
    }
  }
}

function cutLines(bytes: Uint8Array, isLast: boolean, delimiter: Uint8Array | undefined) {
  const view = viewOf(bytes);
  let count = 0;
  let at = 0;
  while (at < bytes.length && count < MAX_LINES) {
    let end = delimiter ? indexOfBytes(bytes, delimiter, at) : findLineEnd(view, at);
    // A CR at the very end may be half of a CRLF.
    if (!isLast && (end < 0 || (!delimiter && end === bytes.length - 1 && bytes[end] === CR))) break;
    if (end < 0) end = bytes.length;
    scratch[2 * count] = at;
    scratch[2 * count++ + 1] = end;
    at = end + (delimiter ? delimiter.length : bytes[end] === CR && bytes[end + 1] === LF ? 2 : 1);
  }
  return { bounds: scratch.slice(0, 2 * count), consumed: Math.min(at, bytes.length) };
}

function findLineEnd(view: DataView, from: number): number {
  const length = view.byteLength;
  for (let at = from; at < length; at++) {
    // Eight bytes at a time, up to the first that is CR or below.
    for (; at + 8 < length; at += 8) {
      const first = lowBytes(view.getInt32(at, true));
      const found = first || lowBytes(view.getInt32(at + 4, true));
      if (found === 0) continue;
      at += (first === 0 ? 7 : 3) - (Math.clz32(found & -found) >> 3);
      break;
    }
    const byte = view.getUint8(at);
    if (byte === LF || byte === CR) return at;
  }
  return -1;
}

/** The top bit of the first byte that is CR or below, and perhaps of later ones. */
function lowBytes(word: number): number {
  return (word - 0x0e0e0e0e) & ~word & 0x80808080;
}
