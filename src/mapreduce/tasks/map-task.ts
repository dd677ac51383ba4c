import type { KeyValue } from '../../files/reader-options.js';
import { redact } from '../../redact.js';
import { type KeyOrder, keyOrder } from '../../sort/order.js';
import { Sorter } from '../../sort/sorter.js';
import { serializedOperations } from '../../writables/writable.js';
import { invalidJob } from '../check-job.js';
import { INPUT_COUNTERS, TASK_COUNTERS } from '../counters.js';
import type { InputBatch } from '../input/format.js';
import type { Emit, Job, RecordTypes } from '../job.js';
import { Combiner } from './combiner.js';
import { taskFailure } from './failure.js';
import { lateEmit, Outbox } from './outbox.js';
import { Context, isPromise, type MapTask, type TaskEnvironment, type TaskResult, taskBytes } from './task.js';

/** Where a mapper's records go. */
type Collector = Pick<Outbox, 'emit' | 'isFull' | 'drain'>;

export function mappedTypes(job: Job): RecordTypes {
  return job.shuffle ?? (job.output.types as RecordTypes);
}

export function shuffleOrder(job: Job): KeyOrder {
  return keyOrder(mappedTypes(job).key, job.sort, job.combine !== undefined);
}

export async function runMapTask(environment: TaskEnvironment, task: MapTask): Promise<TaskResult> {
  const context = new Context(environment, task);
  const mapInto = (collector: Collector) => new Mapping(environment, task, context, collector).run();
  let segments: TaskResult['segments'] = [];
  await context.within(async () => {
    if (environment.reducers > 0) {
      segments = await mapAndSort(environment, context, mapInto);
    } else {
      const records = await Outbox.write(environment, context, mappedTypes(environment.job), mapInto);
      context.counters.add({ [TASK_COUNTERS]: { 'Map output records': records } });
    }
  });
  context.counters.add({ [INPUT_COUNTERS]: { 'Bytes Read': taskBytes(task) } });
  return { counters: context.counters.toRecord(), segments };
}

async function mapAndSort(
  environment: TaskEnvironment,
  context: Context,
  mapInto: (collector: Collector) => Promise<void>,
) {
  const { job, reducers, store, sortBytes } = environment;
  const types = mappedTypes(job);
  const { key: keyType, value: valueType } = types;
  // Like Hadoop, one reducer asks no partitioner.
  const partition = reducers > 1 ? job.partition : undefined;
  const hash = reducers > 1 && !partition ? serializedOperations(keyType).hash : undefined;
  const combiner = job.combine && new Combiner(job.combine, types, context);
  const sorter = new Sorter({
    order: shuffleOrder(job),
    store,
    budget: sortBytes,
    partitions: reducers,
    partitionOf: hash && ((key) => (hash(key) & 0x7fffffff) % reducers),
    combine: combiner?.run,
  });
  let records = 0;
  let ended = false;
  const emit: Emit<RecordTypes> = (key, value) => {
    if (ended) throw lateEmit();
    sorter.add(
      keyType,
      key,
      valueType,
      value,
      partition ? checkPartition(partition(key, value, reducers), reducers) : 0,
    );
    records++;
  };
  await mapInto({ emit, isFull: false, drain: async () => {} });
  ended = true;
  const segments = await context.call('sort', () => sorter.finish());
  context.counters.add({
    [TASK_COUNTERS]: {
      'Map output records': records,
      'Map output bytes': sorter.addedBytes,
      'Combine input records': combiner?.inputRecords ?? 0,
      'Combine output records': combiner?.outputRecords ?? 0,
      'Spilled Records': sorter.spilledRecords,
    },
  });
  return segments;
}

function checkPartition(partition: number, reducers: number): number {
  if (Number.isInteger(partition) && partition >= 0 && partition < reducers) return partition;
  throw invalidJob(`partition must give an integer from 0 to ${reducers - 1}, and gave ${partition}`);
}

/** Feeds a task's splits to its mapper. */
class Mapping {
  /** The next record of the current batch. */
  private index = 0;

  constructor(
    private readonly environment: TaskEnvironment,
    private readonly task: MapTask,
    private readonly context: Context,
    private readonly collector: Collector,
  ) {}

  async run(): Promise<void> {
    const { environment, task, context, collector } = this;
    const { job, config } = environment;
    const inputRecords = context.counter(TASK_COUNTERS, 'Map input records');
    let finished = 0;
    for (const split of task.splits) {
      context.inputFile = redact(split.path);
      for await (const batch of job.inputs[task.input].format.batches(split, {
        config,
        fileSystems: job.fileSystems,
        counter: (group, name) => context.counter(group, name),
      })) {
        for (this.index = 0; this.index < batch.count; ) {
          try {
            const waiting = this.mapReady(batch);
            if (waiting) await waiting;
          } catch (error) {
            throw taskFailure(error, 'map failed', { file: split.path, offset: batch.offset(this.index - 1) });
          }
          if (collector.isFull) await collector.drain();
        }
        inputRecords.increment(batch.count);
        environment.onProgress(finished + Math.min(batch.position, split.end) - split.start);
      }
      finished += split.end - split.start;
    }
    await context.call('afterMap', () => job.afterMap?.(collector.emit, context));
  }

  /** Maps until the batch ends or there is something to wait for. */
  private mapReady(batch: InputBatch<KeyValue<unknown, unknown>>): PromiseLike<unknown> | undefined {
    const { context, collector } = this;
    const { emit } = collector;
    const map = this.environment.job.inputs[this.task.input].map ?? emit;
    while (this.index < batch.count && !collector.isFull) {
      const index = this.index++;
      const result = map(batch.key(index), batch.value(index), emit, context);
      if (isPromise(result)) return result;
    }
    return undefined;
  }
}
