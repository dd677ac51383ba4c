import { readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { checkMapFile, defineWritable, LongWritable, MapFileReader, SequenceFileReader } from 'hadoop-seqfile';
import { expect, test } from 'vitest';
import { collect } from '../unit/support/files.js';
import { corpus } from './entries.js';

const directories = (readdirSync(corpus, { recursive: true }) as string[])
  .filter((path) => basename(path) === 'index')
  .map((path) => dirname(path));
const TileId = defineWritable({ ...LongWritable, className: 'org.mrgeo.core.mapreduce.formats.TileIdWritable' });

test('the corpus has MapFiles', () => expect(directories.length).toBeGreaterThanOrEqual(8));

test.each(directories)('every key of %s is found', async (name) => {
  const path = join(corpus, name);
  const options = name.includes('mrgeo') ? { key: TileId } : {};
  const records = await collect((await SequenceFileReader.open(join(path, 'data'))).rawRecords());
  const keys = await collect((await SequenceFileReader.open(join(path, 'data'), options)).keys());
  await using reader = await MapFileReader.open<unknown>(path, options);
  for (const [i, key] of keys.entries()) {
    const first = records.find((record) => Buffer.compare(record.key, records[i].key) === 0);
    const found = await reader.getRaw(key);
    expect(found && first && Buffer.compare(found.value, first.value), `record ${i}`).toBe(0);
  }
  expect(await checkMapFile(path)).toEqual([]);
});
