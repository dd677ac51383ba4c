import { compareBytes, matchesAt } from '../bytes/arrays.js';
import { ByteReader } from '../bytes/byte-reader.js';
import { ByteWriter } from '../bytes/byte-writer.js';
import { lossyText } from '../bytes/text.js';
import { vintLength } from '../bytes/vint.js';
import { codecs } from '../codecs/builtin.js';
import { SequenceFileError } from '../errors.js';
import { type Limits, limitExceeded } from '../limits.js';

export const SYNC_LENGTH = 16;
export const SYNC_ESCAPE = -1;
export const MARKER_LENGTH = 4 + SYNC_LENGTH;
export const COMPRESSIONS = ['none', 'record', 'block'] as const;

const MAGIC = [0x53, 0x45, 0x51];
const RCFILE_MAGIC = [0x52, 0x43, 0x46];
const RCFILE_KEY = 'org.apache.hadoop.hive.ql.io.RCFile$KeyBuffer';
const VERSION = 6;
const MAX_CLASS_NAME = 0xffff;

/** Nothing compressed, each value alone, or blocks of keys and values. */
export type Compression = (typeof COMPRESSIONS)[number];

/** What a file says about itself. */
export interface Header {
  readonly version: number;
  /** As the file names it, so an old one may say `long` or `UTF8`. */
  readonly keyClass: string;
  readonly valueClass: string;
  readonly compression: Compression;
  readonly codecClass: string | undefined;
  /** For display: what is not UTF-8 shows as U+FFFD. */
  readonly metadata: Readonly<Record<string, string>>;
  /** The same pairs exactly as stored, which a writer's `metadata` also takes. */
  readonly metadataBytes: readonly (readonly [Uint8Array, Uint8Array])[];
  /** The 16 bytes of the sync marker. Version 1 has none. */
  readonly sync: Uint8Array | undefined;
  /** The header's size, and so the offset of the first record. */
  readonly length: number;
}

/** A header as the current version stores it. */
export type NewHeader = Omit<Header, 'version' | 'metadata' | 'length' | 'sync'> & { readonly sync: Uint8Array };

export function encodeHeader(header: NewHeader): Uint8Array {
  const output = new ByteWriter(256);
  output.writeBytes(Uint8Array.of(...MAGIC, VERSION));
  output.writeText(header.keyClass);
  output.writeText(header.valueClass);
  output.writeBoolean(header.compression !== 'none');
  output.writeBoolean(header.compression === 'block');
  if (header.codecClass !== undefined) output.writeText(header.codecClass);
  // Hadoop keeps the pairs in a TreeMap: sorted by bytes, and the last of equal names wins.
  const pairs = header.metadataBytes
    .toSorted(([a], [b]) => compareBytes(a, b))
    .filter(([name], i, all) => i === all.length - 1 || compareBytes(name, all[i + 1][0]) !== 0);
  output.writeInt(pairs.length);
  for (const text of pairs.flat()) {
    output.writeVInt(text.length);
    output.writeBytes(text);
  }
  output.writeBytes(header.sync);
  return output.written();
}

/** Yields how many bytes of the file it needs, and is given at least those, or all there are. */
type Steps<T> = Generator<number, T, Uint8Array>;

/** Reads the fields of a header. */
class Fields {
  constructor(
    public input: ByteReader,
    private readonly limit: number,
  ) {}

  *need(count: number): Steps<void> {
    const { position } = this.input;
    if (position + count > this.limit)
      throw limitExceeded('the size of the header', 'maxMetadataBytes', this.limit, position);
    if (this.input.remaining < count) this.input = new ByteReader(yield position + count, position);
    if (this.input.remaining < count)
      throw new SequenceFileError('TRUNCATED', 'the file ends inside its header', { offset: position });
  }

  *text(maxLength: number, shortLength = false): Steps<Uint8Array> {
    const offset = this.input.position;
    yield* this.need(shortLength ? 2 : 1);
    if (!shortLength) yield* this.need(vintLength(this.input.view.getInt8(offset)));
    const length = shortLength ? this.input.readUnsignedShort() : Number(this.input.readVLongCompact());
    if (length < 0 || length > maxLength) throw badHeader(`it holds the length ${length}`, offset);
    yield* this.need(length);
    return this.input.readBytes(length);
  }

  *className(version: number): Steps<string> {
    const offset = this.input.position;
    const name = lossyText(yield* this.text(MAX_CLASS_NAME, version < 4));
    if (name === '') throw badHeader('a class name is empty', offset);
    return name;
  }

  *flag(): Steps<boolean> {
    yield* this.need(1);
    return this.input.readBoolean();
  }
}

/** Parses a header in steps. */
export function* parseHeader(limits: Limits): Steps<Header> {
  const start = yield 4;
  const version = checkMagic(start);
  const fields = new Fields(new ByteReader(start, 4), limits.maxMetadataBytes);
  const keyClass = yield* fields.className(version);
  if (keyClass === RCFILE_KEY) throw rcFile();
  const valueClass = yield* fields.className(version);
  const compressed = version >= 3 && (yield* fields.flag());
  const block = version >= 4 && (yield* fields.flag());
  if (block && !compressed) throw badHeader('it declares blocks without compression', fields.input.position - 1);
  const codecClass = !compressed ? undefined : version >= 5 ? yield* fields.className(version) : codecs.zlib.className;
  const metadataBytes: [Uint8Array, Uint8Array][] = [];
  if (version >= 6) {
    yield* fields.need(4);
    const count = fields.input.readInt();
    if (count < 0) throw badHeader(`it declares ${count} metadata entries`, fields.input.position - 4);
    // An entry costs more in memory than the two bytes that it may take in the file.
    if (count * 64 > limits.maxMetadataBytes) {
      throw limitExceeded(
        `the size of ${count} metadata entries`,
        'maxMetadataBytes',
        limits.maxMetadataBytes,
        fields.input.position - 4,
      );
    }
    for (let i = 0; i < count; i++)
      metadataBytes.push([(yield* fields.text(Infinity)).slice(), (yield* fields.text(Infinity)).slice()]);
  }
  if (version >= 2) yield* fields.need(SYNC_LENGTH);
  const sync = version >= 2 ? fields.input.readBytes(SYNC_LENGTH).slice() : undefined;
  return {
    version,
    keyClass,
    valueClass,
    compression: block ? 'block' : compressed ? 'record' : 'none',
    codecClass,
    metadata: Object.fromEntries(metadataBytes.map(([name, value]) => [lossyText(name), lossyText(value)])),
    metadataBytes,
    sync,
    length: fields.input.position,
  };
}

const OTHER_FORMATS: readonly (readonly [string, string])[] = [
  ['\x1f\x8b', 'a gzip file; decompress it first'],
  ['BZh', 'a bzip2 file; decompress it first'],
  ['PK\x03\x04', 'a zip archive'],
  ['PAR1', 'a Parquet file'],
  ['ORC', 'an ORC file'],
  ['Obj\x01', 'an Avro file'],
  ['crc\0', "one of Hadoop's checksum side files"],
];

/** Returns the version. */
function checkMagic(bytes: Uint8Array): number {
  if (bytes.length === 0) throw new SequenceFileError('EMPTY_FILE', 'the file is empty (0 bytes), so it has no header');
  if (matchesAt(bytes, 0, RCFILE_MAGIC)) throw rcFile();
  if (!matchesAt(bytes, 0, MAGIC.slice(0, bytes.length))) {
    const start = String.fromCharCode(...bytes.subarray(0, 4));
    const other = OTHER_FORMATS.find(([magic]) => start.startsWith(magic));
    const detail = other ? `it looks like ${other[1]}` : 'it does not start with SEQ';
    throw new SequenceFileError('NOT_SEQUENCE_FILE', `this is not a SequenceFile: ${detail}`);
  }
  if (bytes.length < 4) throw new SequenceFileError('TRUNCATED', 'the file ends inside its header', { offset: 0 });
  if (bytes[3] >= 1 && bytes[3] <= VERSION) return bytes[3];
  const reason = `the file has SequenceFile version ${bytes[3]}, and only versions 1 to ${VERSION} are known`;
  throw new SequenceFileError('UNSUPPORTED_VERSION', reason, { offset: 3 });
}

function rcFile(): SequenceFileError {
  return new SequenceFileError('RCFILE', 'this is a Hive RCFile, a columnar format, and not a SequenceFile');
}

function badHeader(reason: string, offset: number): SequenceFileError {
  return new SequenceFileError('BAD_HEADER', `the header is damaged: ${reason}`, { offset });
}
