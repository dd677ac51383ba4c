// Runs inside a Streaming task. Data goes out on descriptor 3; the launch script has sent standard output to the log.

import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { NO_BYTES } from '../../bytes/arrays.js';
import { FileStore } from '../../sort/node/file-store.js';
import type { Extent } from '../../sort/store.js';
import { StreamInput } from '../../storage/input.js';
import { locatePath } from '../../storage/locate.js';
import { Text } from '../../writables/text.js';
import { deserialize } from '../../writables/writable.js';
import { exportedJobs } from '../check-job.js';
import { CounterSet } from '../counters.js';
import { packError } from '../tasks/failure.js';
import { fileEnvironment, runTask } from '../tasks/run-task.js';
import type { MapTask, Task } from '../tasks/task.js';
import {
  CHUNK_BYTES,
  CONTROL,
  chunkKey,
  counterReport,
  EXIT,
  encodePair,
  readPairs,
  SHIPPED,
  type ShippedSettings,
  segmentOf,
} from './protocol.js';

const DATA = 3;
const HEARTBEAT_MS = 15_000;

/** The entry of the bundle that is shipped. It loads the job's module itself, so that it can report a failure there. */
export async function main(loadModule: () => Promise<unknown>): Promise<void> {
  const settings: ShippedSettings = JSON.parse(readFileSync(join(SHIPPED, 'settings.json'), 'utf8'));
  const { env } = process;
  env.HADOOP_CONF_DIR = resolve(SHIPPED);
  env.HADOOP_USER_NAME ??= env.mapreduce_job_user_name;
  Error.stackTraceLimit = 30;
  const fail = (error: unknown) => reportFailure(error, settings);
  process.on('uncaughtException', fail);
  // The event loop has run dry although the task has not ended.
  process.once('beforeExit', () => fail(new Error('a promise of the job never settled')));
  let finished = false;
  process.on('exit', (status) => {
    // Hadoop would take an early process.exit(0) for success, and commit half a task.
    if (!finished && status === 0) process.exitCode = EXIT.failed;
  });
  try {
    await work(await loadModule(), settings);
    finished = true;
    exit(0);
  } catch (error) {
    await fail(error);
  }
}

async function work(module: unknown, settings: ShippedSettings): Promise<void> {
  const report = (line: string) => process.stderr.write(`\n${settings.reporter}${line}\n`);
  const job = exportedJobs(module)[settings.step];
  const store = new FileStore(resolve('seqfile-spill'));
  let lastReport = performance.now();
  const onProgress = (bytes: number) => {
    if (performance.now() - lastReport < HEARTBEAT_MS) return;
    lastReport = performance.now();
    report(`status:${bytes} bytes done`);
  };
  // Hadoop moves the files of one successful attempt from here into the output.
  const attempt = process.env.mapreduce_task_output_dir ?? '';
  const output = `${settings.output}${attempt.slice(attempt.lastIndexOf('/_temporary/', attempt.lastIndexOf('/_temporary/') - 1))}`;
  const sideFiles = settings.sideFiles.map((name) => resolve(SHIPPED, 'files', name));
  const environment = fileEnvironment(job, { ...settings, output, sideFiles }, store, onProgress);
  const counters = new CounterSet();
  const run = async (task: Task) => {
    const result = await runTask(environment, task);
    counters.add(result.counters);
    return result.segments;
  };

  const pairs = readPairs(new StreamInput(process.stdin, "Hadoop's stream"));
  const index = Number(process.env.mapreduce_task_partition);
  if (process.env.mapreduce_task_ismap === 'true') {
    for await (const [, line] of pairs) {
      for (const task of JSON.parse(deserialize(Text, line)) as MapTask[])
        sendSegments(task.index, await run(task), store);
    }
    // Streaming drops the counters of a reducer that gets no record.
    for (let reducer = 0; index === 0 && reducer < settings.reducers; reducer++)
      send(chunkKey(reducer, -1, 0, 0), NO_BYTES);
  } else {
    await run({ phase: 'reduce', index, segments: await receiveSegments(pairs, store) });
  }
  for (const [group, counts] of Object.entries(counters.toRecord())) {
    for (const [name, amount] of Object.entries(counts)) report(counterReport(group, name, amount));
  }
}

function send(key: Uint8Array, value: Uint8Array): void {
  writeFileSync(DATA, encodePair(key, value));
}

function sendSegments(map: number, byReducer: readonly Extent[][], store: FileStore): void {
  for (const [reducer, segments] of byReducer.entries()) {
    for (const [segment, { file, offset, length }] of segments.entries()) {
      for (let at = 0; at < length; at += CHUNK_BYTES) {
        const chunk = store.read({ file, offset: offset + at, length: Math.min(CHUNK_BYTES, length - at) });
        send(chunkKey(reducer, map, segment, at / CHUNK_BYTES), chunk);
      }
    }
  }
}

async function receiveSegments(pairs: ReturnType<typeof readPairs>, store: FileStore): Promise<Extent[]> {
  const segments = new Map<string, Extent>();
  for await (const [key, chunk] of pairs) {
    if (chunk.length === 0) continue;
    const written = store.write(chunk);
    const earlier = segments.get(segmentOf(key));
    segments.set(segmentOf(key), earlier ? { ...earlier, length: earlier.length + written.length } : written);
  }
  return [...segments.values()];
}

/** Hadoop passes on only an exit status, so the error goes to the submitter in a file. */
async function reportFailure(error: unknown, { output }: ShippedSettings): Promise<void> {
  console.error(error);
  try {
    const { fileSystem, path } = await locatePath(output);
    const file = fileSystem.join(fileSystem.join(path, CONTROL), `${process.env.mapreduce_task_attempt_id}.json`);
    const sink = await fileSystem.create(file, { overwrite: true });
    await sink.write(Buffer.from(JSON.stringify(packError(error))));
    await sink.commit();
    exit(EXIT.failed);
  } catch (unreported) {
    console.error(unreported);
    exit(EXIT.unreported);
  }
}

/** Waits for the log, which carries the counters. */
function exit(status: number): void {
  process.stdout.write('', () => process.stderr.write('', () => process.exit(status)));
}
