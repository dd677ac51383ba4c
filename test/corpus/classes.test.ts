import { SequenceFileReader } from 'hadoop-seqfile';
import { describe, expect, test } from 'vitest';
import { digestRecords } from '../hadoop/support/records.js';
import { collect } from '../unit/support/files.js';
import { printed, reimport } from '../unit/support/reimport.js';
import { corpus, expecting } from './entries.js';

const base64 = (text: string, encoding: BufferEncoding = 'utf8') => Buffer.from(text, encoding).toString('base64');
const including = (...items: object[]) => expect.arrayContaining(items.map((item) => expect.objectContaining(item)));
const header = (name: string, value: string) => including({ name, values: [value] });
const BIGTABLE = 'GoogleCloudPlatform+cloud-bigtable-client';

// The first records of each file, as read by hand from their bytes.
const FIRST_RECORDS: Record<string, object[]> = {
  'apache+mahout/labelIndex.drm': [
    { key: '/Cat1/', value: { name: null, size: 4, indices: null, values: [0, 0, 0, 0] } },
    { key: '/Cat2/', value: { values: [1, 0, 0, 0] } },
  ],
  'faustineinsun+MahoutHadoopUseCase/itemIDIndex-part-r-00000': [
    { key: 1, value: 1 },
    { key: 2, value: 2 },
  ],
  'apache+nutch/dedup-crawldb/data': [
    {
      key: 'http://en.wikipedia.org/wiki/URL_redirection',
      value: {
        status: 'db_redir_perm',
        fetchTime: 0x16561e8fcdb,
        fetchInterval: 604_800,
        modifiedTime: 0x1653ddc78db,
        metadata: including(
          {
            key: '_pst_',
            value: { code: 12, lastModified: 0, args: ['https://en.wikipedia.org/wiki/URL_redirection'] },
          },
          { key: '_rs_', value: 36 },
        ),
      },
    },
  ],
  'apache+nutch/v3/crawl_parse': [
    { value: { status: 'signature', score: 1, signature: base64('ea621ae73f477eea2218d1c1908bf6fe', 'hex') } },
    { value: { status: 'linked', fetchTime: 0x10dc75d8fd3, fetchInterval: 30 * 86_400, metadata: null } },
  ],
  'apache+nutch/parse_data/data': [
    {
      value: {
        status: { majorCode: 1, minorCode: 0, args: null },
        title: 'Apache Nutch™ -',
        outlinks: including({ toUrl: 'http://nutch.apache.org/downloads.html', anchor: 'Downloads' }),
        parseMeta: header('OriginalCharEncoding', 'utf-8'),
      },
    },
  ],
  'apache+nutch/v3/parse_data/data': [
    {
      value: {
        title: 'Welcome! - The Apache Software Foundation',
        outlinks: including({ toUrl: 'http://projects.apache.org/', anchor: 'Apache Projects' }),
        contentMeta: header('Content-Length', '13871'),
      },
    },
  ],
  'maeisabelle+mlccrawler/content/data': [
    {
      value: {
        url: 'http://en.wikipedia.org/wiki/',
        content: '',
        contentType: 'text/html',
        metadata: header('Age', '362'),
      },
    },
  ],
  'maeisabelle+mlccrawler/linkdb/data': [],
  [`${BIGTABLE}/hashes/data`]: [{ key: base64('1'), value: base64('89f1afb9350445279bee733c46cbd446', 'hex') }],
  [`${BIGTABLE}/hashes/index`]: [{ key: base64('1'), value: 126 }],
  [`${BIGTABLE}/partitions`]: [{ key: base64('1'), value: null }],
  'wangbin83-gmail-com+hbase-0.98.6-cdh5.3.1-rong/exportedTableIn94Format': [
    {
      key: base64('r1'),
      value: {
        layout: 'writable',
        cells: [
          {
            row: base64('r1'),
            family: base64('f1'),
            qualifier: base64('c1'),
            timestamp: 0x1422eed1ed3,
            type: 'Put',
            value: base64('val1'),
          },
        ],
      },
    },
  ],
};

// These are written in today's layout, so their bytes change.
const OLD_LAYOUTS = ['apache+nutch/v3/crawl_parse', 'apache+nutch/v3/parse_data/data'];

const ofProjects = expecting('ok').filter((entry) =>
  /\.(mahout|nutch|hbase|elephantbird)\.|java\.lang\./.test(`${entry['key class']} ${entry['value class']}`),
);

test.each(ofProjects)('$file prints as structured JSON', async ({ file, records }) => {
  const lines = String(await printed(corpus + file, 'jsonl'))
    .split('\n')
    .slice(0, -1);
  const expected = FIRST_RECORDS[file];
  expect(lines.length).toBe(Number(records));
  expect(lines.slice(0, expected.length).map((line) => JSON.parse(line))).toMatchObject(expected);
});

describe.each(['jsonl', 'raw'] as const)('through %s and back', (format) => {
  test.each(expecting('ok'))('$file is unchanged', async ({ file, sha256 }) => {
    const copy = await reimport(corpus + file, format);
    if (format === 'jsonl' && OLD_LAYOUTS.includes(file)) {
      expect(String(await printed(copy, format))).toBe(String(await printed(corpus + file, format)));
    } else {
      expect(digestRecords(await collect((await SequenceFileReader.open(copy)).rawRecords()))).toBe(sha256);
    }
  });
});
