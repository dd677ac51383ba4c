import { indexOfBytes } from '../../bytes/arrays.js';
import { sliceColumn } from '../../bytes/column.js';
import { markedUtf16 } from '../../bytes/text.js';
import { codecOfFile, decompressStream } from '../../codecs/node/streams.js';
import { type Lines, readLines } from '../../convert/lines.js';
import { toUtf8 } from '../../convert/transcode.js';
import { locate } from '../../errors.js';
import { type Input, StreamInput } from '../../storage/input.js';
import { openInput } from '../../storage/open.js';
import type { StorageOptions } from '../../storage/types.js';

const LOOK_BACK_BYTES = 4096;

/** How files are cut into lines. */
export interface LineSettings {
  maxLineBytes: number;
  delimiter: Uint8Array | undefined;
  /** An encoding whose lines can be found only once the whole file is in UTF-8. */
  transcodeFrom: string | undefined;
}

/** Lines of one file. */
export interface FileLines extends Lines {
  readonly file: string;
  /** How far reading has got, in stored bytes. */
  readonly position: number;
  /** Whether the file's first line comes first. It is at offset 0 even after a BOM. */
  readonly opensFile: boolean;
}

/** The offsets of the first and the last line to read. */
export interface LineRange {
  first: number;
  last: number;
}

export function lineOffset(lines: FileLines, index: number): number {
  return index === 0 && lines.opensFile ? 0 : lines.base + lines.bounds[2 * index];
}

/** Reads the lines that begin within a range, which may depend on whether the text can be entered at any offset. */
export async function* readFileLines(
  file: string,
  settings: LineSettings,
  options: StorageOptions,
  chooseRange: (canSeek: boolean) => LineRange,
): AsyncGenerator<FileLines, void> {
  const codec = codecOfFile(file);
  const stored = await openInput(file, options);
  let position = 0;
  async function* storedChunks() {
    for (let bytes = await stored.fill(0, 1); bytes.length > 0; bytes = await stored.fill(position, 1)) {
      position += bytes.length;
      yield bytes;
    }
  }
  let input = codec ? new StreamInput(decompressStream(codec, storedChunks()), file) : stored;
  try {
    if (settings.transcodeFrom) input = toUtf8(input, await byteOrder(input, settings.transcodeFrom));
    const canSeek = input.size !== undefined;
    const { first, last } = chooseRange(canSeek);
    if (first > last) return;
    input.likelyEnd = last;
    const start = canSeek ? await searchStart(input, first, settings.delimiter) : 0;
    let isFirst = true;
    for await (const lines of readLines(input, { ...settings, start })) {
      const all = { ...lines, file, position: codec ? position : lines.end, opensFile: isFirst && start === 0 };
      isFirst = false;
      let from = 0;
      let to = lines.bounds.length / 2;
      while (from < to && lineOffset(all, from) < first) from++;
      while (from < to && lineOffset(all, to - 1) > last) to--;
      if (from < to) yield { ...all, ...sliceColumn(lines, from, to), opensFile: all.opensFile && from === 0 };
      if (lines.end > last) return;
    }
  } catch (error) {
    throw locate(error, 'IO_ERROR', { file });
  } finally {
    await input.release();
    await stored.release();
  }
}

/** A BOM says which UTF-16 it is. */
async function byteOrder(input: Input, encoding: string): Promise<string> {
  return (encoding.startsWith('utf-16') && markedUtf16(await input.fill(0, 2))) || encoding;
}

/**
 * An offset before `first` from which delimiters are found just where a reader of the whole file finds them. That is
 * one inside no delimiter, which matters where one can overlap itself, as two line feeds do.
 */
async function searchStart(input: Input, first: number, delimiter: Uint8Array | undefined): Promise<number> {
  const length = delimiter?.length ?? 1;
  let start = Math.max(first - length, 0);
  while (delimiter && length > 1 && start > 0) {
    const base = Math.max(start - length - LOOK_BACK_BYTES, 0);
    const bytes = await input.fill(base, start + length - base);
    while (base === 0 || start - length >= base) {
      const from = Math.max(start - length + 1, 0);
      const found = indexOfBytes(bytes.subarray(from - base, start + length - 1 - base), delimiter);
      if (found < 0) return start;
      start = from + found;
    }
  }
  return start;
}
