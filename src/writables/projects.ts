import { ProtobufWritable, ThriftWritable } from './elephant-bird/index.js';
import { HBaseResult, ImmutableBytesWritable } from './hbase/index.js';
import * as java from './java/index.js';
import { VarIntWritable, VarLongWritable, VectorWritable } from './mahout/index.js';
import { NutchCrawlDatum } from './nutch/crawl-datum.js';
import * as pages from './nutch/pages.js';
import { NutchParseStatus, NutchProtocolStatus } from './nutch/statuses.js';
import type { AnyWritable } from './writable.js';

/** The classes of Mahout, Nutch, HBase, elephant-bird and Java that the default registry holds. */
export const projectWritables: readonly AnyWritable[] = [
  VectorWritable,
  VarIntWritable,
  VarLongWritable,
  NutchCrawlDatum,
  NutchParseStatus,
  NutchProtocolStatus,
  ...Object.values(pages),
  ImmutableBytesWritable,
  HBaseResult,
  ProtobufWritable,
  ThriftWritable,
  ...Object.values(java),
];
