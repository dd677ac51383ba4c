import { type Column, ColumnWriter } from '../../bytes/column.js';
import { closeOrAbort } from '../../files/close-or-abort.js';
import { writeKey, writeValue } from '../../format/encoder.js';
import type { Extent, SpillStore } from '../../sort/store.js';
import { invalidJob } from '../check-job.js';
import type { RecordTypes } from '../job.js';
import type { RecordWriter } from '../output/format.js';
import type { Context, TaskEnvironment } from './task.js';

const CHUNK_BYTES = 256 * 1024;
const CHUNK_ENTRIES = 2 ** 15;
const CHUNKS_IN_MEMORY = 8;

/**
 * Holds what a task emits until its writer can take it. `emit` cannot wait, so a single call that emits a great deal
 * overflows to disk.
 */
export class Outbox {
  records = 0;
  /** Whether the task should await `drain`. */
  isFull = false;
  private readonly entries = new ColumnWriter();
  private readonly waiting: (Column | { bytes: Extent; bounds: Extent })[] = [];
  private closed = false;

  private constructor(
    private readonly writer: RecordWriter,
    private readonly types: RecordTypes,
    private readonly store: SpillStore,
  ) {}

  /** Lets `fill` emit a task's part file, and returns the number of records in it. */
  static async write(
    environment: TaskEnvironment,
    context: Context,
    types: RecordTypes,
    fill: (outbox: Outbox) => Promise<void>,
  ): Promise<number> {
    const base = environment.config.get('mapreduce.output.basename') ?? 'part';
    const name = `${base}-${context.phase[0]}-${String(context.task).padStart(5, '0')}`;
    const writer = await environment.openOutput(name, types, context.counters);
    const outbox = new Outbox(writer, types, environment.store);
    await closeOrAbort(writer, async () => {
      await fill(outbox);
      outbox.closed = true;
      outbox.cut();
      await outbox.drain();
    });
    return outbox.records;
  }

  readonly emit = (key: unknown, value: unknown): void => {
    if (this.closed) throw lateEmit();
    const { entries, types } = this;
    const { output } = entries;
    const start = output.length;
    let keyEnd: number;
    try {
      writeKey(types.key, output, key);
      keyEnd = output.length;
      writeValue(types.value, output, value);
    } catch (error) {
      output.length = start;
      throw error;
    }
    entries.endEntry(keyEnd);
    entries.endEntry();
    this.records++;
    if (output.length >= CHUNK_BYTES || entries.count >= CHUNK_ENTRIES) this.cut();
  };

  async drain(): Promise<void> {
    const { store } = this;
    this.isFull = false;
    for (const { bytes, bounds } of this.waiting.splice(0)) {
      await this.writer.write(
        'file' in bytes
          ? { bytes: store.read(bytes), bounds: new Int32Array(store.read(bounds as Extent).buffer) }
          : { bytes, bounds: bounds as Int32Array },
      );
    }
  }

  private cut(): void {
    const { store, waiting } = this;
    const column = this.entries.take();
    const inMemory = waiting.length < CHUNKS_IN_MEMORY;
    waiting.push(
      inMemory
        ? column
        : { bytes: store.write(column.bytes), bounds: store.write(new Uint8Array(column.bounds.buffer)) },
    );
    this.isFull = true;
  }
}

export function lateEmit(): Error {
  return invalidJob('emit was called after its task had ended; return or await the promise of the work that calls it');
}
