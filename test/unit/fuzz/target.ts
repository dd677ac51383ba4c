import { SequenceFileError } from '../../../dist/index.js';
import type { Random } from '../../../dist/writables/random.js';

/** One parser and the valid inputs that are mutated for it. */
export interface Target {
  name: string;
  seeds: readonly Uint8Array[];
  /** What to insert, if not binary edge values. */
  words?: readonly Uint8Array[];
  /** Says whether the input was accepted, and throws on a fault. */
  run(input: Uint8Array, random: Random): boolean | Promise<boolean>;
}

export const LIMITS = {
  maxRecordBytes: 2 ** 20,
  maxDecompressedBytes: 2 ** 20,
  maxMetadataBytes: 2 ** 16,
  maxDepth: 100,
};

// A codec's failure crosses threads as text, so the engine's wording is all that is left of its class.
const ENGINE_WORDING = /call stack|Invalid (typed )?array length|Cannot read prop|is not a function|memory access out/;

/** Whether the engine raised this error, or one behind it, where a check of ours should have. */
export function isAccident(error: unknown): boolean {
  if (!(error instanceof Error)) return true;
  if ([TypeError, RangeError, ReferenceError, WebAssembly.RuntimeError].some((kind) => error instanceof kind))
    return true;
  return ENGINE_WORDING.test(error.message) || (error.cause !== undefined && isAccident(error.cause));
}

/** Returns false for a proper refusal, and throws anything else. */
export function refusal(error: unknown): false {
  if (error instanceof SequenceFileError && !isAccident(error)) return false;
  throw error;
}

export function accepts(parse: () => unknown): boolean {
  try {
    parse();
    return true;
  } catch (error) {
    return refusal(error);
  }
}
