import type { KeyValue } from '../files/reader-options.js';
import type { StorageOptions } from '../storage/types.js';
import type { Read, Written } from '../writables/compose.js';
import type { AnyWritable } from '../writables/writable.js';
import { checkJob } from './check-job.js';
import type { Configuration, Properties } from './configuration.js';
import type { Counter } from './counters.js';
import type { InputFormat } from './input/format.js';
import type { OutputFormat } from './output/format.js';

/** The Writables of a key and its value. */
export type RecordTypes = KeyValue<AnyWritable, AnyWritable>;

type AnyRecord = KeyValue<unknown, unknown>;
type Or<Types, Otherwise> = Types extends RecordTypes ? Types : Otherwise extends RecordTypes ? Otherwise : never;

/** Passes a record on. It is serialized at once, so its objects may be reused. */
export type Emit<Types extends RecordTypes> = (key: Written<Types['key']>, value: Written<Types['value']>) => void;

/** A key's values, in the order of input, offset and emit. They stream from disk, so they can be read only once. */
export interface Values<K, V> extends IterableIterator<V> {
  /** The key of the latest value. It changes within a call only under a `group` comparator. */
  readonly key: K;
}

/** What a task knows. */
export interface TaskContext<State = unknown> {
  readonly config: Configuration;
  /** What `setup` returned for this task. */
  readonly state: State;
  readonly phase: 'map' | 'reduce';
  /** The task's number within its phase, from 0. */
  readonly task: number;
  /** The file that the current record came from. A reducer has none. */
  readonly inputFile: string | undefined;
  /** A counter that is summed over all tasks. */
  counter(group: string, name: string): Counter;
  /** The local path of a side file, by its base name. */
  sideFile(name: string): string;
}

/** Turns one input record into any number of records. */
export type Mapper<In extends AnyRecord, Out extends RecordTypes, State = unknown> = (
  key: In['key'],
  value: In['value'],
  emit: Emit<Out>,
  context: TaskContext<State>,
) => void | Promise<void>;

/** Turns a key and its values into any number of records. */
export type Reducer<In extends RecordTypes, Out extends RecordTypes, State = unknown, Result = void | Promise<void>> = (
  key: Read<In['key']>,
  values: Values<Read<In['key']>, Read<In['value']>>,
  emit: Emit<Out>,
  context: TaskContext<State>,
) => Result;

/** `map` may be left out only where the input's records fit what follows. */
type MapField<In extends AnyRecord, Out extends RecordTypes, State> = {
  map?: Mapper<In, Out, State>;
} & (In extends KeyValue<Written<Out['key']>, Written<Out['value']>> ? unknown : { map: unknown });

/** `reduce` may be left out only where the shuffle's records fit the output. */
type ReduceField<In extends RecordTypes, Out extends RecordTypes> = [Read<In['key']>, Read<In['value']>] extends [
  Written<Out['key']>,
  Written<Out['value']>,
]
  ? unknown
  : { reduce: unknown };

/** What follows the mapper. */
type Later<Shuffle, Out, State> = JobFunctions<Or<Shuffle, Out>, Or<Out, Shuffle>, State> &
  ReduceField<Or<Shuffle, Out>, Or<Out, Shuffle>>;

/** The fields of a job besides its inputs. */
export interface JobFields<Shuffle extends RecordTypes | undefined, Out extends RecordTypes | undefined, State>
  extends StorageOptions {
  name?: string;
  /** What the mapper emits. Without it the job is map-only, and the mapper emits the output's types. */
  shuffle?: Shuffle;
  /** Writes the `shuffle` types, unless it is given others. */
  output: OutputFormat<Out>;
  /** Default 1. With 0 there is no sort, and each mapper writes a part file. */
  reducers?: number;
  /** Defaults for the configuration. */
  config?: Properties;
  /** Side files, which `context.sideFile` finds on every machine. */
  files?: readonly (string | URL)[];
  /** Runs at the start of each task. Its result is `context.state`. */
  setup?: (context: TaskContext<undefined>) => State | Promise<State>;
  /** Runs at the end of each task, also a failed one. */
  cleanup?: (context: TaskContext<NoInfer<State>>) => void | Promise<void>;
}

/** The functions of a job, whose types follow from its other fields. */
export interface JobFunctions<Mapped extends RecordTypes, Out extends RecordTypes, State> {
  /** Shrinks a key's values on the map side, any number of times. It must be synchronous and keep the key. */
  combine?: Reducer<Mapped, Mapped, State, void>;
  /** Without it, every record passes through. */
  reduce?: Reducer<Mapped, Out, State>;
  /** Emits after a map task's last record. */
  afterMap?: (emit: Emit<Mapped>, context: TaskContext<State>) => void | Promise<void>;
  /** Emits after a reduce task's last key. */
  afterReduce?: (emit: Emit<Out>, context: TaskContext<State>) => void | Promise<void>;
  /** The reducer, from 0, of a record as it was emitted. Default: Hadoop's HashPartitioner. */
  partition?: (key: Written<Mapped['key']>, value: Written<Mapped['value']>, reducers: number) => number;
  /** The order of keys. Default: Hadoop's for the key's type. */
  sort?: (a: Read<Mapped['key']>, b: Read<Mapped['key']>) => number;
  /** Neighbouring keys for which this gives 0 share one call of `reduce`. */
  group?: (a: Read<Mapped['key']>, b: Read<Mapped['key']>) => number;
}

/** A checked job. Make it the default export of a module, and `seqfile run` runs it. */
export interface Job
  extends JobFields<RecordTypes | undefined, RecordTypes | undefined, unknown>,
    JobFunctions<RecordTypes, RecordTypes, unknown> {
  readonly inputs: readonly { format: InputFormat; map?: Mapper<AnyRecord, RecordTypes> }[];
}

/** Defines a job with one input format. Its types follow from its Writables, and an unknown field is an error. */
export function defineJob<
  In extends AnyRecord,
  Shuffle extends RecordTypes | undefined = undefined,
  Out extends RecordTypes | undefined = undefined,
  State = undefined,
>(
  job: { input: InputFormat<In> } & JobFields<Shuffle, Out, State> &
    NoInfer<Later<Shuffle, Out, State> & MapField<In, Or<Shuffle, Out>, State>>,
): Job;
/** Defines a job with several inputs, each with its own format and mapper. Its paths go to them in order. */
export function defineJob<
  const Ins extends readonly AnyRecord[],
  Shuffle extends RecordTypes | undefined = undefined,
  Out extends RecordTypes | undefined = undefined,
  State = undefined,
>(
  job: {
    inputs: {
      [I in keyof Ins]: { format: InputFormat<Ins[I]>; map: NoInfer<Mapper<Ins[I], Or<Shuffle, Out>, State>> };
    };
  } & JobFields<Shuffle, Out, State> &
    NoInfer<Later<Shuffle, Out, State>>,
): Job;
export function defineJob(job: unknown): Job {
  return checkJob(job);
}

/** Jobs that run one after another, each reading the output of the one before it. */
export interface Chain {
  readonly jobs: readonly Job[];
}

/** Chains jobs. Only the last one's output is kept. */
export function defineChain(first: Job, ...rest: Job[]): Chain {
  return { jobs: [first, ...rest].map(checkJob) };
}
