// What the bytes around damage prove. Offsets here count from the start of `bytes`.

import { indexOfBytes, viewOf } from '../../bytes/arrays.js';
import { entryCount } from '../../bytes/column.js';
import { SequenceFileError } from '../../errors.js';
import { recordOffset } from '../../format/batch.js';
import { type Header, MARKER_LENGTH, parseHeader, SYNC_LENGTH } from '../../format/header.js';
import { RECORD_PREFIX } from '../../format/parser.js';
import type { Limits } from '../../limits.js';
import type { Segment } from './segment.js';

export const ESCAPE = [0xff, 0xff, 0xff, 0xff];
const MAGIC = [0x53, 0x45, 0x51];
const JAVA_NAME = /^[\p{L}\p{N}_$.]+$/u;

/** Every place where `bytes` holds `pattern`. */
export function* occurrences(bytes: Uint8Array, pattern: ArrayLike<number>, from = 0): Generator<number> {
  for (let at = indexOfBytes(bytes, pattern, from); at >= 0; at = indexOfBytes(bytes, pattern, at + 1)) yield at;
}

/** The first marker at or after `from`, or -1. Its escape may be damaged, as Hadoop allows. */
export function indexOfMarker(bytes: Uint8Array, sync: Uint8Array | undefined, from: number): number {
  if (!sync) return -1;
  // Any copy of the hash covers one of every 16 bytes, so the rest need no look.
  const inSync = new Uint8Array(256);
  for (const byte of sync) inSync[byte] = 1;
  for (let at = from + MARKER_LENGTH - 1; at < bytes.length; at += SYNC_LENGTH) {
    if (inSync[bytes[at]] === 0 || (inSync[bytes[at - 1]] === 0 && inSync[bytes[at + 1]] !== 1)) continue;
    const start = at - SYNC_LENGTH + 1;
    const found = indexOfBytes(bytes.subarray(start, at + SYNC_LENGTH), sync);
    if (found >= 0) return start + found - ESCAPE.length;
  }
  return -1;
}

export function headerAt(bytes: Uint8Array, at: number, limits: Limits): Header | undefined {
  if (bytes[at] !== MAGIC[0]) return undefined;
  try {
    const steps = parseHeader(limits);
    let step = steps.next();
    while (!step.done) step = steps.next(bytes.subarray(at));
    return JAVA_NAME.test(step.value.keyClass + step.value.valueClass) ? step.value : undefined;
  } catch (error) {
    if (error instanceof SequenceFileError) return undefined;
    throw error;
  }
}

/** The headers that start before `end`. */
export function* headersIn(bytes: Uint8Array, end: number, limits: Limits): Generator<[number, Header]> {
  for (const at of occurrences(bytes.subarray(0, end + MAGIC.length - 1), MAGIC)) {
    const header = headerAt(bytes, at, limits);
    if (header) yield [at, header];
  }
}

/** Where the record or block at `at` says that it ends, at the least. Nothing if none starts there. */
export function declaredEnd(bytes: Uint8Array, at: number, segment: Segment): number | undefined {
  const parser = segment.probe(at);
  try {
    const frame = parser.parse(bytes.subarray(at));
    if (!frame) return parser.position + parser.needed;
    return frame.kind === 'block' ? frame.end : frame.base + frame.values.bounds[1];
  } catch (error) {
    if (error instanceof SequenceFileError) return undefined;
    throw error;
  }
}

/** How far frames follow each other from `from`, and whether one of them starts or ends at `boundary`. */
export function follow(bytes: Uint8Array, from: number, segment: Segment, header: Header, boundary = -1) {
  const parser = segment.probe(from, header);
  let meets = from === boundary;
  try {
    while (parser.position + parser.needed <= bytes.length) {
      const frame = parser.parse(bytes.subarray(parser.position));
      meets ||= parser.position === boundary;
      if (frame?.kind !== 'run' || boundary < frame.start || boundary > frame.end) continue;
      for (let i = 0; i < entryCount(frame.keys); i++) meets ||= recordOffset(frame, i) === boundary;
    }
  } catch (error) {
    if (!(error instanceof SequenceFileError)) throw error;
  }
  const end = parser.position;
  return { end, meets, isClean: end === bytes.length || headerAt(bytes, end, segment.limits) !== undefined };
}

/** The starts of the records, none before `from`, that lead exactly to `end`. */
export function chainTo(bytes: Uint8Array, from: number, end: number, segment: Segment): number[] {
  if (segment.header.compression === 'block') return [];
  const view = viewOf(bytes);
  // For each offset, the records that end there and can be followed to `end`, the outermost last.
  const before = new Map<number, number[]>([[end, []]]);
  for (let at = end - RECORD_PREFIX; at >= from; at--) {
    const length = view.getInt32(at);
    const key = at + RECORD_PREFIX;
    if (length <= 0 || length > end - key) continue;
    const keyLength = view.getInt32(at + 4);
    const rivals = keyLength >= 0 && keyLength <= length ? before.get(key + length) : undefined;
    if (!rivals) continue;
    if (!segment.fits({ bytes, bounds: Int32Array.of(key, key + keyLength, key + keyLength, key + length) })) continue;
    rivals.push(at);
    before.set(at, []);
  }
  // Where the classes cannot vouch for a record, only another that leads to it does.
  const isVouchedFor = (at: number) => segment.isTyped || Boolean(before.get(at)?.length);
  const chain: number[] = [];
  for (let at = before.get(end)?.findLast(isVouchedFor); at !== undefined; at = before.get(at)?.findLast(isVouchedFor))
    chain.push(at);
  return chain.reverse();
}

/** Whether the bytes at `at` begin as a frame does, so that damage found there did not start before them. */
export function startsAsFrame(bytes: Uint8Array, at: number): boolean {
  const [first, second] = bytes.subarray(at, at + 2);
  const isFill = first === 0 || first === 0xff;
  if (bytes.length - at < RECORD_PREFIX) return first === undefined || first === 0xff || first < 0x40;
  const view = viewOf(bytes);
  const [length, keyLength] = [view.getInt32(at), view.getInt32(at + 4)];
  if (isFill && second === first) {
    const isRun = length === 0 || (length === -1 && keyLength === -1);
    return !(isRun && bytes[at - 1] === first);
  }
  return length > 0 && keyLength >= 0 && keyLength <= Math.min(length, 0xffff);
}
