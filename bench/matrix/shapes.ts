import {
  type AnyWritable,
  BytesWritable,
  DoubleWritable,
  IntWritable,
  type KeyValue,
  LongWritable,
  MapWritable,
  Text,
} from 'hadoop-seqfile';
import { seeded, sentences } from '../support/data.js';

/** A kind of data. `count` records of it are about equally much work. */
export interface DataShape {
  key: AnyWritable;
  value: AnyWritable;
  count: number;
  records(count: number): KeyValue<unknown, unknown>[];
}

function made(count: number, make: (index: number, random: () => number) => [unknown, unknown]) {
  const random = seeded(8);
  return Array.from({ length: count }, (_, index) => {
    const [key, value] = make(index, random);
    return { key, value };
  });
}

function chinese(random: () => number): string {
  const character = () => (random() < 0.1 ? 0xff0c : 0x4e00 + 7 * Math.floor(2500 ** random()));
  return String.fromCharCode(...Array.from({ length: 10 + Math.floor(40 * random()) }, character));
}

/** Half noise and half a slow signal, so that it compresses somewhat. */
function blob(random: () => number): Uint8Array {
  return new Uint8Array(100_000).map((_, i) => (i & 4096 ? 256 * random() : i >> 5));
}

function nestedMap(index: number, random: () => number) {
  const address = [
    { key: 'city', value: `city-${Math.floor(500 * random())}` },
    { key: 'zip', value: Math.floor(1e5 * random()), valueClass: 'IntWritable' },
  ];
  return [
    { key: 'id', value: BigInt(index) },
    { key: 'name', value: `user-${Math.floor(2 ** 40 * random()).toString(36)}` },
    { key: 'address', value: address, valueClass: 'MapWritable' },
  ];
}

const lines = (count: number) => Array.from(sentences(count, 8), (value, key) => ({ key, value }));

export const SHAPES: Record<string, DataShape> = {
  '12-byte numbers': {
    key: IntWritable,
    value: DoubleWritable,
    count: 1_500_000,
    records: (count) => made(count, (i, random) => [i, Math.round(1e6 * random()) / 100]),
  },
  '100 KB values': {
    key: Text,
    value: BytesWritable,
    count: 800,
    records: (count) => made(count, (i, random) => [`blob-${i}`, blob(random)]),
  },
  'Chinese text': {
    key: LongWritable,
    value: Text,
    count: 400_000,
    records: (count) => made(count, (i, random) => [i, chinese(random)]),
  },
  'nested maps': {
    key: LongWritable,
    value: MapWritable,
    count: 100_000,
    records: (count) => made(count, (i, random) => [i, nestedMap(i, random)]),
  },
  'ten records': { key: LongWritable, value: Text, count: 10, records: lines },
  'English text': { key: LongWritable, value: Text, count: 600_000, records: lines },
};
