// Our side of the file benchmarks, with the command line and the report of java/FilePeer.java.

import { createHash } from 'node:crypto';
import { readFileSync, rmSync } from 'node:fs';
import { type LayoutOptions, LongWritable, SequenceFileReader, SequenceFileWriter, Text } from 'hadoop-seqfile';
import { packRecords } from '../../test/hadoop/support/records.js';

const types = { key: LongWritable, value: Text };

async function time(rounds: number, round: () => Promise<unknown>, before?: () => void): Promise<number[]> {
  const seconds: number[] = [];
  while (seconds.length < rounds) {
    before?.();
    const start = performance.now();
    await round();
    seconds.push((performance.now() - start) / 1000);
  }
  return seconds;
}

async function report(path: string, seconds: number[]): Promise<void> {
  const hash = createHash('sha256');
  let records = 0;
  for await (const batch of (await SequenceFileReader.open(path)).rawBatches()) {
    hash.update(
      packRecords(
        Array.from({ length: batch.count }, (_, i) => ({ key: batch.keyBytes(i), value: batch.valueBytes(i) })),
      ),
    );
    records += batch.count;
  }
  console.log(JSON.stringify({ seconds, records, checksum: hash.digest('hex') }));
}

async function read(path: string): Promise<number> {
  let sum = 0;
  const reader = await SequenceFileReader.open(path, types);
  await reader.forEach((key, value) => {
    sum += value.length + (key < 0n ? 1 : 0);
  });
  return sum;
}

async function write(lines: string, path: string, compression: string, codec: string, rounds: string): Promise<void> {
  const records = readFileSync(lines, 'utf8')
    .split('\n')
    .slice(0, -1)
    .map((value, key) => ({ key, value }));
  const layout = (compression === 'none' ? {} : { compression, codec }) as LayoutOptions;
  const round = async () => {
    const writer = await SequenceFileWriter.create(path, { ...types, ...layout });
    await writer.appendAll(records);
    await writer.close();
  };
  await report(path, await time(Number(rounds), round, () => rmSync(path, { force: true })));
}

const [mode, ...rest] = process.argv.slice(2);
if (mode === 'write') await write(...(rest as Parameters<typeof write>));
else await report(rest[0], await time(Number(rest[1]), () => read(rest[0])));
