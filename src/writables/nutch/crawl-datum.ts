import { NO_BYTES } from '../../bytes/arrays.js';
import type { ByteReader } from '../../bytes/byte-reader.js';
import { checkBytes } from '../../bytes/byte-writer.js';
import { MAX_INT } from '../../limits.js';
import { namedByte } from '../code-names.js';
import { struct } from '../combinators.js';
import { FloatWritable } from '../floats.js';
import { ByteWritable, IntWritable, LongWritable } from '../integers.js';
import { Text, UTF8 } from '../text.js';
import { ANONYMOUS, defineWritable } from '../writable.js';
import { optionalMap, readOldMap, withMetadata } from './metadata.js';
import { byVersion, nutchClass } from './versions.js';

const SECONDS_PER_DAY = 86_400;

const from = (first: number, prefix: string, names: string) =>
  Object.fromEntries(names.split(' ').map((name, index) => [first + index, prefix + name]));

const status = namedByte({
  ...from(0x01, 'db_', 'unfetched fetched gone redir_temp redir_perm notmodified duplicate orphan'),
  ...from(0x21, 'fetch_', 'success retry redir_temp redir_perm gone notmodified'),
  ...from(0x41, '', 'signature injected linked parse_metadata'),
});
const OLD_STATUSES = from(
  0,
  '',
  'signature db_unfetched db_fetched db_gone linked fetch_success fetch_retry fetch_gone',
);

const signature = defineWritable<Uint8Array>({
  className: ANONYMOUS,
  shape: 'bytes',
  read: (input) => input.readBytes(input.readByte()),
  write(output, value) {
    output.writeByte(checkBytes(value).length);
    output.writeBytes(value);
  },
});

/** The interval was a float of days. One too long for that is from the builds that had already changed to seconds. */
function readOldInterval(input: ByteReader): number {
  const stored = input.readFloat();
  return Math.min(Math.round(stored * SECONDS_PER_DAY > MAX_INT ? stored : stored * SECONDS_PER_DAY), MAX_INT) | 0;
}

/** The state of a URL in a Nutch crawl. Times are milliseconds since 1970, and `fetchInterval` is seconds. */
export const NutchCrawlDatum = withMetadata((classes) => {
  const current = struct({
    status,
    fetchTime: LongWritable,
    retries: ByteWritable,
    fetchInterval: IntWritable,
    score: FloatWritable,
    modifiedTime: LongWritable,
    signature,
    metadata: optionalMap(classes),
  });
  const old = (version: number) => (input: ByteReader) => ({
    status: version < 5 ? (OLD_STATUSES[input.readByte()] ?? 'db_unfetched') : status.read(input),
    fetchTime: input.readLong(),
    retries: input.readByte(),
    fetchInterval: version < 6 ? readOldInterval(input) : input.readInt(),
    score: input.readFloat(),
    modifiedTime: version < 3 ? 0n : input.readLong(),
    signature: version < 3 ? NO_BYTES : signature.read(input),
    metadata: version > 3 && input.readBoolean() ? readOldMap(input, classes, version < 5 ? UTF8 : Text) : null,
  });
  const layouts = { 2: old(2), 3: old(3), 4: old(4), 5: old(5), 6: old(6), 7: current.read };
  const type = nutchClass('crawl.CrawlDatum', current, byVersion('CrawlDatum', layouts), 7);
  const sample = (random: () => number) => ({
    status: 'db_fetched',
    fetchTime: Math.floor(random() * 2e12),
    retries: 0,
    fetchInterval: 30 * SECONDS_PER_DAY,
    score: Math.fround(random()),
    modifiedTime: 0,
    signature: Uint8Array.from({ length: 16 }, () => random() * 256),
    metadata: null,
  });
  return { ...type, sample } as typeof type;
});
