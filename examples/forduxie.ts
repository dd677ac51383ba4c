// Writes ten records and reads them back.
// Usage: tsx examples/forduxie.ts [PATH]

import { LongWritable, SequenceFileReader, SequenceFileWriter, Text } from 'hadoop-seqfile';

const types = { key: LongWritable, value: Text };
const [path = 'output/sf1'] = process.argv.slice(2);

// Only the example's own file is ever replaced.
const writer = await SequenceFileWriter.create(path, { ...types, overwrite: path === 'output/sf1' });
for (let i = 0; i < 10; i++) await writer.append(i, `${i}=_=`);
await writer.close();

const reader = await SequenceFileReader.open(path, types);
for await (const { key, value } of reader) console.log(`${key}\t${value}`);
