import type { ByteReader } from '../bytes/byte-reader.js';
import { ByteWriter } from '../bytes/byte-writer.js';
import { choiceOption } from '../errors.js';
import type { SequenceFileReader } from '../files/reader.js';
import type { RawBatch } from '../format/batch.js';
import { rawWritable } from '../writables/binary.js';
import type { JsonOptions } from '../writables/json.js';
import { type AnyWritable, serializedOperations } from '../writables/writable.js';

/** The formats of `printRecords`. */
export const PRINT_FORMATS = ['text', 'jsonl', 'raw'] as const;

const CHUNK_BYTES = 256 * 1024;

/** Options of `printRecords`. */
export interface PrintOptions extends JsonOptions {
  /** `text` is what `hadoop fs -text` prints. `jsonl` is a JSON object a line, and `raw` the same with serialized bytes. */
  format?: (typeof PRINT_FORMATS)[number];
  /** The most records to print. */
  limit?: number;
}

/** Whole lines of output. */
export interface PrintedChunk {
  bytes: Uint8Array;
  records: number;
}

/** Prints a reader's records as lines of UTF-8, without making JavaScript values of them. */
export async function* printRecords(
  reader: SequenceFileReader,
  options: PrintOptions = {},
): AsyncGenerator<PrintedChunk, void> {
  const printer = new LinePrinter(reader.keyType, reader.valueType, options);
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
        if (printer.index > start) yield { bytes: printer.output.written().slice(), records: printer.index - start };
      }
    }
    left -= end;
    if (left === 0) return;
  }
}

type Print = (input: ByteReader, output: ByteWriter, options: JsonOptions) => void;

class LinePrinter {
  readonly output = new ByteWriter(1024);
  /** The next record of the batch. */
  index = 0;
  private readonly printKey: Print;
  private readonly printValue: Print;
  private readonly isJson: boolean;

  constructor(
    private readonly keyType: AnyWritable,
    private readonly valueType: AnyWritable,
    private readonly options: PrintOptions,
  ) {
    const format = choiceOption('format', options.format ?? 'text', PRINT_FORMATS);
    this.isJson = format !== 'text';
    [this.printKey, this.printValue] = [keyType, valueType].map((type) => {
      const operations = serializedOperations(format === 'raw' ? rawWritable(type.className) : type);
      return this.isJson ? operations.printJson : operations.printText;
    });
  }

  /** Replaces `output` with the next chunk of lines. */
  print(batch: RawBatch, end: number): void {
    const { output, options, isJson } = this;
    output.length = 0;
    for (; this.index < end && output.length < CHUNK_BYTES; this.index++) {
      const lineStart = output.length;
      let inKey = true;
      try {
        if (isJson) output.writeUtf8('{"key":');
        const key = batch.key(this.index);
        this.printKey(key, output, options);
        key.expectEnd();
        inKey = false;
        if (isJson) output.writeUtf8(',"value":');
        else output.put(0x09);
        const value = batch.value(this.index);
        this.printValue(value, output, options);
        value.expectEnd();
        if (isJson) output.put(0x7d);
        output.put(0x0a);
      } catch (error) {
        output.length = lineStart;
        throw batch.explain(error, this.index, inKey ? 'key' : 'value', inKey ? this.keyType : this.valueType);
      }
    }
  }
}
