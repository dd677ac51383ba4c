import type { ByteWriter } from '../bytes/byte-writer.js';

/** The closing sequence of an LZ4 block, which may also be all of it. */
export function writeLiterals(output: ByteWriter, literals: Uint8Array): void {
  output.put(Math.min(literals.length, 15) << 4);
  for (let rest = literals.length - 15; rest >= 0; rest -= 255) output.put(Math.min(rest, 255));
  output.writeBytes(literals);
}

/** The bytes of a short block that is literals alone, as most short values are. */
export function onlyLiterals(block: Uint8Array): Uint8Array | undefined {
  const count = block[0] >> 4;
  if (count < 15) return block.length === count + 1 ? block.subarray(1) : undefined;
  return block[1] < 255 && block.length === block[1] + 17 ? block.subarray(2) : undefined;
}
