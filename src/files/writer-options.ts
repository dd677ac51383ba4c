import { isBytes, NO_BYTES } from '../bytes/arrays.js';
import { ByteWriter } from '../bytes/byte-writer.js';
import { parseHex } from '../bytes/text.js';
import { type CodecName, resolveCodec } from '../codecs/builtin.js';
import { BACKENDS, type Backend, type Codec } from '../codecs/codec.js';
import { CodecRunner } from '../codecs/runner.js';
import { choiceOption, integerOption, locate, SequenceFileError } from '../errors.js';
import { BlockEncoder, RecordEncoder } from '../format/compressing-encoders.js';
import { type Encoder, PlainEncoder } from '../format/encoder.js';
import { Framer, type Tail } from '../format/framer.js';
import { COMPRESSIONS, type Compression, encodeHeader, SYNC_LENGTH } from '../format/header.js';
import { type Limits, limitExceeded, MAX_INT, resolveLimits } from '../limits.js';
import type { StorageOptions } from '../storage/types.js';
import { ANONYMOUS, type AnyWritable, canBeEmpty, checkWritable, type Writable } from '../writables/writable.js';

/** How a file is laid out. */
export interface LayoutOptions {
  /** Default `none`, or `block` if a codec is given. */
  compression?: Compression;
  /** Default `zlib`. */
  codec?: CodecName | Codec;
  /** For zlib and gzip 0 to 9, for bzip2 1 to 9, for zstd 1 to 22. */
  level?: number;
  /** Pairs for the header: an object, a Map, or a reader's `header.metadataBytes`. */
  metadata?: Readonly<Record<string, string>> | Iterable<readonly [string | Uint8Array, string | Uint8Array]>;
  /** A block ends once its keys and values reach this many bytes. Default 1,000,000. */
  blockSize?: number;
  /** The bytes between sync markers, outside BLOCK. Default 102,400. */
  syncInterval?: number;
  /** The sync marker, as 16 bytes or 32 hex digits, for reproducible files. Default random. */
  sync?: Uint8Array | string;
  backend?: Backend;
  limits?: Partial<Limits>;
}

/** Options of `SequenceFileWriter.create`. */
export interface WriterOptions<K, V> extends LayoutOptions, StorageOptions {
  key: Writable<unknown, K>;
  value: Writable<unknown, V>;
  /** Replaces an existing file, once the new one is complete. */
  overwrite?: boolean;
  /** Continues the file if it exists. Its classes must match, and the layout and the codec default to its own. */
  append?: boolean;
  /** Gives the file its name and header at once, so that others can read what `flush` has written. */
  live?: boolean;
}

/** Checks every option, and loads the codec, before any file is touched. */
export async function prepareEncoder<K, V>(options: WriterOptions<K, V>, tail?: Tail): Promise<Encoder> {
  const { key, value } = checkTypes(options);
  const compression = choiceOption(
    'compression',
    options.compression ?? (options.codec ? 'block' : 'none'),
    COMPRESSIONS,
  );
  if (compression === 'none' && (options.codec !== undefined || options.level !== undefined)) {
    throw new SequenceFileError('INVALID_OPTION', "a codec or a level needs the compression 'record' or 'block'");
  }
  const codec = compression === 'none' ? undefined : resolveCodec(options.codec ?? 'zlib');
  const backend = choiceOption('backend', options.backend ?? 'auto', BACKENDS);
  const blockSize = integerOption('blockSize', options.blockSize ?? 1_000_000, 1, MAX_INT);
  const syncInterval = integerOption('syncInterval', options.syncInterval ?? 102_400, 1);
  const limits = resolveLimits(options.limits);
  const sync = syncMarker(options.sync);
  const header = encodeHeader({
    keyClass: key.className,
    valueClass: value.className,
    compression,
    codecClass: codec?.className,
    metadataBytes: metadataBytes(options.metadata),
    sync,
  });
  if (header.length > limits.maxMetadataBytes)
    throw limitExceeded('the size of the header', 'maxMetadataBytes', limits.maxMetadataBytes);
  const compressor =
    codec &&
    (await CodecRunner.load(codec, {
      direction: 'compress',
      backend,
      level: checkLevel(codec, options.level),
      limit: MAX_INT,
    }));
  const allowEmpty = () => canBeEmpty(key) && canBeEmpty(value);
  const framer = new Framer(tail ?? header, sync, syncInterval);
  const settings = { compression, blockSize, limits, allowEmpty };
  if (!compressor) return new PlainEncoder(framer, settings);
  return new (compression === 'block' ? BlockEncoder : RecordEncoder)(framer, settings, compressor);
}

export function checkTypes<K, V>(options: WriterOptions<K, V>): { key: AnyWritable; value: AnyWritable } {
  return { key: checkNamed('key', options?.key), value: checkNamed('value', options.value) };
}

export function checkLevel(codec: Codec, level: number | undefined): number | undefined {
  if (level === undefined) return undefined;
  if (!codec.levels) throw new SequenceFileError('INVALID_OPTION', `the codec ${codec.name} has no compression levels`);
  return integerOption(`the level of ${codec.name}`, level, ...codec.levels);
}

function checkNamed(side: string, type: AnyWritable): AnyWritable {
  if (checkWritable(side, type).className !== ANONYMOUS) return type;
  const advice = "write named('com.acme.Row', type), or com.acme.Row=TYPE on the command line";
  throw new SequenceFileError('INVALID_OPTION', `the ${side} type needs a Java class name for the header; ${advice}`);
}

let unusedRandom = NO_BYTES;

/** Markers are drawn many at a time, because one call costs a tenth of writing a small file. */
function randomMarker(): Uint8Array {
  if (unusedRandom.length === 0) unusedRandom = crypto.getRandomValues(new Uint8Array(64 * SYNC_LENGTH));
  const marker = unusedRandom.slice(0, SYNC_LENGTH);
  unusedRandom = unusedRandom.subarray(SYNC_LENGTH);
  return marker;
}

function syncMarker(given: Uint8Array | string | undefined): Uint8Array {
  if (given === undefined) return randomMarker();
  if (typeof given === 'string' && /^[0-9a-f]{32}$/i.test(given)) return parseHex(given);
  if (isBytes(given) && given.length === SYNC_LENGTH) return new Uint8Array(given);
  throw new SequenceFileError('INVALID_OPTION', 'the sync marker must be 16 bytes, or 32 hex digits');
}

function metadataBytes(metadata: LayoutOptions['metadata'] = []): [Uint8Array, Uint8Array][] {
  const bytesOf = (text: string | Uint8Array) => {
    if (isBytes(text)) return text;
    const output = new ByteWriter();
    output.writeUtf8(text);
    return output.written();
  };
  try {
    const pairs = Symbol.iterator in metadata ? [...metadata] : Object.entries(metadata);
    return pairs.map(([name, value]) => [bytesOf(name), bytesOf(value)]);
  } catch (error) {
    throw new SequenceFileError('INVALID_OPTION', locate(error, 'INVALID_OPTION', { subject: 'metadata' }).reason);
  }
}
