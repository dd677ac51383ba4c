// A column of values is plausible in so far as it is cheap to describe. Every cost here is in bits, and bytes that no
// model explains cost eight each.

const CONSTANT = 9;
const BITS_PER_CHARACTER = 5;
const CONTROL_CHARACTER = 14;

/** How many characters of a text are looked at. */
export const TEXT_WINDOW = 48;

const tallies = new Int32Array(4096);

/** The cost of symbols below 4096 under their own frequencies, with that of stating those. */
function symbolCost(symbols: readonly number[]): number {
  for (const symbol of symbols) tallies[symbol]++;
  let bits = 0;
  for (const symbol of symbols) {
    const tally = tallies[symbol];
    if (tally > 0) bits += 4 + tally * Math.log2(symbols.length / tally);
    tallies[symbol] = 0;
  }
  return bits;
}

function bitLength(size: number): number {
  return size < 2 ** 32 ? 32 - Math.clz32(size) : 64 - Math.clz32(Math.min(size / 2 ** 32, 2 ** 32 - 1));
}

/** Integers are either spread over a range, or of a few orders of magnitude. */
export function integerCost(values: readonly number[]): number {
  let min = Infinity;
  let max = -Infinity;
  let lowBits = 0;
  const magnitudes = values.map((value) => {
    if (value < min) min = value;
    if (value > max) max = value;
    const length = bitLength(Math.abs(value));
    if (length > 1) lowBits += length - 1;
    return value < 0 ? 128 + length : length;
  });
  // Longs are rounded here, so the range is at least the rounding error.
  const range = Math.max(max - min, Math.abs(max) * 2 ** -53) + 1;
  const offset = Math.log2(1 + Math.max(min, -max, 0) / range);
  // The range of a few samples understates the true one.
  const spread = values.length * Math.log2(range) + 6 + 1.3 * offset + Math.min(offset, 3);
  return Math.min(spread, symbolCost(magnitudes) + lowBits + 2) + (min === max && values.length > 1 ? CONSTANT : 0);
}

export function flagCost(flags: readonly number[]): number {
  const cost = symbolCost(flags);
  return flags.length > 1 && cost === 4 ? cost + CONSTANT : cost - 4;
}

const scratch = new DataView(new ArrayBuffer(8));

/** A number that began as a float or an integer has a mantissa that ends in zeros. */
function mantissaCost(values: readonly number[]): number {
  const zerosOf = (word: number) => 31 - Math.clz32(word & -word);
  let bits = 0;
  const lengths = values.map((value) => {
    scratch.setFloat64(0, value);
    const low = scratch.getInt32(4);
    const length = low === 0 ? 20 - zerosOf(scratch.getInt32(0) | 0x100000) : 52 - zerosOf(low);
    bits += Math.max(length - 1, 0);
    return length;
  });
  return bits + 0.8 * symbolCost(lengths);
}

/** Infinite unless nearly all the values are of a size that people use. */
export function floatingCost(values: readonly number[], width: 4 | 8): number {
  const [least, most] = width === 4 ? [1e-7, 1e8] : [1e-14, 1e15];
  let strange = 0;
  let nonZero = 0;
  let distance = 0;
  const exponents = values.map((value) => {
    if (value === 0 || !Number.isFinite(value)) return value === 0 ? 0 : 1;
    const size = Math.abs(value);
    const exponent = Math.floor(Math.log2(size));
    nonZero++;
    if (size < least || size > most) strange++;
    distance += Math.max(0, Math.abs(exponent - 3) - 6);
    return (value < 0 ? 3072 : 1024) + Math.max(-1000, Math.min(exponent, 1000));
  });
  if (nonZero === 0) return integerCost(exponents) + 2;
  if (strange > nonZero / 8) return Infinity;
  const mantissas = Math.min(nonZero * (width === 4 ? 23 : 52), mantissaCost(values));
  // The discount is for the luck that it takes other bytes to look like this.
  const binary = symbolCost(exponents) * 0.8 + mantissas + strange * 8 + distance / nonZero / 2 - 4;
  for (let scale = 1; scale <= 1e6; scale *= 100) {
    const isExact = (value: number) => {
      const scaled = Math.round(value * scale);
      return (
        Math.abs(scaled) < 2 ** (width * 5) && (width === 4 ? Math.fround(scaled / scale) : scaled / scale) === value
      );
    };
    if (values.every(isExact)) return Math.min(binary, integerCost(values.map((value) => Math.round(value * scale))));
  }
  return binary;
}

const lows = new Uint8Array(TEXT_WINDOW);
const highs = new Uint8Array(TEXT_WINDOW);
const counts = new Int32Array(TEXT_WINDOW);

/** The cost of texts, judged by their starts. Characters that vary little from one text to the next are cheap. */
export function textCost(bytes: Uint8Array, starts: readonly number[], lengths: readonly number[]): number {
  lows.fill(255);
  highs.fill(0);
  counts.fill(0);
  let bits = 0;
  for (let i = 0; i < starts.length; i++) {
    const seen = Math.min(lengths[i], TEXT_WINDOW);
    let following = 0;
    for (let j = 0; j < seen; j++) {
      const byte = bytes[starts[i] + j];
      if (following > 0 !== ((byte & 0xc0) === 0x80) || byte > 0xf4 || (byte & 0xfe) === 0xc0) return Infinity;
      following = byte >= 0xc0 ? Math.clz32(~byte << 24) - 1 : Math.max(following - 1, 0);
      if (byte < 0x20 && byte !== 9 && byte !== 10 && byte !== 13) bits += CONTROL_CHARACTER;
      if (byte < lows[j]) lows[j] = byte;
      if (byte > highs[j]) highs[j] = byte;
      counts[j]++;
    }
    if (following > 0 && seen === lengths[i]) return Infinity;
    bits += (lengths[i] - seen) * BITS_PER_CHARACTER;
  }
  for (let j = 0; j < TEXT_WINDOW && counts[j] > 0; j++) {
    bits += 4 + (counts[j] - 1) * Math.min(BITS_PER_CHARACTER, 0.9 * Math.log2(highs[j] - lows[j] + 1));
  }
  return bits;
}
