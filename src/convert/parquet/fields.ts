import type { ParquetWriteOptions } from 'hyparquet-writer';
import { ByteWriter } from '../../bytes/byte-writer.js';
import { choiceOption, integerOption, invalidValue, SequenceFileError } from '../../errors.js';
import { printJsonValue } from '../../writables/json.js';
import { checkList, type Shape } from '../../writables/shape.js';
import type { ParquetOptions } from '../export.js';

export type SchemaElement = NonNullable<ParquetWriteOptions['schema']>[number];

/** A shape as Parquet has it. */
export interface Field {
  /** The field's own element, and then those inside it. */
  readonly schema: SchemaElement[];
  /** Turns a decoded value into what the library stores. */
  convert(value: unknown): unknown;
}

const DECIMAL_DIGITS = 38;
const DECIMAL_LIMIT = 10n ** BigInt(DECIMAL_DIGITS);
const same = (value: unknown) => value;

export function fieldOf(name: string, shape: Shape, options: ParquetOptions): Field {
  const own = { name, repetition_type: 'REQUIRED' } as const;
  if (typeof shape === 'string') {
    const [element, convert = same] = scalarOf(shape, options);
    return { schema: [{ ...own, ...element }], convert };
  }
  if ('nullable' in shape) {
    const { schema, convert } = fieldOf(name, shape.nullable, options);
    return {
      schema: schema.with(0, { ...schema[0], repetition_type: 'OPTIONAL' }),
      convert: (value) => (value === null || value === undefined ? null : convert(value)),
    };
  }
  if ('list' in shape) {
    const { schema, convert } = fieldOf('element', shape.list, options);
    return {
      schema: [
        { ...own, converted_type: 'LIST', logical_type: { type: 'LIST' }, num_children: 1 },
        { name: 'list', repetition_type: 'REPEATED', num_children: 1 },
        ...schema,
      ],
      convert: (value) => checkList(value).map(convert),
    };
  }
  const members = Object.entries(shape.struct).map(
    ([member, inner]) => [member, fieldOf(member, inner, options)] as const,
  );
  // Parquet has no group without fields.
  if (members.length === 0) return fieldOf(name, 'variant', options);
  return {
    schema: [{ ...own, num_children: members.length }, ...members.flatMap(([, { schema }]) => schema)],
    convert: (value) =>
      Object.fromEntries(
        members.map(([member, field]) => [member, field.convert((value as Record<string, unknown>)[member])]),
      ),
  };
}

type Scalar = [element: Partial<SchemaElement>, convert?: Field['convert']];

function scalarOf(shape: Extract<Shape, string>, options: ParquetOptions): Scalar {
  switch (shape) {
    case 'null':
      return [{ type: 'INT32', repetition_type: 'OPTIONAL' }];
    case 'boolean':
      return [{ type: 'BOOLEAN' }];
    case 'int8':
      return [{ type: 'INT32', converted_type: 'INT_8' }];
    case 'int16':
      return [{ type: 'INT32', converted_type: 'INT_16' }];
    case 'int32':
      return [{ type: 'INT32' }];
    case 'int64':
      return [{ type: 'INT64' }, (value) => (typeof value === 'bigint' ? value : BigInt(String(value)))];
    case 'float':
      return [{ type: 'FLOAT' }];
    case 'double':
      return [{ type: 'DOUBLE' }];
    case 'string':
      return [{ type: 'BYTE_ARRAY', converted_type: 'UTF8', logical_type: { type: 'STRING' } }, checkText];
    case 'bytes':
      return [{ type: 'BYTE_ARRAY' }];
    case 'date':
      // A Date is an instant, which a count of days would round.
      return [{ type: 'INT64', converted_type: 'TIMESTAMP_MILLIS' }];
    case 'timestamp':
      return timestampScalar(options);
    case 'decimal':
      return options.decimalsAsStrings ? scalarOf('string', options) : decimalScalar(options);
    case 'variant':
      return [{ type: 'BYTE_ARRAY', logical_type: { type: 'JSON' } }, (value) => jsonBytes(value, options)];
  }
}

function checkText(value: unknown): unknown {
  if (typeof value === 'string' && value.isWellFormed()) return value;
  throw invalidValue('a string without lone surrogates', value);
}

function jsonBytes(value: unknown, options: ParquetOptions): Uint8Array {
  const output = new ByteWriter();
  printJsonValue(value, output, options);
  return output.written();
}

function timestampScalar({ timestampUnit = 'nanos' }: ParquetOptions): Scalar {
  const isNanos = choiceOption('timestampUnit', timestampUnit, ['nanos', 'micros']) === 'nanos';
  const convert = (value: unknown) => {
    const [, seconds, fraction = ''] = /^(.*?)(?:\.(\d{1,9}))?Z$/.exec(String(value)) ?? [];
    const nanos = BigInt(Date.parse(`${seconds}Z`)) * 1_000_000n + BigInt(fraction.padEnd(9, '0'));
    if (isNanos ? BigInt.asIntN(64, nanos) === nanos : nanos % 1000n === 0n) return isNanos ? nanos : nanos / 1000n;
    throw new SequenceFileError(
      'INVALID_VALUE',
      isNanos
        ? `${value} is outside the years 1677 to 2262, which nanoseconds cover; use --timestamp-unit micros`
        : `${value} would lose its nanoseconds; use --timestamp-unit nanos`,
    );
  };
  // DuckDB cuts nanoseconds that are marked as UTC to microseconds.
  const logical_type = { type: 'TIMESTAMP', isAdjustedToUTC: false, unit: 'NANOS' } as const;
  return [isNanos ? { type: 'INT64', logical_type } : { type: 'INT64', converted_type: 'TIMESTAMP_MICROS' }, convert];
}

function decimalScalar({ decimalScale = 18 }: ParquetOptions): Scalar {
  const scale = integerOption('decimalScale', decimalScale, 0, DECIMAL_DIGITS);
  const convert = (value: unknown) => {
    const [, whole, fraction = '', exponent = 0] =
      /^([+-]?\d+)(?:\.(\d*))?(?:e([+-]?\d+))?$/i.exec(String(value)) ?? [];
    const shift = scale - fraction.length + Number(exponent);
    if (whole !== undefined && Math.abs(shift) <= DECIMAL_DIGITS + fraction.length) {
      const [digits, factor] = [BigInt(whole + fraction), 10n ** BigInt(Math.abs(shift))];
      const unscaled = shift < 0 ? digits / factor : digits * factor;
      const isExact = shift >= 0 || digits % factor === 0n;
      if (isExact && unscaled < DECIMAL_LIMIT && unscaled > -DECIMAL_LIMIT) return unscaled;
    }
    const advice = 'use another --decimal-scale, or --decimals-as-strings';
    const reason = `${String(value).slice(0, 80)} does not fit DECIMAL(${DECIMAL_DIGITS},${scale}); ${advice}`;
    throw new SequenceFileError('INVALID_VALUE', reason);
  };
  const size = { precision: DECIMAL_DIGITS, scale };
  const logical_type = { type: 'DECIMAL', ...size } as const;
  return [{ type: 'FIXED_LEN_BYTE_ARRAY', type_length: 16, converted_type: 'DECIMAL', logical_type, ...size }, convert];
}
