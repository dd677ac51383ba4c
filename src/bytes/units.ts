// UTF-8 from and to UTF-16 code units. On short Chinese or Cyrillic text, Node 20 takes two to three times as long.

/** Fills `units` and returns their number, or -1 at a 4-byte or malformed sequence. It reads three bytes too far. */
export function getUnits(view: DataView, start: number, end: number, units: Uint16Array): number {
  let count = 0;
  let at = start;
  while (at < end) {
    const word = view.getInt32(at, true);
    let unit = word & 0xff;
    if ((word & 0xc0c0f0) === 0x8080e0) {
      unit = ((word & 0x0f) << 12) | ((word >> 2) & 0xfc0) | ((word >> 16) & 0x3f);
      if (unit < 0x800 || (unit & 0xf800) === 0xd800) return -1;
      at += 2;
    } else if (unit >= 0x80) {
      if ((word & 0xc0e0) !== 0x80c0 || unit < 0xc2) return -1;
      unit = ((word & 0x1f) << 6) | ((word >> 8) & 0x3f);
      at++;
    }
    at++;
    units[count++] = unit;
  }
  return at === end ? count : -1;
}

/** Encodes into room that the caller has made, and returns where it ends, or -1 at a surrogate. It writes whole words. */
export function putUnits(text: string, view: DataView, start: number): number {
  let at = start;
  for (let i = 0; i < text.length; i++) {
    const unit = text.charCodeAt(i);
    if (unit >= 0x800) {
      if ((unit & 0xf800) === 0xd800) return -1;
      view.setInt32(at, 0x8080e0 | (unit >> 12) | ((unit << 2) & 0x3f00) | ((unit & 0x3f) << 16), true);
      at += 3;
    } else if (unit >= 0x80) {
      view.setInt16(at, 0x80c0 | (unit >> 6) | ((unit & 0x3f) << 8), true);
      at += 2;
    } else {
      view.setUint8(at++, unit);
    }
  }
  return at;
}
