/** The length of the VInt or VLong that starts with this signed byte. */
export function vintLength(first: number): number {
  if (first >= -112) return 1;
  return first < -120 ? -119 - first : -111 - first;
}

/** The number of bytes that a 32-bit integer takes as a VInt. */
export function vintSize(value: number): number {
  if (value >= -112 && value <= 127) return 1;
  return 5 - (Math.clz32(value < 0 ? ~value : value) >> 3);
}

/** Writes a 32-bit integer as a VInt into room that the caller has made, and returns the position after it. */
export function putVInt(bytes: Uint8Array, at: number, value: number): number {
  const size = vintSize(value);
  if (size === 1) {
    bytes[at] = value;
  } else {
    const magnitude = value < 0 ? ~value : value;
    bytes[at] = (value < 0 ? -119 : -111) - size;
    for (let i = 1; i < size; i++) bytes[at + i] = magnitude >> (8 * (size - 1 - i));
  }
  return at + size;
}
