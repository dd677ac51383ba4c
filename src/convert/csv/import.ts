import { parse } from '#csv-parse';
import { ByteReader } from '../../bytes/byte-reader.js';
import { locate, SequenceFileError } from '../../errors.js';
import type { SequenceFileWriter } from '../../files/writer.js';
import { resolveLimits } from '../../limits.js';
import type { ImportOptions } from '../import.js';
import { jsonInputParser } from '../json-input.js';
import { readString } from '../line-formats.js';
import type { Lines } from '../lines.js';
import { type Row, RowImporter } from './rows.js';

const DELIMITERS = [',', ';', '\t', '|'];

/** Appends the rows of a CSV file to a writer, and returns how many. */
export async function importCsv(
  chunks: AsyncIterable<Lines>,
  writer: SequenceFileWriter,
  options: ImportOptions,
  file: string | undefined,
): Promise<number> {
  const rows = new RowImporter(writer, options, await jsonInputParser(options.limits));
  let { delimiter } = options;
  if (delimiter === '') throw new SequenceFileError('INVALID_OPTION', 'the delimiter is empty');
  let parser: RowParser | undefined;
  let lineNumber = 0;
  try {
    for await (const { bytes, bounds, base, end } of chunks) {
      let text = '';
      for (let i = 0; i < bounds.length; i += 2) {
        if (++lineNumber <= (options.skipLines ?? 0)) continue;
        // With its terminator, which may be part of a cell.
        const input = new ByteReader(bytes, bounds[i], i + 2 < bounds.length ? bounds[i + 2] : end - base);
        const line = atLine(lineNumber, () => readString(input, input.remaining));
        if (!parser) {
          const declared = /^sep=(.)\r?\n?$/i.exec(line)?.[1];
          delimiter ??= declared;
          if (declared || line.trim() === '') continue;
          parser = rowParser(rows, dialectOf(line, delimiter), lineNumber, options);
        }
        text += line;
      }
      await parser?.write(text);
      await writer.drain();
      options.onProgress?.(end);
    }
    await parser?.end();
  } catch (error) {
    throw locate(error, 'INVALID_INPUT', { file });
  }
  return rows.records;
}

interface RowParser {
  write(text: string): Promise<void>;
  end(): Promise<void>;
}

function rowParser(rows: RowImporter, dialect: Dialect, firstLine: number, options: ImportOptions): RowParser {
  let lineNumber = firstLine;
  const parser = parse({
    ...dialect,
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    max_record_size: resolveLimits(options.limits).maxRecordBytes,
    cast: rows.needsQuoting ? (cell, { quoting }) => (cell === '' && !quoting ? null : cell) : undefined,
    on_record(row: Row) {
      atLine(lineNumber++, () => rows.add(row));
      for (const cell of row) lineNumber += cell?.match(/\r\n?|\n/g)?.length ?? 0;
      return null;
    },
  });
  const failed = new Promise<never>((_, reject) => {
    parser.on('error', (error: Error) => {
      if (error instanceof SequenceFileError) return reject(error);
      // The library counts lines in its own way.
      const reason = error.message.replace(/ (at|on) line \d+/, '');
      reject(new SequenceFileError('INVALID_INPUT', `line ${lineNumber}: this is not valid CSV (${reason})`));
    });
  });
  const settle = (start: (done: (error?: Error | null) => void) => void) =>
    Promise.race([failed, new Promise<void>((resolve) => start((error) => error || resolve()))]);
  return {
    write: (text) => settle((done) => parser.write(text, done)),
    end: () => settle((done) => parser.on('end', done).resume().end()),
  };
}

interface Dialect {
  delimiter: string;
  /** Whether a space after a delimiter is only padding. */
  ltrim: boolean;
}

function dialectOf(firstLine: string, given: string | undefined): Dialect {
  const unquoted = firstLine.replace(/"[^"]*("|$)/g, '""');
  const delimiter = given ?? likelyDelimiter(unquoted);
  const later = unquoted.split(delimiter).slice(1);
  return {
    delimiter,
    ltrim: !given && delimiter !== '\t' && later.length > 0 && later.every((cell) => cell[0] === ' '),
  };
}

function likelyDelimiter(unquoted: string): string {
  const counts = DELIMITERS.map((delimiter) => unquoted.split(delimiter).length);
  const likely = DELIMITERS.filter((_, i) => counts[i] > 1 && counts[i] === Math.max(...counts));
  if (likely.length < 2) return likely[0] ?? ',';
  const choices = likely.map((delimiter) => JSON.stringify(delimiter)).join(' or ');
  throw new SequenceFileError('INVALID_INPUT', `the first row could be split at ${choices}; choose with --delimiter`);
}

function atLine<T>(lineNumber: number, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw locate(error, 'INVALID_INPUT', { subject: `line ${lineNumber}` });
  }
}
