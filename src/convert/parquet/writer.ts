import { ByteWriter as ParquetBuffer, ParquetWriter } from 'hyparquet-writer';
import { nativeSnappy } from '#native-codecs';
import { isUtf8 } from '#utf8';
import { type ByteReader, notUtf8 } from '../../bytes/byte-reader.js';
import { integerOption } from '../../errors.js';
import type { SequenceFileReader } from '../../files/reader.js';
import type { RawBatch } from '../../format/batch.js';
import type { Sink } from '../../storage/types.js';
import { Text } from '../../writables/text.js';
import type { AnyWritable } from '../../writables/writable.js';
import { cellOf, columnNames, pathColumns, type Side, tableSides } from '../columns.js';
import type { ExportOptions } from '../export.js';
import { fieldOf, type SchemaElement } from './fields.js';

const ROW_GROUP_ROWS = 65_536;
const ROW_GROUP_BYTES = 16 * 2 ** 20;
// A byte of a list can become a value on the heap, with two levels beside it.
const LIST_WEIGHT = 4;

/** Gathers records into row groups, and sends each to a sink. */
export class ParquetTable {
  private readonly buffer = new ParquetBuffer();
  private readonly parquet: ParquetWriter;
  private readonly columns: { name: string; data: unknown[]; encoding?: 'PLAIN' }[];
  private readonly maxRows: number;
  private readonly weight: number;
  private rows = 0;
  private bytes = 0;

  private constructor(
    private readonly sink: Sink,
    reader: SequenceFileReader,
    private readonly options: ExportOptions,
    snappy: ((bytes: Uint8Array) => Uint8Array) | undefined,
  ) {
    const sides = tableSides(reader.keyType, reader.valueType);
    const own = sides.flatMap(({ columns }) => columns);
    const added = pathColumns(reader.name, options, columnNames(sides)).map(([name]) => name);
    // Only what comes from the path is sure to repeat enough for a dictionary.
    this.columns = [
      ...own.map(({ name }) => ({ name, data: [], encoding: 'PLAIN' as const })),
      ...added.map((name) => ({ name, data: [] })),
    ];
    const schema: SchemaElement[] = [
      { name: 'record', num_children: this.columns.length },
      ...own.flatMap(({ name, shape }) => fieldOf(name, shape, options).schema),
      ...added.flatMap((name) => fieldOf(name, { nullable: 'string' }, options).schema),
    ];
    this.maxRows = integerOption('rowGroupSize', options.rowGroupSize ?? ROW_GROUP_ROWS, 1);
    this.weight = schema.some((element) => element.converted_type === 'LIST') ? LIST_WEIGHT : 1;
    const compressors = snappy && { SNAPPY: snappy };
    this.parquet = new ParquetWriter({ writer: this.buffer, schema, compressors, statistics: false });
  }

  /** Takes its columns from `reader`. */
  static async create(sink: Sink, reader: SequenceFileReader, options: ExportOptions): Promise<ParquetTable> {
    return new ParquetTable(sink, reader, options, await nativeSnappy());
  }

  /** Adds up to `limit` records, and returns how many. */
  async add(reader: SequenceFileReader, limit: number): Promise<number> {
    const sides = tableSides(reader.keyType, reader.valueType);
    const [addKey, addValue] = sides.map((side, i) => this.collector(side, i * sides[0].columns.length));
    const added = pathColumns(reader.name, this.options, []);
    const constants = added.map(([, value], i) => ({
      data: this.columns[this.columns.length - added.length + i].data,
      bytes: value === null ? null : new TextEncoder().encode(value),
    }));
    const addSome = (batch: RawBatch, from: number, end: number) => {
      let index = from;
      let side = sides[0];
      try {
        for (; index < end && !this.isFull(); index++, this.rows++) {
          side = sides[0];
          addKey(batch.key(index));
          side = sides[1];
          addValue(batch.value(index));
          for (const { data, bytes } of constants) data.push(bytes);
        }
      } catch (error) {
        throw batch.explain(error, index, side.name, side.type);
      }
      return index;
    };
    let left = limit;
    let count = 0;
    for await (const batch of reader.rawBatches()) {
      const end = Math.min(batch.count, left);
      for (let index = 0; index < end; ) {
        index = addSome(batch, index, end);
        if (this.isFull()) await this.writeRowGroup();
      }
      count += end;
      left -= end;
      if (left <= 0) break;
    }
    return count;
  }

  async finish(): Promise<void> {
    await this.writeRowGroup();
    // Only now, because the library would encode the text of such a column as JSON once more.
    for (const element of this.parquet.schema)
      if (element.logical_type?.type === 'JSON') element.converted_type = 'JSON';
    await this.parquet.finish();
    await this.flush();
  }

  private isFull(): boolean {
    return this.rows >= this.maxRows || this.bytes * this.weight >= ROW_GROUP_BYTES;
  }

  /** Makes the function that adds one key, or one value, to the columns from `first` on. */
  private collector({ type, columns }: Side, first: number): (input: ByteReader) => void {
    const arrays = columns.map((_, i) => this.columns[first + i].data);
    const isText = type === (Text as AnyWritable);
    const fields = columns.map(({ name, shape }) => fieldOf(name, shape, this.options));
    const hasJson = fields.some(({ schema }) => schema.some((element) => element.logical_type?.type === 'JSON'));
    const toJson = hasJson ? type.toJson : undefined;
    return (input) => {
      this.bytes += input.remaining;
      if (isText) {
        const bytes = input.readBytes(input.readVInt());
        if (!isUtf8(bytes)) throw notUtf8();
        arrays[0].push(bytes);
      } else {
        const value = toJson ? toJson.call(type, type.read(input)) : type.read(input);
        for (let i = 0; i < fields.length; i++) arrays[i].push(fields[i].convert(cellOf(columns[i], value)));
      }
      input.expectEnd();
    };
  }

  private async writeRowGroup(): Promise<void> {
    if (this.rows === 0) return;
    await this.parquet.write({ columnData: this.columns, rowGroupSize: this.rows });
    for (const { data } of this.columns) data.length = 0;
    this.rows = this.bytes = 0;
    await this.flush();
  }

  private async flush(): Promise<void> {
    const bytes = this.buffer.getBytes();
    await this.sink.write(this.sink.borrows ? bytes : bytes.slice());
    this.buffer.index = 0;
  }
}
