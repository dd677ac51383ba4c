import { compareBytes } from '../../bytes/arrays.js';
import type { ByteReader } from '../../bytes/byte-reader.js';
import { writeValue } from '../../format/encoder.js';
import type { HeldValues, ValueList } from '../../sort/value-list.js';
import { type AnyWritable, describeKey, serialize } from '../../writables/writable.js';
import { invalidJob } from '../check-job.js';
import type { Job, RecordTypes, TaskContext } from '../job.js';
import { taskFailure } from './failure.js';
import { isPromise } from './task.js';
import { OnceOnlyValues } from './values.js';

class CombinerValues extends OnceOnlyValues {
  constructor(
    key: unknown,
    private readonly type: AnyWritable,
    private readonly held: HeldValues,
  ) {
    super();
    this.key = key;
  }

  next(): IteratorResult<unknown> {
    const done = this.held.left === 0;
    this.exhausted = done;
    const value = done ? undefined : this.type.read(this.held.next());
    // One object for both cases, which the engine then optimizes away.
    return { done, value } as IteratorResult<unknown>;
  }
}

/** Runs a job's `combine` for the sorter. */
export class Combiner {
  inputRecords = 0;
  outputRecords = 0;

  constructor(
    private readonly combine: NonNullable<Job['combine']>,
    private readonly types: RecordTypes,
    private readonly context: TaskContext,
  ) {}

  readonly run = (keyInput: ByteReader, keyId: number, held: HeldValues, into: ValueList): void => {
    const { types } = this;
    const { position, end } = keyInput;
    const keyBytes = () => keyInput.bytes.subarray(position, end);
    this.inputRecords += held.left;
    try {
      const key = types.key.read(keyInput);
      const emit = (emittedKey: unknown, value: unknown) => {
        if (emittedKey !== key && compareBytes(serialize(types.key, emittedKey), keyBytes()) !== 0) {
          throw invalidJob('a combiner must emit the key that it was given');
        }
        into.rewind();
        writeValue(types.value, into.output, value);
        into.add(keyId);
        this.outputRecords++;
      };
      const result: unknown = this.combine(key, new CombinerValues(key, types.value, held), emit, this.context);
      into.rewind();
      if (!isPromise(result)) return;
      result.then(undefined, () => {});
      throw invalidJob('a combiner must be synchronous');
    } catch (error) {
      throw taskFailure(error, `combine failed on ${describeKey(types.key, keyBytes())}`);
    }
  };
}
