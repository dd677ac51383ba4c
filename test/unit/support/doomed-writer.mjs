// Writes an ordinary file and a live one until it is killed, and prints the count after each flush.
import { writeSync } from 'node:fs';
import { IntWritable, SequenceFileWriter, Text } from 'hadoop-seqfile';

const [folder, compression] = process.argv.slice(2);
const options = { key: IntWritable, value: Text, compression, blockSize: 4000 };
const add = (writer, key) => writer.append(key, `row ${key} `.repeat(20));
const live = await SequenceFileWriter.create(`${folder}/live`, { ...options, live: true });
await Promise.all([
  (async () => {
    for (let key = 0; ; ) {
      await add(live, key++);
      if (key % 50 > 0) continue;
      await live.flush();
      writeSync(1, `${key}\n`);
    }
  })(),
  (async () => {
    for (let file = 0; ; file++) {
      const writer = await SequenceFileWriter.create(`${folder}/ordinary-${file}`, options);
      for (let key = 0; key < 100; key++) {
        await add(writer, key);
        if (key % 25 === 0) await new Promise(setImmediate);
      }
      await writer.close();
    }
  })(),
]);
