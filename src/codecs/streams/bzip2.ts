// Our libbz2 takes only whole streams. Blocks are independent, so each is cut out and made a stream of its own.

import { matchesAt } from '../../bytes/arrays.js';
import { ByteWriter } from '../../bytes/byte-writer.js';
import { BLOCK_MAGIC, END_MAGIC, loadDecompressor } from '../bzip2.js';
import type { Lookahead } from './lookahead.js';

const SIGNATURE = [0x42, 0x5a, 0x68];
const HEADER_BYTES = 4;
const MAGIC_BITS = 48;
// A magic number and a CRC, which begin both a block and the end of a stream.
const MARK_BITS = 80;
const MAX_STORED_BYTES = 4 * 2 ** 20;
const MAX_BLOCK_BYTES = 64 * 2 ** 20;
// A block's data can hold a magic number by chance, about once in 16 TB.
const MAX_FALSE_MAGICS = 2;

/** The second and third bytes that a magic number can have, at each of its eight bit offsets. */
const MAGIC_PAIRS = new Uint8Array(2 ** 16);
for (const magic of [BLOCK_MAGIC, END_MAGIC]) {
  for (let shift = 1; shift <= 8; shift++) MAGIC_PAIRS[(byteAt(magic, shift) << 8) | byteAt(magic, shift + 8)] = 1;
}

export async function* decompressBzip2(input: Lookahead): AsyncGenerator<Uint8Array> {
  const decompress = await loadDecompressor();
  const output = new ByteWriter();
  while (await input.has(1)) {
    await input.require(HEADER_BYTES);
    const header = input.take(HEADER_BYTES);
    if (!matchesAt(header, 0, SIGNATURE)) throw new Error('no bzip2 header');
    let combinedCrc = 0;
    let start = 0;
    for (;;) {
      await input.require(Math.ceil((start + MARK_BITS) / 8));
      if (!hasMagic(input.bytes, start, BLOCK_MAGIC)) break;
      combinedCrc = ((combinedCrc << 1) | (combinedCrc >>> 31)) ^ crcAt(input.bytes, start);
      let end = start;
      for (let attempt = 0; ; attempt++) {
        end = await findMagic(input, end + 1);
        output.length = 0;
        try {
          decompress(blockAsStream(header, input.bytes, start, end), output, MAX_BLOCK_BYTES);
          break;
        } catch (error) {
          if (attempt === MAX_FALSE_MAGICS || !(await input.has((end >> 3) + 12))) throw error;
        }
      }
      yield output.written();
      input.take(end >> 3);
      start = end & 7;
    }
    if (!hasMagic(input.bytes, start, END_MAGIC) || crcAt(input.bytes, start) !== combinedCrc) {
      throw new Error('a check failed');
    }
    input.take(Math.ceil((start + MARK_BITS) / 8));
  }
}

/** The offset in bits of the first magic number at or after `from`. */
async function findMagic(input: Lookahead, from: number): Promise<number> {
  for (let at = from >> 3; at < MAX_STORED_BYTES; ) {
    await input.require(at + 7);
    const { bytes } = input;
    for (; at + 7 <= bytes.length; at++) {
      if (MAGIC_PAIRS[(bytes[at + 1] << 8) | bytes[at + 2]] === 0) continue;
      for (let bit = Math.max(8 * at, from); bit < 8 * at + 8; bit++) {
        if (hasMagic(bytes, bit, BLOCK_MAGIC) || hasMagic(bytes, bit, END_MAGIC)) return bit;
      }
    }
  }
  throw new Error('a block has no end');
}

function blockAsStream(header: Uint8Array, bytes: Uint8Array, start: number, end: number): Uint8Array {
  const bits = end - start;
  const stream = new Uint8Array(HEADER_BYTES + Math.ceil((bits + MARK_BITS) / 8));
  stream.set(header);
  let at = HEADER_BYTES;
  for (let bit = start; bit + 8 <= end; bit += 8) stream[at++] = byteAt(bytes, bit);
  const shift = bits & 7;
  stream[at] = byteAt(bytes, end - shift) & (0xff00 >> shift);
  // The CRC of a stream of one block is the block's.
  for (const byte of [...END_MAGIC, ...[0, 8, 16, 24].map((bit) => byteAt(bytes, start + MAGIC_BITS + bit))]) {
    stream[at++] |= byte >> shift;
    if (shift > 0) stream[at] = byte << (8 - shift);
  }
  return stream;
}

function hasMagic(bytes: Uint8Array, bit: number, magic: readonly number[]): boolean {
  return magic.every((byte, index) => byteAt(bytes, bit + 8 * index) === byte);
}

function crcAt(bytes: Uint8Array, markStart: number): number {
  return [0, 8, 16, 24].reduce((crc, bit) => (crc << 8) | byteAt(bytes, markStart + MAGIC_BITS + bit), 0);
}

/** The eight bits from any bit offset on. */
function byteAt(bytes: ArrayLike<number>, bit: number): number {
  return (((bytes[bit >> 3] << 8) | bytes[(bit >> 3) + 1]) >> (8 - (bit & 7))) & 0xff;
}
