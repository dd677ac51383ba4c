import { locate, SequenceFileError } from '../../errors.js';
import type { SequenceFileWriter } from '../../files/writer.js';
import { parseFloating, parseInteger } from '../../writables/numbers.js';
import type { Shape } from '../../writables/shape.js';
import { BooleanWritable, NullWritable } from '../../writables/simple.js';
import { canBeNull, type Side, type TableColumn, tableSides, withoutNull } from '../columns.js';
import type { ImportOptions } from '../import.js';
import { withoutGuard } from './formulas.js';

/** A cell is null if it is empty and has no quotes, where that matters. */
export type Row = readonly (string | null)[];

type Choice = string | number;
type Parse = (text: string) => unknown;

const TITLE_ADVICE = 'pass over a title with --skip-lines';

/** Finds the columns from the first row, and writes a record for each row of data. */
export class RowImporter {
  records = 0;
  /** Whether an empty cell means something else with quotes than without. */
  readonly needsQuoting: boolean;
  private readonly sides: Side[];
  private readonly columns: TableColumn[];
  private readonly parsers: Parse[];
  private readonly choices: (Choice | undefined)[];
  /** Where each of `columns` is in a row, or -1 for a null that has no cell. */
  private places: number[] = [];
  private width = 0;

  constructor(
    private readonly writer: SequenceFileWriter,
    private readonly options: ImportOptions,
    parseJson: Parse,
  ) {
    this.sides = tableSides(writer.keyType, writer.valueType);
    this.columns = this.sides.flatMap(({ columns }) => columns);
    this.parsers = this.columns.map(({ shape }) => cellParser(withoutNull(shape), parseJson));
    this.needsQuoting = this.columns.some(({ shape }) => canBeNull(shape)) || this.columns.every(isText);
    this.choices = this.sides.flatMap(({ name, columns }): (Choice | undefined)[] => {
      const chosen = options[`${name}Columns`];
      if (!chosen) return columns.map(() => undefined);
      if (chosen.length === columns.length) return [...chosen];
      const reason = `the ${name} takes ${columns.length} of the columns, and ${chosen.length} were chosen`;
      throw new SequenceFileError('INVALID_OPTION', reason);
    });
  }

  add(row: Row): void {
    if (this.isBlank(row)) return;
    if (this.width === 0 && this.findColumns(row)) return;
    if (row.length < this.width || (row.length > this.width && row.slice(this.width).some(Boolean))) {
      const advice = `quote a cell that holds the delimiter, or ${TITLE_ADVICE}`;
      throw invalid(`expected ${this.width} cells, as in the first row, and found ${row.length}; ${advice}`);
    }
    this.writer.write(this.read(row, 0), this.read(row, 1));
    this.records++;
  }

  private isBlank(row: Row): boolean {
    const { columns, needsQuoting } = this;
    if (row.length === 1 && columns.length > 1 && !row[0]?.trim()) return true;
    if (row.some((cell) => (needsQuoting ? cell !== null : cell !== ''))) return false;
    return this.width === 0 ? this.options.header !== false : !columns.every(({ shape }) => canBeNull(shape));
  }

  /** Returns whether the row is a header. */
  private findColumns(row: Row): boolean {
    const { columns, choices } = this;
    const { header } = this.options;
    const names = row.map((cell) => this.unguard(cell ?? '').trim());
    const wanted = columns.map(({ name }, i) => choices[i] ?? name);
    const isChosen = choices.some((choice) => choice !== undefined);
    const find = (choice: Choice) =>
      typeof choice === 'number' ? placeOfNumber(choice, row) : header === false ? -1 : placeOfName(choice, names);
    this.width = row.length;
    this.places = wanted.map(find);
    const missing = wanted.find((_, i) => this.places[i] < 0 && columns[i].shape !== 'null');
    const shown = JSON.stringify(names.join(', ').slice(0, 200));
    if (missing !== undefined) {
      // Columns in their order are a guess, unless no name says otherwise.
      if (isChosen || row.length !== columns.length || this.places.some((place, i) => place >= 0 && place !== i)) {
        const advice = `choose columns with --key-columns and --value-columns, or ${TITLE_ADVICE}`;
        throw invalid(`there is no column ${JSON.stringify(missing)} in ${shown}; ${advice}`);
      }
      this.places = columns.map((_, i) => i);
    } else if (wanted.some((choice, i) => typeof choice === 'string' && this.places[i] >= 0)) {
      const lost = isChosen ? undefined : names.find((name, i) => name !== '' && !this.places.includes(i));
      if (lost === undefined) return true;
      throw invalid(`the column ${JSON.stringify(lost)} would be lost; choose with --key-columns or --value-columns`);
    }
    if (header !== undefined) return header;
    let problem = '';
    try {
      for (const side of [0, 1]) this.read(row, side);
      if (!columns.every(isText)) return false;
    } catch (error) {
      problem = ` (${locate(error, 'INVALID_INPUT', {}).reason})`;
    }
    throw invalid(`${shown} may be a header or a record${problem}; say --header or --no-header, or ${TITLE_ADVICE}`);
  }

  private read(row: Row, side: number): unknown {
    const { type, columns } = this.sides[side];
    const first = side === 0 ? 0 : this.sides[0].columns.length;
    const cells = columns.map(({ name, shape, field }, i) => {
      const cell = row[this.places[first + i]] ?? null;
      try {
        return [field, cell === null && canBeNull(shape) ? null : this.parsers[first + i](this.unguard(cell ?? ''))];
      } catch (error) {
        throw locate(error, 'INVALID_VALUE', { subject: `column ${this.places[first + i] + 1} (${name})` });
      }
    });
    const json = columns[0]?.field === undefined ? (cells[0]?.[1] ?? null) : Object.fromEntries(cells);
    return type.fromJson ? type.fromJson(json) : json;
  }

  private unguard(cell: string): string {
    return this.options.exactCells ? cell : withoutGuard(cell);
  }
}

function isText({ shape }: TableColumn): boolean {
  return ['string', 'bytes', 'null'].includes(withoutNull(shape) as string);
}

function placeOfNumber(number: number, row: Row): number {
  return Number.isInteger(number) && number >= 1 && number <= row.length ? number - 1 : -1;
}

function placeOfName(name: string, names: readonly string[]): number {
  const candidates = names.includes(name) ? names : names.map((other) => other.toLowerCase());
  const sought = candidates === names ? name : name.toLowerCase();
  if (candidates.indexOf(sought) === candidates.lastIndexOf(sought)) return candidates.indexOf(sought);
  throw invalid(`two columns are named ${JSON.stringify(name)}; choose one by its number`);
}

/** Gives what stands for a cell in JSON. */
function cellParser(shape: Shape, parseJson: Parse): Parse {
  if (typeof shape === 'object' || shape === 'variant') return (text) => (text === '' ? null : parseJson(text));
  if (shape.startsWith('int')) return parseInteger;
  if (shape === 'float' || shape === 'double') return parseFloating;
  if (shape === 'boolean') return BooleanWritable.fromText as Parse;
  if (shape === 'null') return NullWritable.fromText as Parse;
  if (shape === 'string') return (text) => text;
  return (text) => text.trim();
}

function invalid(reason: string): SequenceFileError {
  return new SequenceFileError('INVALID_INPUT', reason);
}
