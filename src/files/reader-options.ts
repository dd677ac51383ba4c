import type { Backend, Codec } from '../codecs/codec.js';
import { SequenceFileError } from '../errors.js';
import type { Compression } from '../format/header.js';
import type { Limits } from '../limits.js';
import type { StorageOptions } from '../storage/types.js';
import { named } from '../writables/compose.js';
import type { Registry } from '../writables/registry.js';
import { ANONYMOUS, type AnyWritable, checkWritable, type Writable } from '../writables/writable.js';

/** A key and its value. */
export interface KeyValue<K, V> {
  key: K;
  value: V;
}

/** A range of a file's bytes, from `start` up to `end`. */
export interface ByteRange {
  start: number;
  end: number;
}

/** A range of bytes that was skipped, and why. */
export interface Damage extends ByteRange {
  error: SequenceFileError;
}

/** Options of `SequenceFileReader.open`. */
export interface ReaderOptions<K = unknown, V = unknown> extends StorageOptions {
  /** Checked against the header. Without it, the registry decides. */
  key?: Writable<K, unknown>;
  value?: Writable<V, unknown>;
  registry?: Registry;
  /** Codecs of your own, besides the built-in ones. */
  codecs?: readonly Codec[];
  /** Reads only the records that Hadoop gives this split. Splits that cover a file give each record once. */
  split?: ByteRange;
  /** Makes the reader skip damage, and is told of each range that it skips. */
  onDamage?(damage: Damage): void;
  /** With `onDamage`, `key` and `value`, stands in for a damaged header. The defaults are the writer's. */
  assume?: { compression?: Compression; codec?: string | Codec };
  backend?: Backend;
  limits?: Partial<Limits>;
  /** What errors call the source. */
  name?: string;
}

/** The Writable that reads one side of a file's records. */
export function chooseType<T>(
  side: 'key' | 'value',
  declared: Writable<T, unknown> | undefined,
  className: string,
  registry: Registry,
): Writable<T, unknown> {
  if (declared === undefined) return registry.resolve(className) as Writable<T, unknown>;
  const { className: expected }: AnyWritable = checkWritable(side, declared);
  if (expected === ANONYMOUS) return chooseType(side, named(className, declared), className, registry);
  if (registry.canonicalName(expected) === registry.canonicalName(className))
    return declared.withRegistry?.(registry) ?? declared;
  throw new SequenceFileError(
    'TYPE_MISMATCH',
    `the file's ${side} class is ${className}, but ${expected} was declared; if the layout is the same, give it the file's name with \`named\` or CLASS=TYPE`,
  );
}
