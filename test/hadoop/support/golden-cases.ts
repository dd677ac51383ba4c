import { HADOOP_CODECS, type SerializedRecord, type WriteOptions } from './oracle.js';

export interface GoldenCase {
  name: string;
  keyClass: string;
  valueClass: string;
  options: WriteOptions;
  records: SerializedRecord[];
}

const LONG = 'org.apache.hadoop.io.LongWritable';
const TEXT = 'org.apache.hadoop.io.Text';
const NULL = 'org.apache.hadoop.io.NullWritable';
const NOTHING = new Uint8Array(0);

// These two serializers don't use src/, so that the golden files owe nothing to the code that they judge.
function long(value: number | bigint): Uint8Array {
  const bytes = Buffer.alloc(8);
  bytes.writeBigInt64BE(BigInt(value));
  return bytes;
}

function text(value: string): Uint8Array {
  const utf8 = Buffer.from(value);
  if (utf8.length < 128) return Buffer.concat([Uint8Array.of(utf8.length), utf8]);
  const digits: number[] = [];
  for (let rest = utf8.length; rest > 0; rest >>>= 8) digits.unshift(rest & 0xff);
  return Buffer.concat([Uint8Array.of(0x90 - digits.length, ...digits), utf8]);
}

const WORDS = ['alpha', 'be', 'gamma', 'naïve', 'Straße', 'привет', '日本語', '～', '😀', 'a\tb', 'record', '0', 'of'];
const EDGE_KEYS = [-(2n ** 63n), -1n, 2n ** 53n + 1n, 2n ** 63n - 1n];
const EDGE_LINES = ['\ufeffstarts with a BOM', 'two\nlines', 'nul \0 inside', ''];

function line(index: number): string {
  if (index % 11 === 0) return '';
  return Array.from({ length: 1 + (index % 9) }, (_, i) => WORDS[(index * 7 + i * i) % WORDS.length]).join(' ');
}

function lines(count: number): string[] {
  return Array.from({ length: count }, (_, index) => line(index));
}

function numbered(values: string[]): SerializedRecord[] {
  return values.map((value, index) => ({ key: long(index), value: text(value) }));
}

function longText(name: string, options: WriteOptions, records: SerializedRecord[]): GoldenCase {
  return { name, keyClass: LONG, valueClass: TEXT, options, records };
}

function nameOf({ compression, codec }: WriteOptions): string {
  return codec ? `${compression}-${codec}` : `${compression}`;
}

const LAYOUTS: WriteOptions[] = [
  { compression: 'none' },
  { compression: 'record', codec: 'zlib' },
  { compression: 'block', codec: 'zlib' },
];

function* layoutsAndCodecs(): Generator<GoldenCase> {
  const edges = EDGE_KEYS.map((key, index) => ({ key: long(key), value: text(EDGE_LINES[index] ?? '') }));
  const records = [...numbered(lines(116)), ...edges];
  yield longText('none', { compression: 'none', syncInterval: 1000 }, records);
  for (const codec of HADOOP_CODECS) {
    yield longText(`record-${codec}`, { compression: 'record', codec, syncInterval: 1000 }, records);
    yield longText(`block-${codec}`, { compression: 'block', codec, blockSize: 1000 }, records);
  }
}

function* syncs(): Generator<GoldenCase> {
  const records = numbered(lines(20));
  for (const layout of LAYOUTS) {
    yield longText(`header-only-${nameOf(layout)}`, layout, []);
    yield longText(`explicit-sync-${nameOf(layout)}`, { ...layout, syncAfter: [0, 7, 8, 19] }, records);
  }
  yield longText('sync-every-record', { compression: 'none', syncInterval: 1 }, records);
  yield longText('block-per-record', { compression: 'block', codec: 'zlib', blockSize: 1 }, records);
}

function* nulls(): Generator<GoldenCase> {
  const texts = lines(12).map(text);
  const keyless = texts.map((value) => ({ key: NOTHING, value }));
  const valueless = texts.map((key) => ({ key, value: NOTHING }));
  const empty = texts.map(() => ({ key: NOTHING, value: NOTHING }));
  for (const options of LAYOUTS) {
    const name = nameOf(options);
    yield { name: `null-key-${name}`, keyClass: NULL, valueClass: TEXT, options, records: keyless };
    yield { name: `null-value-${name}`, keyClass: TEXT, valueClass: NULL, options, records: valueless };
    yield { name: `null-both-${name}`, keyClass: NULL, valueClass: NULL, options, records: empty };
  }
  // Each codec has its own form of the empty stream.
  for (const codec of ['gzip', 'snappy', 'lz4', 'zstd', 'bzip2', 'lzo'] as const) {
    for (const compression of ['record', 'block'] as const) {
      const options = { compression, codec };
      yield { name: `null-value-${nameOf(options)}`, keyClass: TEXT, valueClass: NULL, options, records: valueless };
    }
  }
}

function* metadata(): Generator<GoldenCase> {
  const records = numbered(lines(3));
  // Out of order on purpose. Hadoop sorts by UTF-8 bytes, which puts U+FF5E before U+1F600; JavaScript does not.
  const unsorted = { '\u{1f600}': 'astral', '\uff5e': 'fullwidth', b: '', a: 'é', '': 'no name', Z: 'upper' };
  yield longText('metadata', { compression: 'none', metadata: unsorted }, records);
  const large = { schema: '0123456789abcdef'.repeat(320) };
  yield longText('metadata-large', { compression: 'block', codec: 'zlib', metadata: large }, records);
}

function* largeValues(): Generator<GoldenCase> {
  const lengths = [127, 128, 255, 256, 65536];
  yield longText('text-lengths', { compression: 'none' }, numbered(lengths.map((length) => 'x'.repeat(length))));

  // Numbered runs, so that a chunk that is lost, repeated or out of place changes the digest.
  const megabyte = Array.from({ length: 64 }, (_, run) => `${run}:`.padEnd(16384, 'abcdefg')).join('');
  const records = numbered(['before', megabyte, 'after']);
  for (const codec of ['snappy', 'lz4', 'lzo'] as const) {
    for (const compression of ['record', 'block'] as const) {
      yield longText(`multi-chunk-${compression}-${codec}`, { compression, codec }, records);
    }
  }
}

export function goldenCases(): GoldenCase[] {
  return [...layoutsAndCodecs(), ...syncs(), ...nulls(), ...metadata(), ...largeValues()];
}
