import { NO_BYTES } from '../../bytes/arrays.js';
import { type Merger, merge } from '../../sort/merge.js';
import type { SegmentReader } from '../../sort/segment.js';
import { describeKey } from '../../writables/writable.js';
import { TASK_COUNTERS } from '../counters.js';
import type { Job, RecordTypes } from '../job.js';
import { taskFailure } from './failure.js';
import { mappedTypes, shuffleOrder } from './map-task.js';
import { Outbox } from './outbox.js';
import { Context, isPromise, type ReduceTask, type TaskEnvironment, type TaskResult, taskBytes } from './task.js';
import { OnceOnlyValues } from './values.js';

const KEYS_BETWEEN_REPORTS = 4096;

export function reducedTypes(job: Job): RecordTypes {
  return job.output.types ?? mappedTypes(job);
}

export async function runReduceTask(environment: TaskEnvironment, task: ReduceTask): Promise<TaskResult> {
  const { job, store, sortBytes } = environment;
  const context = new Context(environment, task);
  await context.within(async () => {
    const merger = await context.call('sort', () => merge(task.segments, shuffleOrder(job), store, sortBytes));
    const groups = new Groups(merger, mappedTypes(job), job.group);
    const records = await Outbox.write(environment, context, reducedTypes(job), async (outbox) => {
      while (!groups.ended) {
        try {
          const waiting = reduceReady(job.reduce ?? passThrough, groups, outbox, context);
          if (waiting) await waiting;
        } catch (error) {
          throw taskFailure(error, `reduce failed on ${groups.describeKey()}`);
        }
        if (outbox.isFull) await outbox.drain();
        if (groups.keys % KEYS_BETWEEN_REPORTS === 0) environment.onProgress(merger.bytesRead);
      }
      await context.call('afterReduce', () => job.afterReduce?.(outbox.emit, context));
    });
    context.counters.add({
      [TASK_COUNTERS]: {
        'Reduce shuffle bytes': taskBytes(task),
        'Reduce input groups': groups.keys,
        'Reduce input records': groups.records,
        'Reduce output records': records,
      },
    });
  });
  return { counters: context.counters.toRecord(), segments: [] };
}

const passThrough: NonNullable<Job['reduce']> = (_key, values, emit) => {
  for (const value of values) emit(values.key, value);
};

/** Reduces until there is something to wait for or to report. */
function reduceReady(
  reduce: typeof passThrough,
  groups: Groups,
  outbox: Outbox,
  context: Context,
): PromiseLike<unknown> | undefined {
  while (groups.nextKey()) {
    const result = reduce(groups.key, groups, outbox.emit, context);
    if (isPromise(result)) return result;
    if (outbox.isFull || groups.keys % KEYS_BETWEEN_REPORTS === 0) break;
  }
  return undefined;
}

/** Steps through the merged keys, and is the values of the current one. */
class Groups extends OnceOnlyValues {
  keys = 0;
  records = 0;
  ended = false;
  /** Where the current key's values come from, until they are all read. */
  private reader: SegmentReader | undefined;
  private keyBytes = NO_BYTES;
  private keyStart = 0;
  private keyEnd = 0;

  constructor(
    private readonly merger: Merger,
    private readonly types: RecordTypes,
    private readonly group: Job['group'],
  ) {
    super();
  }

  nextKey(): boolean {
    while (this.reader) this.advance();
    const reader = this.merger.current;
    this.ended = !reader;
    if (!reader) return false;
    this.reader = reader;
    this.keyBytes = reader.input.bytes;
    this.keyStart = reader.keyStart;
    this.keyEnd = reader.keyEnd;
    this.key = this.types.key.read(reader.key());
    this.exhausted = false;
    this.keys++;
    this.records += reader.valuesLeft;
    return true;
  }

  next(): IteratorResult<unknown> {
    if (this.reader?.valuesLeft === 0) this.advance();
    const { reader } = this;
    this.exhausted = !reader;
    return { done: !reader, value: reader && this.types.value.read(reader.value()) } as IteratorResult<unknown>;
  }

  describeKey(): string {
    return describeKey(this.types.key, this.keyBytes.subarray(this.keyStart, this.keyEnd));
  }

  /** Moves to the merger's next group, and keeps reading if that belongs to the same call. */
  private advance(): void {
    const { merger, group } = this;
    let same = merger.advance();
    const reader = merger.current;
    if (reader && (same || group)) {
      const key = this.types.key.read(reader.key());
      if (group) same = !group(this.key, key);
      if (same) this.key = key;
    }
    this.reader = same ? reader : undefined;
    this.records += this.reader?.valuesLeft ?? 0;
  }
}
