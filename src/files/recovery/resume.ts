import { compareBytes, indexOfBytes, matchesAt, viewOf } from '../../bytes/arrays.js';
import { type Header, MARKER_LENGTH } from '../../format/header.js';
import { RECORD_PREFIX } from '../../format/parser.js';
import type { Input } from '../../storage/input.js';
import { chainTo, declaredEnd, ESCAPE, follow, headerAt, headersIn, indexOfMarker, occurrences } from './evidence.js';
import type { Segment } from './segment.js';

const FIRST_LOOK = 4096;
export const MAX_LOOK = 64 * 2 ** 20;

/** The bytes from some offset to the next marker. */
export interface Gap {
  /** They may go on past `end`. */
  bytes: Uint8Array;
  end: number;
  /** With `limit`, there was no marker as far as it is worth looking at once. */
  endsAt: 'marker' | 'end' | 'limit';
}

/** Where reading goes on in a gap, and under which header if not the same. */
export interface Resumption {
  at: number;
  header?: Header;
}

/** Reads from `start` to the first marker at least `skip` bytes on. */
export async function readGap(input: Input, start: number, skip: number, { header }: Segment): Promise<Gap> {
  for (let count = FIRST_LOOK, from = skip; ; count *= 2) {
    const all = await input.fill(start, skip + count);
    const bytes = all.subarray(0, skip + count);
    const found = indexOfMarker(bytes, header.sync, from);
    if (found >= 0) return { bytes: all, end: found, endsAt: 'marker' };
    if (bytes.length < skip + count) return { bytes, end: bytes.length, endsAt: 'end' };
    from = bytes.length - MARKER_LENGTH + 1;
    if (count >= MAX_LOOK) return { bytes, end: from, endsAt: 'limit' };
  }
}

/**
 * Finds the header of a file that was joined on, as opposed to one stored in a value. The bytes before `failure`
 * are one frame that looked intact. `failure` is negative if it lies before the gap.
 */
export function findJoin(gap: Gap, failure: number, segment: Segment): Resumption | undefined {
  const { bytes, end } = gap;
  const { limits, header: own } = segment;
  const exact = headerAt(bytes, failure, limits);
  if (exact) return { at: failure, header: exact };
  const headers = [...headersIn(bytes, end, limits)];
  // A file that goes on to another of its markers has not ended, unless that marker closes a copy of its header.
  const isOwn = ({ sync }: Header) => sync && own.sync && compareBytes(sync, own.sync) === 0;
  if (gap.endsAt === 'marker' && !headers.some(([at, it]) => isOwn(it) && at + it.length === end + MARKER_LENGTH))
    return undefined;
  for (const [at, header] of headers) {
    if (failure >= 0 && at > failure && at < failure + RECORD_PREFIX) return { at, header };
    const claim =
      at < failure ? failure : failure < 0 ? undefined : declaredEnd(bytes.subarray(0, at), failure, segment);
    const body = follow(bytes, at + header.length, segment, header, claim);
    const hasMarkerAfter = (offset: number) =>
      header.sync !== undefined && indexOfMarker(bytes.subarray(0, body.end), header.sync, offset) >= 0;
    if (claim !== undefined && claim > at) {
      // A stored file stays within its record. Compression would hardly leave one whole.
      const outgrows = (body.end > claim && !body.meets) || hasMarkerAfter(claim);
      if (outgrows || (own.compression !== 'none' && body.isClean)) return { at, header };
    } else {
      const length = at < 4 ? 0 : viewOf(bytes).getInt32(at - 4);
      const isCounted = length >= header.length && length <= bytes.length - at;
      const isAmongStored = headers.some(([other]) => other !== at && other < body.end);
      // Plain records of a stored file lead on to plain ones around it, so reaching the end proves nothing for them.
      const isWhole = body.isClean && (own.compression !== 'none' || header.compression !== 'none');
      if (!isCounted && !isAmongStored && (isWhole || hasMarkerAfter(at + header.length))) return { at, header };
    }
  }
  return undefined;
}

/** A marker where a frame is due, in a file whose own never comes again: the header's copy is the damaged one. */
export function findNewMarker(gap: Gap, failure: number, segment: Segment): Resumption | undefined {
  if (gap.endsAt === 'marker' || !matchesAt(gap.bytes, failure, ESCAPE)) return undefined;
  const header = withMarkerAt(gap.bytes, failure, segment.header);
  if (!segment.header.sync || !header.sync || compareBytes(header.sync, segment.header.sync) === 0) return undefined;
  const { end, isClean } = follow(gap.bytes, failure, segment, header);
  const repeats = indexOfMarker(gap.bytes.subarray(0, end + MARKER_LENGTH), header.sync, failure + 1) >= 0;
  return end > failure + MARKER_LENGTH && (isClean || repeats) ? { at: failure, header } : undefined;
}

/** The first of the records after `failure` that provably lead up to `end`, or `end` itself. */
export function findSurvivors(bytes: Uint8Array, failure: number, end: number, segment: Segment): number {
  const chain = chainTo(bytes, Math.max(failure + 1, 0), end, segment);
  const [first = end] = chain;
  // The records of a stored file lead on to those around it. Only one that holds a header is surely an outer one.
  const from = Math.max(failure, 0);
  const stored = [...headersIn(bytes.subarray(from, end), end - from, segment.limits)].map(([at]) => from + at);
  const markerAt = first - MARKER_LENGTH;
  const followsOtherMarker = markerAt > failure && matchesAt(bytes, markerAt, ESCAPE) && bytes[markerAt - 1] !== 0xff;
  if (stored.length === 0 && !followsOtherMarker) return first;
  const held = stored.find((at) => at > first);
  return held === undefined ? end : (chain.findLast((at) => at < held) ?? end);
}

/** The header with the marker that the body uses, if it has one. */
export function findMarker(bytes: Uint8Array, segment: Segment): Header | undefined {
  let best: { header: Header; span: number } | undefined;
  for (const at of occurrences(bytes, ESCAPE)) {
    if (best && at < best.span) continue;
    const header = withMarkerAt(bytes, at, segment.header);
    if (!header.sync) continue;
    const { end, isClean } = follow(bytes, at, segment, header);
    if (end <= at + MARKER_LENGTH) continue;
    const repeats = indexOfBytes(bytes.subarray(0, end + MARKER_LENGTH), header.sync, at + MARKER_LENGTH) >= 0;
    // Data can hold four such bytes too, but no record ends right before them.
    if (!repeats && header.compression !== 'block' && chainTo(bytes, 0, at, segment).length === 0) continue;
    if (isClean) return header;
    // A stored file's frames stop at the next marker of the file around it, which then reaches further.
    best = { header, span: end };
  }
  return best?.header;
}

function withMarkerAt(bytes: Uint8Array, at: number, header: Header): Header {
  const sync = bytes.slice(at + ESCAPE.length, at + MARKER_LENGTH);
  // A real hash is random, unlike a filled range.
  return { ...header, sync: at + MARKER_LENGTH <= bytes.length && new Set(sync).size >= 4 ? sync : undefined };
}
