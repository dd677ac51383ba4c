import { ByteWritable, codecs, IntWritable, type LayoutOptions, serialize, TextAsBytes } from 'hadoop-seqfile';
import { describe, expect, test } from 'vitest';
import { HADOOP_CODECS, type HadoopCodec, type SerializedRecord } from './support/oracle.js';
import {
  BACKENDS,
  type Content,
  expectRecords,
  noise,
  numbered,
  prose,
  readOurs,
  times,
  useHadoop,
  valueless,
  writeOurs,
  writeTheirs,
} from './support/suite.js';

const hadoop = useHadoop();

interface Layout {
  compression: 'none' | 'record' | 'block';
  codec?: HadoopCodec;
}

const LAYOUTS: Layout[] = [
  { compression: 'none' },
  ...HADOOP_CODECS.flatMap((codec): Layout[] => [
    { compression: 'record', codec },
    { compression: 'block', codec },
  ]),
];

/** Text has a one-byte prefix, so these serialize to every length from 1 to 80. */
function shortValues(): Content {
  const values = [noise, prose, (length: number) => Buffer.alloc(length)].flatMap((make) => times(80, (n) => make(n)));
  const records = values.map((value, index) => ({
    key: serialize(ByteWritable, index % 128),
    value: serialize(TextAsBytes, value),
  }));
  return { key: ByteWritable, value: TextAsBytes, records };
}

/** Workers start once codecs have been busy for a while, and take tasks of 16 KiB and more. */
function manyRecords({ codec }: Layout): Content {
  const text = prose(200_000);
  const count = codec === 'bzip2' ? 150 : 2000;
  return numbered(times(count, (index) => text.subarray(index * 53, index * 53 + 8000 + (index % 4000))));
}

const CASES: [string, (layout: Layout) => Content, { blockSize?: number }][] = [
  ['no records', () => ({ key: IntWritable, value: IntWritable, records: [] }), {}],
  ['empty values', () => valueless(20), {}],
  ['values of every short length, each compressed alone', shortValues, { blockSize: 1 }],
  ['a 5 MB incompressible value', () => numbered([prose(9), noise(5_000_000), new Uint8Array(0)]), {}],
  ['enough data for worker threads', manyRecords, { blockSize: 300_000 }],
];

/** Hadoop's raw reading of RECORD bzip2 gives the first value as empty, whoever wrote the file. */
function asReadRaw({ compression, codec }: Layout, records: SerializedRecord[]): SerializedRecord[] {
  if (compression !== 'record' || codec !== 'bzip2') return records;
  return records.map((record, index) => (index === 0 ? { ...record, value: new Uint8Array(0) } : record));
}

test('Hadoop drops the first raw value of its own RECORD bzip2 file', async () => {
  const layout: Layout = { compression: 'record', codec: 'bzip2' };
  const content = numbered([prose(100), prose(200)]);
  const path = await writeTheirs(hadoop(), content, layout);
  expectRecords((await hadoop().read({ path, mode: 'raw' })).records, asReadRaw(layout, content.records));
});

const writable = LAYOUTS.filter(({ codec }) => codec !== 'lzo');

test('these tests cover every codec', () => {
  expect(Object.keys(codecs).sort()).toEqual([...HADOOP_CODECS].sort());
});

describe.each(writable)('Hadoop reads our $compression $codec', (layout) => {
  describe.each(BACKENDS)('from the %s back end', (backend) => {
    test.each(CASES)('%s', async (_, make, settings) => {
      const content = make(layout);
      const path = await writeOurs(content, { ...layout, ...settings, backend } as LayoutOptions);
      for (const mode of ['typed', 'raw'] as const) {
        const { header, records } = await hadoop().read({ path, mode });
        expect(header.compression).toBe(layout.compression);
        expect(header.codecClass).toBe(layout.codec ? codecs[layout.codec].className : null);
        expectRecords(records, mode === 'raw' ? asReadRaw(layout, content.records) : content.records, mode);
      }
    });
  });
});

describe.each(LAYOUTS)("we read Hadoop's $compression $codec", (layout) => {
  test.each(CASES)('%s', async (_, make, settings) => {
    const content = make(layout);
    const path = await writeTheirs(hadoop(), content, { ...layout, ...settings });
    for (const backend of BACKENDS) expectRecords(await readOurs(path, { backend }), content.records, backend);
  });
});
