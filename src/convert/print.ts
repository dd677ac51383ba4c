import type { ByteReader } from '../bytes/byte-reader.js';
import { ByteWriter } from '../bytes/byte-writer.js';
import { choiceOption, SequenceFileError } from '../errors.js';
import type { SequenceFileReader } from '../files/reader.js';
import type { RawBatch } from '../format/batch.js';
import { rawWritable } from '../writables/binary.js';
import type { JsonOptions } from '../writables/json.js';
import { type AnyWritable, serializedOperations } from '../writables/writable.js';
import type { PathColumnOptions } from './columns.js';

/** The formats of `printRecords`. */
export const PRINT_FORMATS = ['text', 'jsonl', 'csv', 'raw'] as const;

const CHUNK_BYTES = 256 * 1024;

/** Options of `printRecords`. */
export interface PrintOptions extends JsonOptions, PathColumnOptions {
  /** `text` is what `hadoop fs -text` prints. `jsonl` is a JSON object a line, and `raw` the same with serialized bytes. */
  format?: (typeof PRINT_FORMATS)[number];
  /** The most records to print. */
  limit?: number;
  /** For `csv`, whether to begin with the names of the columns. Default true. */
  header?: boolean;
  /** For `csv`, leaves text that a spreadsheet would run as a formula without the apostrophe that stops it. */
  exactCells?: boolean;
}

/** Whole lines of output. */
export interface PrintedChunk {
  bytes: Uint8Array;
  records: number;
  /** How many cells of CSV got an apostrophe, to keep them from being formulas. */
  escapedCells: number;
}

/** Prints a reader's records as lines of UTF-8, without making JavaScript values of them. */
export async function* printRecords(
  reader: SequenceFileReader,
  options: PrintOptions = {},
): AsyncGenerator<PrintedChunk, void> {
  const layout = await layoutOf(reader, options);
  const printer = new LinePrinter(reader.keyType, reader.valueType, layout, options);
  const chunk = (bytes: Uint8Array, records: number) => ({
    bytes,
    records,
    escapedCells: layout.takeEscaped?.(records) ?? 0,
  });
  if (layout.header) yield chunk(new TextEncoder().encode(layout.header), 0);
  let left = options.limit ?? Infinity;
  if (left <= 0) return;
  for await (const batch of reader.rawBatches()) {
    const end = Math.min(batch.count, left);
    for (printer.index = 0; printer.index < end; ) {
      const start = printer.index;
      try {
        printer.print(batch, end);
      } finally {
        // The lines before a record that fails are given out first.
        if (printer.index > start) yield chunk(printer.output.written().slice(), printer.index - start);
      }
    }
    left -= end;
    if (left === 0) return;
  }
}

type Print = (input: ByteReader, output: ByteWriter, options: JsonOptions) => void;

/** The parts of a line, in their order. */
export interface LineLayout {
  header?: string;
  opening: string;
  printKey: Print;
  separator: string;
  printValue: Print;
  ending: string;
  /** The cells that were escaped since the last call, given how many records were printed. */
  takeEscaped?(records: number): number;
}

async function layoutOf(reader: SequenceFileReader, options: PrintOptions): Promise<LineLayout> {
  const format = choiceOption('format', options.format ?? 'text', PRINT_FORMATS);
  if (format === 'csv') return (await import('./csv/print.js')).csvLayout(reader, options);
  const [printKey, printValue] = [reader.keyType, reader.valueType].map((type) => {
    const operations = serializedOperations(format === 'raw' ? rawWritable(type.className) : type);
    return format === 'text' ? operations.printText : operations.printJson;
  });
  let added = '';
  if (options.sourcePath || options.partitions) {
    if (format !== 'jsonl') {
      throw new SequenceFileError('INVALID_OPTION', 'the source path and partitions need jsonl, csv or Parquet');
    }
    const columns = (await import('./columns.js')).pathColumns(reader.name, options, ['key', 'value']);
    added = columns.map(([name, value]) => `,${JSON.stringify(name)}:${JSON.stringify(value)}`).join('');
  }
  if (format === 'text') return { opening: '', printKey, separator: '\t', printValue, ending: '\n' };
  return { opening: '{"key":', printKey, separator: ',"value":', printValue, ending: `${added}}\n` };
}

class LinePrinter {
  readonly output = new ByteWriter(1024);
  /** The next record of the batch. */
  index = 0;

  constructor(
    private readonly keyType: AnyWritable,
    private readonly valueType: AnyWritable,
    private readonly layout: LineLayout,
    private readonly options: PrintOptions,
  ) {}

  /** Replaces `output` with the next chunk of lines. */
  print(batch: RawBatch, end: number): void {
    const { output, options } = this;
    const { opening, printKey, separator, printValue, ending } = this.layout;
    output.length = 0;
    for (; this.index < end && output.length < CHUNK_BYTES; this.index++) {
      const lineStart = output.length;
      let inKey = true;
      try {
        if (opening !== '') output.writeUtf8(opening);
        const key = batch.key(this.index);
        printKey(key, output, options);
        key.expectEnd();
        inKey = false;
        output.writeUtf8(separator);
        const value = batch.value(this.index);
        printValue(value, output, options);
        value.expectEnd();
        output.writeUtf8(ending);
      } catch (error) {
        output.length = lineStart;
        throw batch.explain(error, this.index, inKey ? 'key' : 'value', inKey ? this.keyType : this.valueType);
      }
    }
  }
}
