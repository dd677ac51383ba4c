// An LZO1X decoder, written from the format's description: the libraries for it are all under the GPL or LGPL.

import { ByteReader } from '../bytes/byte-reader.js';
import { ByteWriter } from '../bytes/byte-writer.js';
import type { Transform } from './codec.js';
import { framedDecompressor } from './framing.js';

const MAX_RATIO = 256;
const END_DISTANCE = 0x4000;
const LONG_RUN = 4;

export const decompressLzo: Transform = framedDecompressor(decompressChunk, MAX_RATIO);

export function decompressChunk(chunk: Uint8Array, maxSize: number): Uint8Array {
  const input = new ByteReader(chunk);
  const output = new ByteWriter(Math.min(maxSize, 256 * 1024));
  // How many literals the last instruction copied, capped at LONG_RUN. It selects the meaning of opcodes below 16.
  let state = 0;
  const copyLiterals = (count: number) => {
    output.copy(input, input.skip(count), input.position);
    state = Math.min(count, LONG_RUN);
  };
  if (chunk[0] > 17) copyLiterals(input.readUnsignedByte() - 17);
  for (;;) {
    if (output.length > maxSize) throw new Error('a chunk is larger than its frame');
    const opcode = input.readUnsignedByte();
    let length: number;
    let distance: number;
    let trailing = opcode & 3;
    if (opcode >= 64) {
      length = (opcode >> 5) + 1;
      distance = (input.readUnsignedByte() << 3) + ((opcode >> 2) & 7) + 1;
    } else if (opcode >= 16) {
      length = readLength(input, opcode, opcode >= 32 ? 31 : 7) + 2;
      const operand = input.readUnsignedByte() | (input.readUnsignedByte() << 8);
      distance = (operand >> 2) + (opcode >= 32 ? 1 : END_DISTANCE + ((opcode & 8) << 11));
      trailing = operand & 3;
      if (opcode < 32 && distance === END_DISTANCE) break;
    } else if (state === 0) {
      copyLiterals(readLength(input, opcode, 15) + 3);
      continue;
    } else {
      length = state === LONG_RUN ? 3 : 2;
      distance = (input.readUnsignedByte() << 2) + (opcode >> 2) + (state === LONG_RUN ? 2049 : 1);
    }
    if (distance > output.length || output.length + length > maxSize) throw new Error('a match is out of bounds');
    const start = output.advance(length);
    const { bytes } = output;
    for (let i = start; i < start + length; i++) bytes[i] = bytes[i - distance];
    copyLiterals(trailing);
  }
  input.expectEnd();
  return output.written();
}

/** A length field of zero continues in the following bytes. */
function readLength(input: ByteReader, opcode: number, mask: number): number {
  if ((opcode & mask) !== 0) return opcode & mask;
  for (let length = mask; ; length += 255) {
    const byte = input.readUnsignedByte();
    if (byte !== 0) return length + byte;
  }
}
