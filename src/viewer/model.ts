// What the page and its worker tell each other.

import type { Header, LayoutGuess } from '../index.js';

export type Side = 'key' | 'value';

/** A record's offset, or in a BLOCK file its block's offset and its place there. */
export interface Anchor {
  offset: number;
  index: number;
  /** How many records precede it, where that is known. */
  number?: number;
}

export interface Cell {
  text: string;
  /** Set where the text is not the value itself. */
  note?: 'bytes' | 'error';
}

export interface RecordRow extends Anchor {
  kind: 'record';
  key: Cell;
  value: Cell;
}

export interface DamageRow {
  kind: 'damage';
  offset: number;
  end: number;
  reason: string;
}

export type Row = RecordRow | DamageRow;

export interface Rows {
  rows: Row[];
  /** Whether the file goes on in the direction that was asked for. */
  more: boolean;
}

/** A block, or the records between two markers. */
export interface Span {
  start: number;
  end: number;
  /** Its keys and values, decompressed. */
  bytes: number;
  records: number;
}

export interface Survey {
  /** Neighbours are joined where there are too many to draw. */
  spans: Span[];
  spanCount: number;
  damage: DamageRow[];
  damageCount: number;
  records: number;
  bytes: number;
  /** The size of the intact records in the file. */
  storedBytes: number;
  complete: boolean;
}

/** A way to read one side, which the page offers. */
export interface Suggestion extends Pick<LayoutGuess, 'expression'> {
  note: string;
}

export interface Opened {
  header: Header;
  size: number;
  codec: string | undefined;
  /** Why the records cannot be shown, if they cannot. */
  problem?: string;
  sides: Record<Side, { known: boolean; suggestions: Suggestion[] }>;
}

/** How the user wants records read. Empty strings leave it to the file. */
export interface Reading {
  key: string;
  value: string;
  encoding: string;
}

export interface Detail {
  key: Cell;
  size: number;
  text?: string;
  error?: string;
  tree?: { value: unknown };
  columns?: [name: string, value: string][];
  /** The first bytes of `content`. */
  head: Uint8Array;
  /** The payload of Text or bytes, and otherwise the serialized value. */
  content: Blob;
}

export interface ExportResult {
  blob: Blob;
  records: number;
  escapedCells: number;
  skippedRanges: number;
}

export function isBefore(a: Anchor, b: Anchor): boolean {
  return a.offset < b.offset || (a.offset === b.offset && a.index < b.index);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
