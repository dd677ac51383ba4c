import { join } from 'node:path';
import {
  type AnyWritable,
  generateRecords,
  IntWritable,
  parseType,
  SequenceFileWriter,
  sortFiles,
} from 'hadoop-seqfile';
import { expect, test } from 'vitest';
import { tempDir } from '../support/temp.js';
import { useHadoop } from './support/suite.js';

const hadoop = useHadoop();

test.each(['text', 'long', 'vint', 'double', 'bytes', 'md5'])(
  "Hadoop reads a sorted file, in its own comparator's order: %s",
  async (name) => {
    const key: AnyWritable = parseType(name);
    const [input, path] = ['in', 'sorted'].map((file) => join(tempDir(), file));
    const writer = await SequenceFileWriter.create(input, { key, value: IntWritable, codec: 'snappy' });
    let index = 0;
    for (const record of generateRecords({ key, value: IntWritable, records: 150, seed: 5 })) {
      for (const _copy of [1, 2]) await writer.append(record.key, index++);
    }
    await writer.close();
    await sortFiles([input], path, { bufferSize: 4000 });

    const { records } = await hadoop().read({ path });
    const { order } = await hadoop().describe({
      className: key.className,
      values: records.map((record) => record.key),
    });
    const indexes = records.map(({ value }) => Buffer.from(value).readInt32BE());
    expect(new Set(indexes).size).toBe(300);
    expect(indexes.slice(1).map((later, i) => order?.[i][i + 1] || Math.sign(indexes[i] - later))).toEqual(
      Array(299).fill(-1),
    );
  },
);
