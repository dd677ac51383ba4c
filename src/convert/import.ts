import { ByteReader } from '../bytes/byte-reader.js';
import { choiceOption, locate } from '../errors.js';
import type { SequenceFileWriter } from '../files/writer.js';
import { type Limits, resolveLimits } from '../limits.js';
import { openInput } from '../storage/open.js';
import type { Source, StorageOptions } from '../storage/types.js';

/** The formats of `importRecords`. */
export const IMPORT_FORMATS = ['tsv', 'jsonl', 'lines', 'raw'] as const;

/** Options of `importRecords`. */
export interface ImportOptions extends StorageOptions {
  /**
   * `tsv` is a key, a tab and a value in their text forms. `jsonl` and `raw` are what `printRecords` prints.
   * `lines` makes each line a value, with its number from 0 as the key.
   */
  format?: (typeof IMPORT_FORMATS)[number];
  /** The encoding of the input. Default UTF-8. */
  encoding?: string;
  /** For `lines`, the first key. */
  firstKey?: number;
  /** Lines to pass over at the start, such as a header row. */
  skipLines?: number;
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
  const importLine = await lineImporter(format, writer);
  let input = await openInput(source, options);
  let lineNumber = 0;
  let records = 0;
  try {
    input = toUtf8(input, encoding);
    for await (const { bytes, bounds, end } of readLines(input, {
      maxLineBytes: resolveLimits(options.limits).maxRecordBytes,
    })) {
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
