import { array, struct } from '../combinators.js';
import { string32 } from '../fields.js';
import { ByteWritable, LongWritable, ShortWritable } from '../integers.js';
import { defineWritable, type Writable } from '../writable.js';
import { byVersion, nutchClass, readCompressedString, skipNull } from './versions.js';

/** `WritableUtils.readStringArray`, whose count is -1 for null. */
function stringArray(element: Writable<string | null>) {
  const strings = array(element);
  return defineWritable<(string | null)[] | null>({
    className: strings.className,
    shape: { nullable: { list: { nullable: 'string' } } },
    read: (input) => (skipNull(input) ? null : strings.read(input)),
    write: (output, value) =>
      value === null || value === undefined ? output.writeInt(-1) : strings.write(output, value),
  });
}

const plain = stringArray(string32);
const compressed = stringArray({ ...string32, read: readCompressedString });

function statusClass<T, In>(name: string, layout: (args: typeof plain) => Writable<T, In>): Writable<T, In> {
  const current = layout(plain);
  return nutchClass(name, current, byVersion(name, { 1: layout(compressed).read, 2: current.read }), 2);
}

/** How a fetch went, which a CrawlDatum's metadata holds under `_pst_`. */
export const NutchProtocolStatus = statusClass('protocol.ProtocolStatus', (args) =>
  struct({ code: ByteWritable, lastModified: LongWritable, args }),
);

/** How a parse went. */
export const NutchParseStatus = statusClass('parse.ParseStatus', (args) =>
  struct({ majorCode: ByteWritable, minorCode: ShortWritable, args }),
);
