import type { ByteReader } from '../../bytes/byte-reader.js';
import { BytesWritable } from '../binary.js';
import { array, struct } from '../combinators.js';
import { sampleList, sampleWord } from '../hadoop/samples.js';
import { IntWritable } from '../integers.js';
import { NullWritable } from '../simple.js';
import { Text, UTF8 } from '../text.js';
import type { Writable } from '../writable.js';
import { optionalMap, withMetadata } from './metadata.js';
import { NutchParseStatus } from './statuses.js';
import { byVersion, firstFit, nutchClass, readCompressed, readCompressedString, skipNull } from './versions.js';

// Each layout is made from its string class, which was UTF8 before Nutch 0.9.
type Strings = Writable<string>;

const headers = (text: Strings) => array(struct({ name: text, values: array(text) }));
const sampleUrl = (random: () => number) => `https://example.com/${sampleWord(random)}`;

const content = (text: Strings) =>
  struct({ url: text, base: text, content: BytesWritable, contentType: text, metadata: headers(text) });
const currentContent = content(Text);
const readUtf8Content = content(UTF8).read;
const readOldContent = byVersion('Content', { 0: readUtf8Content, 1: readUtf8Content, 2: currentContent.read });

/** A page as Nutch fetched it. */
export const NutchContent = nutchClass(
  'protocol.Content',
  currentContent,
  (input) => (skipNull(input) ? currentContent.read(input) : readCompressed(input, readOldContent)),
  -1,
  IntWritable,
);

const parseText = struct({ text: Text });
const readOldParseText = (input: ByteReader) => ({ text: readCompressedString(input) ?? '' });

/** The plain text that Nutch took from a page. */
export const NutchParseText = nutchClass(
  'parse.ParseText',
  parseText,
  byVersion('ParseText', { 1: readOldParseText, 2: parseText.read }),
  2,
);

const parseData = <T, In>(text: Strings, metadata: Writable<T, In>) =>
  struct({
    status: NutchParseStatus,
    title: text,
    outlinks: array(struct({ toUrl: text, anchor: text, metadata })),
    contentMeta: headers(text),
    parseMeta: headers(text),
  });

/** The title, links and headers that Nutch took from a page. */
export const NutchParseData = withMetadata((classes) => {
  const current = parseData(Text, optionalMap(classes));
  // Links gained their metadata without a new version.
  const read = byVersion('ParseData', {
    4: parseData(UTF8, NullWritable).read as typeof current.read,
    5: firstFit(current.read, parseData(Text, NullWritable).read),
  });
  const type = nutchClass('parse.ParseData', current, read, 5);
  const sample = (random: () => number) => ({
    status: { majorCode: 1, minorCode: 0, args: null },
    title: sampleWord(random),
    outlinks: sampleList(random, () => ({ toUrl: sampleUrl(random), anchor: sampleWord(random), metadata: null })),
    contentMeta: [],
    parseMeta: [],
  });
  return { ...type, sample } as typeof type;
});

const inlinks = <T, In>(text: Strings, metadata: Writable<T, In>) =>
  struct({ inlinks: array(struct({ fromUrl: text, anchor: text, metadata })) });

/** The links to a page. They are written without metadata, as nearly every Nutch reads them, unless one has some. */
export const NutchInlinks = withMetadata((classes) => {
  const [plain, annotated] = [inlinks(Text, NullWritable), inlinks(Text, optionalMap(classes))];
  const read = firstFit<ReturnType<typeof annotated.read>>(
    plain.read,
    annotated.read,
    inlinks(UTF8, NullWritable).read,
  );
  const type = nutchClass('crawl.Inlinks', annotated, read);
  const write: typeof type.write = (output, value) => {
    const hasMetadata = Array.isArray(value?.inlinks) && value.inlinks.some((link) => link?.metadata);
    (hasMetadata ? annotated : (plain as typeof annotated)).write(output, value);
  };
  const sample = (random: () => number) => ({
    inlinks: sampleList(random, () => ({ fromUrl: sampleUrl(random), anchor: sampleWord(random), metadata: null })),
  });
  return { ...type, write, sample } as typeof type;
});
