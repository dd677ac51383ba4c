import { ByteReader } from '../../bytes/byte-reader.js';
import type { Column } from '../../bytes/column.js';
import { findCodec } from '../../codecs/builtin.js';
import { SequenceFileError } from '../../errors.js';
import type { RawBatch } from '../../format/batch.js';
import type { Header } from '../../format/header.js';
import { BodyParser } from '../../format/parser.js';
import { type Limits, MAX_INT } from '../../limits.js';
import { defaultRegistry } from '../../writables/registry.js';
import { type AnyWritable, canBeEmpty, serializedOperations } from '../../writables/writable.js';
import { chooseType, type ReaderOptions } from '../reader-options.js';

const CODECS_WITH_CHECKSUMS = ['zlib', 'deflate', 'gzip', 'bzip2'];

type Skip = (input: ByteReader) => void;

/** The records under one header, and what can be checked about them. Files joined end to end have several. */
export class Segment {
  /** Whether both classes are known, so that bytes which are no record are likely to be noticed. */
  readonly isTyped: boolean;
  /** Whether a value that decompresses is thereby proven intact. */
  readonly hasChecksums: boolean;
  readonly allowsEmpty: boolean;
  private readonly types: readonly [AnyWritable, AnyWritable];
  private readonly skipKey: Skip;
  private readonly skipValue: Skip;

  constructor(
    readonly header: Header,
    readonly limits: Limits,
    { key, value, registry = defaultRegistry, codecs }: ReaderOptions,
  ) {
    const { keyClass, valueClass, codecClass } = header;
    this.types = [chooseType('key', key, keyClass, registry), chooseType('value', value, valueClass, registry)];
    [this.skipKey, this.skipValue] = this.types.map((type) => serializedOperations(type).skip);
    this.isTyped = Boolean((key ?? registry.get(keyClass)) && (value ?? registry.get(valueClass)));
    this.hasChecksums = CODECS_WITH_CHECKSUMS.includes(findCodec(codecClass ?? '', codecs)?.name ?? '');
    this.allowsEmpty = this.types.every(canBeEmpty);
  }

  /** A parser for looking at bytes that are already in memory, which therefore need no limit. */
  probe(position: number, header = this.header): BodyParser {
    const limits = { ...this.limits, maxRecordBytes: MAX_INT };
    return new BodyParser({ header, limits, allowEmpty: () => this.allowsEmpty, size: undefined }, position);
  }

  /** The first record at or after `from` that its Writables do not consume exactly. */
  firstUndecodable(batch: RawBatch, from: number): { index: number; error: SequenceFileError } | undefined {
    const { skipKey, skipValue } = this;
    let index = from;
    let inValue = false;
    try {
      for (; index < batch.count; index++) {
        inValue = false;
        const key = batch.key(index);
        skipKey(key);
        key.expectEnd();
        inValue = true;
        const value = batch.value(index);
        skipValue(value);
        value.expectEnd();
      }
      return undefined;
    } catch (error) {
      return { index, error: batch.explain(error, index, inValue ? 'value' : 'key', this.types[Number(inValue)]) };
    }
  }

  /** Whether a stored key and value, the two entries of `pair`, could be a record. A compressed value is not tried. */
  fits({ bytes, bounds }: Column): boolean {
    const sides = this.header.compression === 'none' ? [this.skipKey, this.skipValue] : [this.skipKey];
    try {
      sides.forEach((skip, side) => {
        const input = new ByteReader(bytes.subarray(bounds[2 * side], bounds[2 * side + 1]));
        input.limitTo(this.limits);
        skip(input);
        input.expectEnd();
      });
      return true;
    } catch {
      return false;
    }
  }
}

/** Whether an error says that bytes are wrong. */
export function isDamage(error: unknown): error is SequenceFileError {
  return error instanceof SequenceFileError && error.isDamage;
}
