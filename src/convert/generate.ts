import { ByteWriter } from '../bytes/byte-writer.js';
import { integerOption, messageOf, SequenceFileError } from '../errors.js';
import { closeOrAbort } from '../files/close-or-abort.js';
import type { KeyValue } from '../files/reader-options.js';
import { SequenceFileWriter } from '../files/writer.js';
import type { WriterOptions } from '../files/writer-options.js';
import { SYNC_LENGTH } from '../format/header.js';
import { RECORD_PREFIX } from '../format/parser.js';
import type { Target } from '../storage/types.js';
import { LongWritable } from '../writables/integers.js';
import { type Random, randomBytes, randomValue, seededRandom } from '../writables/random.js';
import { readerOf } from '../writables/scratch.js';
import { Text } from '../writables/text.js';
import { type AnyWritable, checkWritable, type Writable } from '../writables/writable.js';

const DEFAULT_RECORDS = 10;
const FORDUXIE_SYNC = 'ff344ae31ca031eb5dccd486259a1bce';
const MAX_DRAWS = 20;

/** What a fixture holds. Without `key`, `value` and `seed` its records are Forduxie's: 0 and `0=_=`, and so on. */
export interface GenerateOptions<K = bigint, V = string> {
  /** Default LongWritable. */
  key?: Writable<unknown, K>;
  /** Default Text. */
  value?: Writable<unknown, V>;
  /** Default 10, or as many as `size` takes. */
  records?: number;
  /** Ends the records once they take this many bytes, before compression. */
  size?: number;
  /** Default 0. */
  seed?: number;
}

/** Made-up records, the same ones for the same options. Most values are ordinary, and a few are edge cases. */
export function generateRecords<K = bigint, V = string>(options: GenerateOptions<K, V> = {}): Iterable<KeyValue<K, V>> {
  const { key, value, seed } = settingsOf(options);
  const size = options.size === undefined ? Infinity : integerOption('size', options.size, 0);
  const fallback = size === Infinity ? DEFAULT_RECORDS : Number.MAX_SAFE_INTEGER;
  const records = integerOption('records', options.records ?? fallback, 0);
  const forduxie = isForduxie(options);
  return {
    *[Symbol.iterator]() {
      const random = seededRandom(seed);
      const scratch = new ByteWriter();
      for (let index = 0, bytes = 0; index < records && bytes < size; index++) {
        scratch.length = 0;
        const record = {
          key: forduxie ? BigInt(index) : draw(key, random, scratch),
          value: forduxie ? `${index}=_=` : draw(value, random, scratch),
        };
        if (forduxie && size < Infinity) {
          key.write(scratch, record.key);
          value.write(scratch, record.value);
        }
        bytes += RECORD_PREFIX + scratch.length;
        yield record as KeyValue<K, V>;
      }
    },
  };
}

/** Writes `generateRecords` to a file. The sync marker follows from the seed, so the same options give the same bytes. */
export async function generateFile<K = bigint, V = string>(
  target: Target,
  options: GenerateOptions<K, V> & Omit<WriterOptions<K, V>, 'key' | 'value'> = {},
): Promise<void> {
  const { key, value, seed } = settingsOf(options);
  const records = generateRecords(options);
  for (const type of [key, value]) await type.load?.();
  const sync = options.sync ?? (isForduxie(options) ? FORDUXIE_SYNC : randomBytes(SYNC_LENGTH, seededRandom(~seed)));
  const writer = await SequenceFileWriter.create(target, { ...options, key, value, sync });
  await closeOrAbort(writer, () => writer.appendAll(records));
}

function isForduxie({ key, value, seed }: GenerateOptions<unknown, unknown>): boolean {
  return key === undefined && value === undefined && seed === undefined;
}

function settingsOf({ key = LongWritable, value = Text, seed = 0 }: GenerateOptions<unknown, unknown>) {
  return { key: checkWritable('key', key), value: checkWritable('value', value), seed: integerOption('seed', seed, 0) };
}

/** A value that the type writes and reads again: a type may hold less than its shape, as LongAsNumber does. */
function draw(type: AnyWritable, random: Random, scratch: ByteWriter): unknown {
  const start = scratch.length;
  for (let draws = 1; ; draws++) {
    const value = randomValue(type, random);
    try {
      type.write(scratch, value);
      const input = readerOf(scratch).select(start, scratch.length);
      type.read(input);
      input.expectEnd();
      return value;
    } catch (cause) {
      scratch.length = start;
      if (draws < MAX_DRAWS) continue;
      const reason = `cannot make up values of ${type.className} (${messageOf(cause)}); give it a sample`;
      throw new SequenceFileError('UNSUPPORTED', reason, { cause });
    }
  }
}
