import type { GuessOptions, LayoutGuess } from './layouts.js';
import { rankLayouts } from './layouts.js';
import type { PayloadDescription, PayloadOptions } from './payload.js';
import { classify } from './payload.js';

export type { GuessOptions, LayoutGuess, PayloadDescription, PayloadOptions };

/**
 * Guesses the fields of an unknown class from serialized values, likeliest first. Each guess reads every sample
 * exactly. The work is bounded, and the same samples give the same result. Only the first 1,000 samples or 4 MiB count.
 */
export async function guessLayouts(samples: readonly Uint8Array[], options?: GuessOptions): Promise<LayoutGuess[]> {
  return rankLayouts(samples, options);
}

/** Says what the contents of some Text or BytesWritable values look like. Nothing in them is executed. */
export async function describePayload(
  samples: readonly Uint8Array[],
  options?: PayloadOptions,
): Promise<PayloadDescription> {
  return classify(samples, options);
}
