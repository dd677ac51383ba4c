import { join } from 'node:path';
import { LongWritable, serialize, Text } from 'hadoop-seqfile';
import {
  Configuration,
  type InputFormat,
  keyValueTextInput,
  nLineInput,
  split,
  textInput,
  tokens,
} from 'hadoop-seqfile/mapreduce';
import { describe, expect, test } from 'vitest';
import { tempDir } from '../support/temp.js';
import {
  type Config,
  type Example,
  type Finished,
  joinLines,
  linesByFile,
  namesIn,
  runOurs,
  runTheirs,
  strings,
} from './support/jobs.js';
import type { HadoopCodec, WriteOptions } from './support/oracle.js';
import { expectRecords, times, useHadoop, writeTheirs } from './support/suite.js';

const hadoop = useHadoop();

// U+FF5E sorts before the emoji in UTF-8, and after it in UTF-16. Java takes neither U+00A0 nor U+2028 for a space.
const LETTERS = ['a', 'b', 'Z', 'é', 'e\u0301', 'ß', '日本', '\uff5e', '😀', '\0', '\u00a0', '\u2028', '\ufeff'];
const SPACES = [' ', ' ', ' ', ' ', '\t', '\f', '\v'];
const REDUCERS = 'mapreduce.job.reduces';
const SPLIT_SIZE = 'mapreduce.input.fileinputformat.split.maxsize';
const COMPRESS = 'mapreduce.output.fileoutputformat.compress';

const sentences = (seed: number, count = 3000) => strings([...LETTERS, ...SPACES], count, 14, seed);
const fileOf = (content: string | Uint8Array) => join(tempDir({ 'in.txt': content }), 'in.txt');
const textFiles = () => [
  fileOf(`\ufeff${joinLines(sentences(1))}`),
  fileOf(`${joinLines(sentences(2))}\n\n`),
  fileOf(''),
];

async function sequenceFiles(): Promise<string[]> {
  const layouts: WriteOptions[] = [{ syncInterval: 500 }, { compression: 'block', codec: 'snappy', blockSize: 2000 }];
  const records = strings([...LETTERS, ...SPACES, '\r\n'], 3000, 14).map((line, index) => ({
    key: serialize(LongWritable, index),
    value: serialize(Text, line),
  }));
  return Promise.all(
    layouts.map((layout) => writeTheirs(hadoop(), { key: LongWritable, value: Text, records }, layout)),
  );
}

function fieldFile(separator: string, seed: number): string {
  const keys = strings(LETTERS, 2000, 2, seed);
  return fileOf(joinLines(sentences(seed, 2000).map((value, index) => [keys[index], value, 'rest'].join(separator))));
}

function readings(): string[] {
  const stations = strings(LETTERS, 3000, 2);
  return [fileOf(joinLines(stations.map((station, index) => `${station}\t${((index * 7919) % 201) - 100}`)))];
}

function recordCounts({ counters }: Finished, combines: boolean): Record<string, number> {
  const names = ['Map input records', 'Map output records', 'Reduce input groups', 'Reduce output records'];
  // How often a combiner runs is up to the runner.
  if (!combines) names.push('Reduce input records');
  return Object.fromEntries(names.map((name) => [name, counters['Map-Reduce Framework'][name]]));
}

/** Hadoop promises no order among the values of a key, so this keeps the order of the keys only. */
function withoutValueOrder(job: Finished) {
  return Object.entries(linesByFile(job)).map(([name, lines]) => ({
    name,
    keys: lines.map((line) => line.split(',')[0]),
    lines: lines.toSorted(),
  }));
}

describe.each([1, 7])('with %i reducers', (reducers) => {
  const config = { [REDUCERS]: String(reducers), [SPLIT_SIZE]: '30000' };

  test.each<[Example, () => string[] | Promise<string[]>]>([
    ['word-count', textFiles],
    ['word-count-as-text', sequenceFiles],
    ['word-count-sequence-file', sequenceFiles],
    ['dedup', textFiles],
    ['multiple-inputs', () => [fieldFile('|', 1), fieldFile('\x01', 2)]],
    ['secondary-sort', readings],
  ])("%s gives Hadoop's part files and record counts", async (example, makeInput) => {
    const input = await makeInput();
    const theirs = await runTheirs(hadoop(), example, input, config);
    const ours = await runOurs(example, input, { config });
    const content = example === 'multiple-inputs' ? withoutValueOrder : linesByFile;
    expect(namesIn(ours)).toHaveLength(reducers + 1);
    expect(content(ours)).toEqual(content(theirs));
    const combines = example === 'word-count' || example === 'dedup';
    expect(recordCounts(ours, combines)).toEqual(recordCounts(theirs, combines));
    expect(recordCounts(ours, combines)['Reduce output records']).toBeGreaterThan(100);
  });

  test.each<Example>(['dedup', 'word-count'])('%s matches on GBK text', async (example) => {
    // 中, 文, 你好, and two characters whose second bytes are | and \ in ASCII.
    const pieces = ['\xd6\xd0', '\xce\xc4', '\xc4\xe3\xba\xc3', '\x81\x7c', '\x81\x5c', 'a', ' '];
    const input = [fileOf(Buffer.from(joinLines(strings(pieces, 2000, 6)), 'latin1'))];
    const theirs = await runTheirs(hadoop(), example, input, { ...config, 'jobs.input.encoding': 'GBK' });
    const ours = await runOurs(example, input, { config, encoding: example === 'word-count' ? 'gbk' : undefined });
    expect(linesByFile(ours)).toEqual(linesByFile(theirs));
    expect(recordCounts(ours, true)).toEqual(recordCounts(theirs, true));
  });
});

interface TextSplit {
  start: number;
  end: number;
  records: string[][];
}

function theirSplits(format: string, path: string, config: Config = {}): Promise<TextSplit[]> {
  return hadoop().call('splits', { format, path, config });
}

async function ourSplits(format: InputFormat, path: string, properties: Config = {}): Promise<TextSplit[]> {
  const config = new Configuration(properties);
  const splits: TextSplit[] = [];
  for (const range of await format.getSplits(path, { config })) {
    const records: string[][] = [];
    for await (const { key, value } of format.read(range, { config })) records.push([String(key), String(value)]);
    splits.push({ start: range.start, end: range.end, records });
  }
  return splits;
}

describe('splits and records of text', () => {
  const FORMATS = { TextInputFormat: textInput, KeyValueTextInputFormat: keyValueTextInput };
  const DELIMITER = 'textinputformat.record.delimiter';
  const pieces = ['a', 'é', '😀', '\t', ',', '\n', '\r', '\r\n', '<', '<>', '\ufeff'];
  const texts = strings(pieces, 12, 40).flatMap((text) => [text, `\ufeff${text}`]);
  texts.push('', '\ufeff', '\n', '\r', 'a\r\n', '\na\nb');
  const sizes = ['1', '2', '3', '7', '1000'].map((size) => ({ [SPLIT_SIZE]: size }));

  test.each<[keyof typeof FORMATS, Config]>([
    ['TextInputFormat', {}],
    ['TextInputFormat', { [DELIMITER]: ',' }],
    ['TextInputFormat', { [DELIMITER]: '<>' }],
    ['TextInputFormat', { [DELIMITER]: '\r\n' }],
    ['TextInputFormat', { [DELIMITER]: '😀' }],
    ['KeyValueTextInputFormat', {}],
    ['KeyValueTextInputFormat', { 'mapreduce.input.keyvaluelinerecordreader.key.value.separator': ',' }],
  ])('%s with %j', async (format, settings) => {
    for (const text of texts) {
      const path = fileOf(text);
      for (const cut of sizes) {
        const config = { ...settings, ...cut };
        const [ours, theirs] = await Promise.all([
          ourSplits(FORMATS[format](), path, config),
          theirSplits(format, path, config),
        ]);
        expect(ours, JSON.stringify([text, cut])).toEqual(theirs);
      }
    }
  });

  // Our ranges are exactly their lines, where Hadoop's are a byte early, so only the records are compared.
  test.each([1, 2, 5])('NLineInputFormat with %i lines', async (lines) => {
    const config = { 'mapreduce.input.lineinputformat.linespermap': String(lines) };
    const recordsOf = (splits: TextSplit[]) => splits.map(({ records }) => records);
    for (const text of texts) {
      const path = fileOf(text);
      const theirs = recordsOf(await theirSplits('NLineInputFormat', path, config));
      // After a first split of one byte, Hadoop's second starts at 0 too, and reads the empty line again.
      if (lines === 1 && /^(\n|\r(?!\n))./s.test(text)) expect(theirs[1].shift()).toEqual(['0', '']);
      // Hadoop makes a split with no records of a file that is only a BOM.
      if (text === '\ufeff') expect(theirs.pop()).toEqual([]);
      expect(recordsOf(await ourSplits(nLineInput(), path, config)), JSON.stringify(text)).toEqual(theirs);
    }
  });
});

describe("Java's strings", () => {
  const texts = strings([...LETTERS, ...SPACES, ...'\n\r,,||.;\x01\x1c\x85\u300012😁'], 2000, 10);
  const patterns = [
    ' ',
    ',',
    '\t',
    '\x01',
    '\\|',
    '\\.',

    '.',

    '😀',
    ',,',
    '\\s',
    '\\s+',
    '\\S',
    '\\W+',
    '\\d',
  ];

  test.each([...patterns, '[,;]', '\\s*,\\s*', '(,)', 'a|b', '(?=,)'])('split on %j', async (pattern) => {
    expect(texts.map((text) => split(text, pattern))).toEqual(await hadoop().call('strings', { texts, pattern }));
  });

  // At an empty match Java cuts an emoji into two halves that are not text. We keep it whole.
  test.each(['', '|', ' *'])('split on %j, which can match the empty string', async (pattern) => {
    const plain = texts.filter((text) => !/[\u{10000}-\u{10ffff}]/u.test(text));
    expect(plain.map((text) => split(text, pattern))).toEqual(
      await hadoop().call('strings', { texts: plain, pattern }),
    );
    expect(split('a😀b', pattern)).toEqual(['a', '😀', 'b']);
  });

  test.each([undefined, ',', ',| ', '😀é', ''])('tokens between %j', async (delimiters) => {
    const theirs = await hadoop().call('strings', { texts, delimiters });
    expect(texts.map((text) => [...tokens(text, delimiters)])).toEqual(theirs);
  });
});

const CODEC_CLASSES: Record<HadoopCodec, string> = {
  zlib: 'org.apache.hadoop.io.compress.DefaultCodec',
  deflate: 'org.apache.hadoop.io.compress.DeflateCodec',
  gzip: 'org.apache.hadoop.io.compress.GzipCodec',
  snappy: 'org.apache.hadoop.io.compress.SnappyCodec',
  lz4: 'org.apache.hadoop.io.compress.Lz4Codec',
  zstd: 'org.apache.hadoop.io.compress.ZStandardCodec',
  bzip2: 'org.apache.hadoop.io.compress.BZip2Codec',
  lzo: 'com.hadoop.compression.lzo.LzoCodec',
};

const compressed = (codec: string) => ({ [COMPRESS]: 'true', [`${COMPRESS}.codec`]: codec });

// LZO can be read but not written.
const WRITTEN_CODECS = Object.entries(CODEC_CLASSES).filter(([name]) => name !== 'lzo');

describe('compressed text', () => {
  // Over 256 KiB, so several frames. The lines all hash to one reducer, which leaves the other part empty.
  const lines = times(6000, (index) => `${index} naïve 😀 `.padEnd(60, 'abc')).map((line) =>
    Text.hash(line) & 1 ? `${line}!` : `${line} `,
  );
  const configFor = (codec: string) => ({ ...compressed(codec), [REDUCERS]: '2' });

  async function expectLines(job: Finished, read: (path: string) => Promise<TextSplit[]>): Promise<void> {
    const parts = await Promise.all(
      namesIn(job)
        .slice(1)
        .map((name) => read(join(job.output, name))),
    );
    const values = parts.map((splits) => splits.flatMap(({ records }) => records.map(([, value]) => value)));
    expect(values).toEqual([lines.toSorted(), []]);
  }

  test.each(Object.entries(CODEC_CLASSES))("we read Hadoop's %s", async (_name, codec) => {
    const theirs = await runTheirs(hadoop(), 'dedup', [fileOf(lines.join('\n'))], configFor(codec));
    await expectLines(theirs, (path) => ourSplits(textInput(), path));
  });

  // Hadoop picks the codec by the suffix, so this checks the names too.
  test.each(WRITTEN_CODECS)('Hadoop reads our %s', async (_name, codec) => {
    const ours = await runOurs('dedup', [fileOf(lines.join('\n'))], { config: configFor(codec) });
    expect(namesIn(ours)[1]).toMatch(/^part-r-00000\.\w+$/);
    await expectLines(ours, (path) => theirSplits('TextInputFormat', path));
  });
});

test.each<[string, Config]>([
  ['uncompressed', {}],
  ['default compression', { [COMPRESS]: 'true' }],
  ...WRITTEN_CODECS.map(([name, codec]): [string, Config] => [
    `block ${name}`,
    { ...compressed(codec), [`${COMPRESS}.type`]: 'BLOCK' },
  ]),
])('Hadoop reads SequenceFile parts as it does its own: %s', async (_name, layout) => {
  const input = [fileOf(joinLines(sentences(3)))];
  const config = { ...layout, [REDUCERS]: '2' };
  const theirs = await runTheirs(hadoop(), 'word-count', input, {
    ...config,
    'mapreduce.job.outputformat.class': 'org.apache.hadoop.mapreduce.lib.output.SequenceFileOutputFormat',
  });
  const ours = await runOurs('word-count', input, { config, outputFormat: 'sequence-file' });
  expect(namesIn(ours)).toEqual(namesIn(theirs));
  for (const name of namesIn(theirs).slice(1)) {
    const [our, their] = await Promise.all(
      [ours, theirs].map((job) => hadoop().read({ path: join(job.output, name) })),
    );
    expect(our.header).toEqual({ ...their.header, sync: expect.any(String) });
    expectRecords(our.records, their.records, name);
  }
});
