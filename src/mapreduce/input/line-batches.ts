import { ByteReader } from '../../bytes/byte-reader.js';
import { entryCount, entryOf } from '../../bytes/column.js';
import { locate, SequenceFileError } from '../../errors.js';
import type { KeyValue } from '../../files/reader-options.js';
import type { InputBatch } from './format.js';
import { type FileLines, lineOffset } from './line-reader.js';

/** A line as a format gives it. */
export type Line = string | Uint8Array;

/** What a line is given as: its bytes, a string from UTF-8, or what a function makes of its bytes. */
export type LineDecoding = 'bytes' | 'utf-8' | ((bytes: Uint8Array) => string);

/** Lines by their offsets. */
export class LineBatch implements InputBatch<KeyValue<bigint, Line>> {
  readonly count: number;
  readonly position: number;
  private readonly input: ByteReader;

  constructor(
    private readonly lines: FileLines,
    private readonly decoding: LineDecoding,
  ) {
    this.count = entryCount(lines);
    this.position = lines.position;
    this.input = new ByteReader(lines.bytes);
  }

  key(index: number): bigint {
    return BigInt(lineOffset(this.lines, index));
  }

  value(index: number): Line {
    const { lines, decoding, input } = this;
    if (decoding === 'bytes') return entryOf(lines, index);
    try {
      if (decoding !== 'utf-8') return decoding(entryOf(lines, index));
      input.position = lines.bounds[2 * index];
      return input.readUtf8(lines.bounds[2 * index + 1] - input.position);
    } catch (error) {
      throw this.explain(error, index);
    }
  }

  offset(index: number): number {
    return lineOffset(this.lines, index);
  }

  private explain(error: unknown, index: number): SequenceFileError {
    const place = { file: this.lines.file, offset: this.offset(index) };
    const located = locate(error, 'INVALID_TEXT', place);
    if (located.code !== 'INVALID_TEXT' || this.decoding !== 'utf-8') return located;
    const advice =
      'name its encoding with --encoding NAME or `encoding`, or read it with `bytes: true`; a SequenceFile needs `sequenceFileInput`';
    return new SequenceFileError('INVALID_TEXT', `the line is not UTF-8; ${advice}`, place);
  }
}

/** Lines, each cut at its first separator. */
export class KeyValueBatch implements InputBatch<KeyValue<Line, Line>> {
  readonly count: number;
  readonly position: number;
  private index = -1;
  private line: Line = '';
  private keyEnd = 0;

  /** The separator is a string where lines are, and otherwise a byte. */
  constructor(
    private readonly lines: LineBatch,
    private readonly separator: string | number,
  ) {
    this.count = lines.count;
    this.position = lines.position;
  }

  key(index: number): Line {
    const line = this.select(index);
    return typeof line === 'string' ? line.slice(0, this.keyEnd) : line.subarray(0, this.keyEnd);
  }

  value(index: number): Line {
    const line = this.select(index);
    if (typeof line !== 'string') return line.subarray(this.keyEnd + 1);
    return line.slice(this.keyEnd + (this.separator as string).length);
  }

  offset(index: number): number {
    return this.lines.offset(index);
  }

  private select(index: number): Line {
    if (index !== this.index) {
      this.line = this.lines.value(index);
      const at = this.line.indexOf(this.separator as never);
      this.keyEnd = at < 0 ? this.line.length : at;
      this.index = index;
    }
    return this.line;
  }
}
