// Our side of the lookup benchmark, with the command line and the report of java/LookupPeer.java.

import { readFileSync } from 'node:fs';
import { MapFileReader, Text } from 'hadoop-seqfile';

const [path, keyFile, rounds, cacheBytes] = process.argv.slice(2);
const keys = readFileSync(keyFile, 'utf8').split('\n');
const perRound = keys.length / Number(rounds);
const options = { key: Text, value: Text, cacheBytes: cacheBytes === undefined ? undefined : Number(cacheBytes) };
const reader = await MapFileReader.open(path, options);

async function lookUp(from: number): Promise<number> {
  let sum = 0;
  for (let i = from; i < from + perRound; i++) {
    const value = await reader.get(keys[i]);
    sum += value === undefined ? -1 : value.length * value.charCodeAt(i % value.length);
  }
  return sum;
}

const seconds: number[] = [];
let checksum = 0;
for (let from = 0; from < keys.length; from += perRound) {
  const start = performance.now();
  checksum += await lookUp(from);
  seconds.push((performance.now() - start) / 1000);
}
await reader.close();
console.log(JSON.stringify({ seconds, checksum }));
