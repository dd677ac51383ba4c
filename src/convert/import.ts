import { ByteReader } from '../bytes/byte-reader.js';
import { choiceOption, locate, SequenceFileError } from '../errors.js';
import type { SequenceFileWriter } from '../files/writer.js';
import { type Limits, resolveLimits } from '../limits.js';
import { openInput } from '../storage/open.js';
import type { Source, StorageOptions } from '../storage/types.js';

/** The formats of `importRecords`. */
export const IMPORT_FORMATS = ['tsv', 'jsonl', 'csv', 'lines', 'raw'] as const;

/** Options of `importRecords`. */
export interface ImportOptions extends StorageOptions {
  /**
   * `tsv` is a key, a tab and a value in their text forms. `jsonl`, `csv` and `raw` are what `printRecords` prints.
   * `lines` makes each line a value, with its number from 0 as the key.
   */
  format?: (typeof IMPORT_FORMATS)[number];
  /** The encoding of the input. Default UTF-8. */
  encoding?: string;
  /** For `lines`, the first key. */
  firstKey?: number;
  /** Lines to pass over at the start, such as a header row. */
  skipLines?: number;
  /**
   * For `csv`, the columns of the key, by name or by number from 1: one for each field of a struct.
   * For `jsonl`, the one member that is the key. Once a member is named, those of neither side are left out.
   */
  keyColumns?: readonly (string | number)[];
  /** The same for the value. */
  valueColumns?: readonly (string | number)[];
  /** For `csv`, whether the first row names the columns. Needed only where the row itself leaves that open. */
  header?: boolean;
  /** For `csv`, what separates cells. Default: a comma, a semicolon, a tab or a bar, as in the first row. */
  delimiter?: string;
  /** For `csv`, keeps the apostrophe before text that looks like a formula. */
  exactCells?: boolean;
  limits?: Partial<Limits>;
  /** What errors call the source. */
  name?: string;
  /** Told how many bytes of the input have been read. */
  onProgress?(bytes: number): void;
}

/** Appends the records of a text source to a writer, and returns how many. It leaves the writer open. */
export async function importRecords(
  source: Source,
  writer: SequenceFileWriter,
  options: ImportOptions = {},
): Promise<number> {
  const { encoding = 'utf-8', skipLines = 0, firstKey = 0 } = options;
  const format = choiceOption('format', options.format ?? 'tsv', IMPORT_FORMATS);
  const [{ lineImporter }, { readLines }, { toUtf8 }] = await Promise.all([
    import('./line-formats.js'),
    import('./lines.js'),
    import('./transcode.js'),
  ]);
  for (const type of [writer.keyType, writer.valueType]) await type.load?.();
  const { keyColumns, valueColumns, header, delimiter } = options;
  const columns = format === 'jsonl' ? undefined : (keyColumns ?? valueColumns);
  if (format !== 'csv' && (columns ?? header ?? delimiter) !== undefined) {
    const reason = 'columns, a header and a delimiter are options of the format csv; jsonl takes columns too';
    throw new SequenceFileError('INVALID_OPTION', reason);
  }
  let input = await openInput(source, options);
  let lineNumber = 0;
  let records = 0;
  try {
    input = toUtf8(input, encoding);
    const chunks = readLines(input, { maxLineBytes: resolveLimits(options.limits).maxRecordBytes });
    if (format === 'csv') return await (await import('./csv/import.js')).importCsv(chunks, writer, options, input.name);
    const importLine = await lineImporter(format, writer, options);
    for await (const { bytes, bounds, end } of chunks) {
      const line = new ByteReader(bytes);
      try {
        for (let i = 0; i < bounds.length; i += 2) {
          line.position = bounds[i];
          line.end = bounds[i + 1];
          if (++lineNumber > skipLines && importLine(line, firstKey + records)) records++;
        }
      } catch (error) {
        throw locate(error, 'INVALID_INPUT', { file: input.name, subject: `line ${lineNumber}` });
      }
      await writer.drain();
      options.onProgress?.(end);
    }
    return records;
  } finally {
    await input.release();
  }
}
