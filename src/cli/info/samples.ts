import type { RawBatch } from '../../index.js';

const MAX_RECORDS = 1000;
const MAX_BYTES = 4 * 2 ** 20;

/** A file's first keys and values, serialized. */
export interface Samples {
  key: Uint8Array[];
  value: Uint8Array[];
}

/** Keeps the first records of the batches that it is shown, since standard input can be read only once. */
export function sampler(samples: Samples): (batch: RawBatch) => void {
  let size = 0;
  return (batch) => {
    for (let i = 0; i < batch.count && samples.key.length < MAX_RECORDS && size < MAX_BYTES; i++) {
      const [key, value] = [batch.keyBytes(i), batch.valueBytes(i)];
      samples.key.push(key);
      samples.value.push(value);
      size += key.length + value.length;
    }
  };
}
