import { checkBytes } from '../../bytes/byte-writer.js';
import { SequenceFileError } from '../../errors.js';
import { parseType } from '../type-expression.js';
import { type AnyWritable, deserialize } from '../writable.js';

const MAX_SAMPLES = 1000;
const MAX_BYTES = 4 * 2 ** 20;

/** The first samples, up to the limits, and at least one. */
export function leading(samples: readonly Uint8Array[]): Uint8Array[] {
  let size = 0;
  return samples.slice(0, MAX_SAMPLES).filter((sample, index) => {
    size += checkBytes(sample).length;
    return index === 0 || size <= MAX_BYTES;
  });
}

/** Whether `read` takes the sample without an error of this package. */
export function succeeds(read: () => unknown): boolean {
  try {
    read();
    return true;
  } catch (error) {
    if (error instanceof SequenceFileError) return false;
    throw error;
  }
}

/** The first sample that the expression does not read exactly. */
export function counterexample(expression: string, samples: readonly Uint8Array[]): Uint8Array | undefined {
  const type: AnyWritable = parseType(expression);
  return samples.find((sample) => !succeeds(() => deserialize(type, sample)));
}
