import { SequenceFileError } from '../errors.js';
import { redact } from '../redact.js';
import type { Shape } from '../writables/shape.js';
import type { AnyWritable } from '../writables/writable.js';

/** One column of a table of records: a whole key or value, or one field of it. */
export interface TableColumn {
  readonly name: string;
  readonly field: string | undefined;
  readonly shape: Shape;
}

/** The keys or the values, as columns. */
export interface Side {
  readonly name: 'key' | 'value';
  readonly type: AnyWritable;
  readonly columns: readonly TableColumn[];
}

/** Gives a struct a column for each field, and NullWritable none. A name on both sides gets the side's before it. */
export function tableSides(keyType: AnyWritable, valueType: AnyWritable): [Side, Side] {
  const [keys, values] = [columnsOf('key', keyType), columnsOf('value', valueType)];
  const side = (name: Side['name'], type: AnyWritable, own: TableColumn[], other: TableColumn[]): Side => {
    // A row of one null would be a blank line, which readers of CSV pass over.
    const isNeeded = other.length === 1 && canBeNull(other[0].shape);
    if (type.shape === 'null' && !isNeeded) return { name, type, columns: [] };
    const clashes = (field?: string) => other.some((column) => column.name.toLowerCase() === field?.toLowerCase());
    const columns = own.map((column) =>
      clashes(column.field) ? { ...column, name: `${name}_${column.name}` } : column,
    );
    return { name, type, columns };
  };
  return [side('key', keyType, keys, values), side('value', valueType, values, keys)];
}

function columnsOf(name: string, { shape = 'variant' }: AnyWritable): TableColumn[] {
  const fields = typeof shape === 'object' && 'struct' in shape ? Object.entries(shape.struct) : [];
  if (fields.length === 0) return [{ name, field: undefined, shape }];
  return fields.map(([field, fieldShape]) => ({ name: field, field, shape: fieldShape }));
}

export function canBeNull(shape: Shape): boolean {
  return shape === 'null' || (typeof shape === 'object' && 'nullable' in shape);
}

export function withoutNull(shape: Shape): Shape {
  return typeof shape === 'object' && 'nullable' in shape ? withoutNull(shape.nullable) : shape;
}

/** A column's part of a key or a value. */
export function cellOf({ field }: TableColumn, value: unknown): unknown {
  return field === undefined ? value : (value as Record<string, unknown>)[field];
}

/** Options that add columns which come from a file's path. */
export interface PathColumnOptions {
  /** Adds the column `source_path`. */
  sourcePath?: boolean;
  /** Adds Hive's partition columns, from folders such as `dt=2024-01-31`: those of the first file, or these. */
  partitions?: boolean | readonly string[];
}

/** The partition columns in a path, as Hive reads them. */
export function partitionsOf(path: string): Map<string, string | null> {
  const isUrl = /^https?:\/\//i.test(path);
  const folders = (isUrl ? unescapePath(new URL(path).pathname) : path).split(/[\\/]/).slice(0, -1);
  const partitions = new Map<string, string | null>();
  for (const folder of folders) {
    const [, name, value] = /^([^=]+)=(.*)$/s.exec(folder) ?? [];
    if (name) partitions.set(unescapePath(name), value === '__HIVE_DEFAULT_PARTITION__' ? null : unescapePath(value));
  }
  return partitions;
}

function unescapePath(text: string): string {
  return text.replace(/(%[0-9a-f]{2})+/gi, (run) => {
    try {
      return decodeURIComponent(run);
    } catch {
      // Not UTF-8, so each is a character of its own, as Hive has it.
      return run.replace(/%(..)/g, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
    }
  });
}

/** The added columns of one file, which must not share a name with `taken` or each other. */
export function pathColumns(
  path: string | undefined,
  { sourcePath, partitions }: PathColumnOptions,
  taken: readonly string[],
): [name: string, value: string | null][] {
  const found = partitionsOf(partitions ? (path ?? '') : '');
  const names = typeof partitions === 'object' ? partitions : [...found.keys()];
  const added = names.map((name): [string, string | null] => [name, found.get(name) ?? null]);
  if (sourcePath) added.unshift(['source_path', path === undefined ? null : redact(path)]);
  const seen = new Set<string>();
  for (const name of [...taken, ...added.map(([addedName]) => addedName)]) {
    if (seen.has(name.toLowerCase())) {
      const reason = `two columns would be named ${JSON.stringify(name)}; rename a field, or add fewer columns`;
      throw new SequenceFileError('INVALID_OPTION', reason, { file: path });
    }
    seen.add(name.toLowerCase());
  }
  return added;
}

export function columnNames(sides: readonly Side[]): string[] {
  return sides.flatMap(({ columns }) => columns.map(({ name }) => name));
}
