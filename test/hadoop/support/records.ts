import { createHash } from 'node:crypto';

/** A record as its two serialized, uncompressed sides. */
export interface SerializedRecord {
  key: Uint8Array;
  value: Uint8Array;
}

/** Lays records out as i32 key length, key, i32 value length, value. */
export function packRecords(records: readonly SerializedRecord[]): Uint8Array {
  const packed = Buffer.alloc(records.reduce((size, { key, value }) => size + 8 + key.length + value.length, 0));
  let offset = 0;
  for (const { key, value } of records) {
    for (const side of [key, value]) {
      offset = packed.writeInt32BE(side.length, offset);
      packed.set(side, offset);
      offset += side.length;
    }
  }
  return packed;
}

export function unpackRecords(packed: Uint8Array): SerializedRecord[] {
  const view = new DataView(packed.buffer, packed.byteOffset, packed.length);
  let offset = 0;
  const side = () => {
    const start = offset + 4;
    offset = start + view.getInt32(offset);
    return packed.subarray(start, offset);
  };
  const records: SerializedRecord[] = [];
  while (offset < packed.length) records.push({ key: side(), value: side() });
  return records;
}

/** The digest that the corpus manifest and the golden files use. */
export function digestRecords(records: readonly SerializedRecord[]): string {
  return createHash('sha256').update(packRecords(records)).digest('hex');
}
