// Our side of the struct benchmark, with the command line and the report of java/StructPeer.java.

import { NullWritable, SequenceFileReader } from 'hadoop-seqfile';
import { Row } from '../support/row.js';

async function read(path: string): Promise<number> {
  let sum = 0;
  const reader = await SequenceFileReader.open(path, { key: NullWritable, value: Row });
  await reader.forEach((_key, { id, name, time, score, active }) => {
    sum += id + name.length + (time < 0n ? 1 : 0) + (score < 0.5 ? 2 : 0) + (active ? 4 : 0);
  });
  return sum;
}

const [path, rounds] = process.argv.slice(2);
const seconds: number[] = [];
let checksum = 0;
while (seconds.length < Number(rounds)) {
  const start = performance.now();
  checksum = await read(path);
  seconds.push((performance.now() - start) / 1000);
}
console.log(JSON.stringify({ seconds, checksum }));
