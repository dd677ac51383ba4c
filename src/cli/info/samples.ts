import type { SequenceFileReader } from '../../index.js';

const MAX_RECORDS = 1000;
const MAX_BYTES = 4 * 2 ** 20;

/** A file's first keys and values, serialized. */
export interface Samples {
  key: Uint8Array[];
  value: Uint8Array[];
}

/** The same reader, keeping its first records as its raw batches go by: standard input can be read only once. */
export function sampling(reader: SequenceFileReader, samples: Samples): SequenceFileReader {
  let size = 0;
  async function* rawBatches() {
    for await (const batch of reader.rawBatches()) {
      for (let i = 0; i < batch.count && samples.key.length < MAX_RECORDS && size < MAX_BYTES; i++) {
        const [key, value] = [batch.keyBytes(i), batch.valueBytes(i)];
        samples.key.push(key);
        samples.value.push(value);
        size += key.length + value.length;
      }
      yield batch;
    }
  }
  return Object.assign(Object.create(reader), { rawBatches });
}
