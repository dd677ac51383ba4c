import { ByteReader } from '../../bytes/byte-reader.js';
import { ByteWriter } from '../../bytes/byte-writer.js';
import { integerOption, SequenceFileError } from '../../errors.js';
import { MAX_INT } from '../../limits.js';

const VERSION = -1;
const HASH_COUNT = 5;
const MAX_HASH_COUNT = 64;
const JENKINS = 0;
const MURMUR = 1;
const PREFIX_BYTES = 13;

/** The size of a BloomMapFile's filter. */
export interface BloomOptions {
  /** The keys that one row of the filter holds; more keys add rows. Default 1,048,576. */
  bloomSize?: number;
  /** The share of absent keys that a full row lets through. Default 0.005. */
  bloomErrorRate?: number;
}

/** Hadoop's DynamicBloomFilter, over serialized keys. */
export class BloomFilter {
  private constructor(
    private readonly hashCount: number,
    private readonly bitCount: number,
    private readonly rowKeys: number,
    private lastRowKeys: number,
    private readonly rows: Uint8Array[],
  ) {}

  static create({ bloomSize = 2 ** 20, bloomErrorRate = 0.005 }: BloomOptions): BloomFilter {
    integerOption('bloomSize', bloomSize, 1, MAX_INT);
    // Hadoop holds the rate as a float.
    const bits = Math.ceil((-HASH_COUNT * bloomSize) / Math.log(1 - Math.fround(bloomErrorRate) ** (1 / HASH_COUNT)));
    if (!(bits >= 1 && bits <= MAX_INT)) {
      const reason = 'bloomErrorRate must lie between 0 and 1, and with bloomSize need fewer than 2^31 bits';
      throw new SequenceFileError('INVALID_OPTION', reason);
    }
    return new BloomFilter(HASH_COUNT, bits, bloomSize, 0, [new Uint8Array(Math.ceil(bits / 8))]);
  }

  /** Gives nothing for a filter of Jenkins hashes, which is valid but of no use here. */
  static parse(bytes: Uint8Array): BloomFilter | undefined {
    const damaged = () => new SequenceFileError('BAD_LENGTH', 'the Bloom filter is cut short or damaged');
    if (bytes.length < PREFIX_BYTES + 12) throw damaged();
    const input = new ByteReader(bytes);
    const [version, hashCount, hashType, bits] = [input.readInt(), input.readInt(), input.readByte(), input.readInt()];
    const [rowKeys, lastRowKeys, rowCount] = [input.readInt(), input.readInt(), input.readInt()];
    const rowBytes = Math.ceil(bits / 8);
    if (version !== VERSION || hashCount < 1 || hashCount > MAX_HASH_COUNT || bits < 1) throw damaged();
    if (rowCount < 1 || input.remaining !== rowCount * (PREFIX_BYTES + rowBytes)) throw damaged();
    const rows = Array.from({ length: rowCount }, () => {
      if (input.readBytes(PREFIX_BYTES).some((byte, i) => byte !== bytes[i])) throw damaged();
      return input.readBytes(rowBytes);
    });
    if (hashType === JENKINS) return undefined;
    if (hashType !== MURMUR) throw damaged();
    return new BloomFilter(hashCount, bits, rowKeys, lastRowKeys, rows);
  }

  add(bytes: Uint8Array, start: number, end: number): void {
    const { rows } = this;
    if (this.lastRowKeys++ === this.rowKeys) {
      rows.push(new Uint8Array(rows[0].length));
      this.lastRowKeys = 1;
    }
    const row = rows[rows.length - 1];
    for (let i = 0, hash = 0; i < this.hashCount; i++) {
      hash = murmur(bytes, start, end, hash);
      const bit = Math.abs(hash % this.bitCount);
      row[bit >> 3] |= 1 << (bit & 7);
    }
  }

  mayHold(bytes: Uint8Array, start: number, end: number): boolean {
    for (const row of this.rows) {
      let matches = 0;
      for (let hash = 0; matches < this.hashCount; matches++) {
        hash = murmur(bytes, start, end, hash);
        const bit = Math.abs(hash % this.bitCount);
        if ((row[bit >> 3] & (1 << (bit & 7))) === 0) break;
      }
      if (matches === this.hashCount) return true;
    }
    return false;
  }

  /** The file, in pieces. */
  encode(): Uint8Array[] {
    const output = new ByteWriter();
    output.writeInt(VERSION);
    output.writeInt(this.hashCount);
    output.writeByte(MURMUR);
    for (const field of [this.bitCount, this.rowKeys, this.lastRowKeys, this.rows.length]) output.writeInt(field);
    const head = output.written();
    return [head, ...this.rows.flatMap((row) => [head.subarray(0, PREFIX_BYTES), row])];
  }
}

/** Hadoop's MurmurHash2, whose last bytes are reversed and signed, unlike those of any library's. */
function murmur(bytes: Uint8Array, start: number, end: number, seed: number): number {
  const factor = 0x5bd1e995;
  let hash = seed ^ (end - start);
  let at = start;
  for (; at + 4 <= end; at += 4) {
    const word = Math.imul(bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24), factor);
    hash = Math.imul(hash, factor) ^ Math.imul(word ^ (word >>> 24), factor);
  }
  for (let i = at; i < end; i++) hash ^= ((bytes[i] << 24) >> 24) << (8 * (end - 1 - i));
  if (at < end) hash = Math.imul(hash, factor);
  hash = Math.imul(hash ^ (hash >>> 13), factor);
  return hash ^ (hash >>> 15);
}
