import { choiceOption, locate, SequenceFileError } from '../errors.js';
import type { SequenceFileReader } from '../files/reader.js';
import { createSink } from '../storage/open.js';
import type { Sink, StorageOptions, Target } from '../storage/types.js';
import type { JsonOptions } from '../writables/json.js';
import { columnNames, pathColumns, tableSides } from './columns.js';
import type { ParquetTable } from './parquet/writer.js';
import { PRINT_FORMATS, type PrintOptions, printRecords } from './print.js';

/** The formats of `RecordExporter`. */
export const EXPORT_FORMATS = [...PRINT_FORMATS, 'parquet'] as const;

/** How Parquet holds values. One that does not fit is an error, and is never rounded. */
export interface ParquetOptions extends JsonOptions {
  /** The most rows in a row group. Default 65,536. Large records make smaller groups. */
  rowGroupSize?: number;
  /** How many of a decimal's 38 digits follow the point. Default 18. */
  decimalScale?: number;
  /** Stores decimals of any size, as text. */
  decimalsAsStrings?: boolean;
  /** `nanos`, the default, covers the years 1677 to 2262. */
  timestampUnit?: 'nanos' | 'micros';
}

/** Options of `RecordExporter.create`. */
export interface ExportOptions extends Omit<PrintOptions, 'format'>, ParquetOptions, StorageOptions {
  format: (typeof EXPORT_FORMATS)[number];
  /** Replaces an existing file, once the new one is complete. */
  overwrite?: boolean;
}

/** Writes the records of any number of files as one export. Only `close` commits it, and a failure discards it. */
export class RecordExporter {
  /** The records written so far. */
  records = 0;
  /** How many cells of CSV got an apostrophe, to keep them from being formulas. */
  escapedCells = 0;
  private table: ParquetTable | undefined;
  private first: { name: string | undefined; columns: string } | undefined;
  private state: 'open' | 'busy' | 'closed' = 'open';

  private constructor(
    private readonly sink: Sink,
    private readonly options: ExportOptions,
  ) {}

  /** Starts an export. A path gets its name only on `close`, and is refused if it exists, unless `overwrite` is set. */
  static async create(target: Target, options: ExportOptions): Promise<RecordExporter> {
    choiceOption('format', options?.format, EXPORT_FORMATS);
    return new RecordExporter(await createSink(target, options), options);
  }

  /** Adds the rest of a reader's records. For CSV and Parquet, every file must have the same columns. */
  add(reader: SequenceFileReader): Promise<void> {
    return this.step('open', async () => {
      const { format, limit = Infinity } = this.options;
      const header = this.options.header !== false && !this.first;
      if (format === 'csv' || format === 'parquet') this.checkColumns(reader);
      if (format === 'parquet') {
        this.table ??= await (await import('./parquet/writer.js')).ParquetTable.create(this.sink, reader, this.options);
        this.records += await this.table.add(reader, limit - this.records);
        return;
      }
      for await (const chunk of printRecords(reader, {
        ...this.options,
        format,
        header,
        limit: limit - this.records,
      })) {
        this.records += chunk.records;
        this.escapedCells += chunk.escapedCells;
        await this.sink.write(chunk.bytes);
      }
    });
  }

  /** Completes the export. */
  close(): Promise<void> {
    return this.step('closed', async () => {
      if (this.options.format === 'parquet' && !this.table) {
        throw new SequenceFileError('INVALID_INPUT', 'there is no input to take the columns of a Parquet file from');
      }
      await this.table?.finish();
      await this.sink.commit();
    });
  }

  /** Discards the export. After a successful `close` it does nothing. */
  async abort(reason?: unknown): Promise<void> {
    if (this.state === 'closed') return;
    this.state = 'closed';
    await this.sink.abort(reason);
  }

  private async step(next: 'open' | 'closed', work: () => Promise<void>): Promise<void> {
    if (this.state !== 'open') {
      throw new SequenceFileError(
        'CLOSED',
        this.state === 'busy' ? 'await the last call first' : 'the export is closed',
      );
    }
    this.state = 'busy';
    try {
      await work();
      if (this.state === 'busy') this.state = next;
    } catch (error) {
      // The failure that led here is the one to report.
      await this.abort(error).catch(() => {});
      throw locate(error, 'IO_ERROR', {});
    }
  }

  private checkColumns(reader: SequenceFileReader): void {
    const sides = tableSides(reader.keyType, reader.valueType);
    const typed = sides.flatMap((side) => side.columns.map(({ name, shape }) => `${name} ${JSON.stringify(shape)}`));
    const added = pathColumns(reader.name, this.options, columnNames(sides)).map(([name]) => name);
    const columns = [...typed, ...added].join(', ').replaceAll('"', '');
    this.first ??= { name: reader.name, columns };
    if (columns === this.first.columns) return;
    const other = `${this.first.name ?? 'the first file'} (${this.first.columns})`;
    const reason = `its columns (${columns}) are not those of ${other}; export them apart, or as jsonl`;
    throw new SequenceFileError('TYPE_MISMATCH', reason, { file: reader.name });
  }
}
