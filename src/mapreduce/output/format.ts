import { ByteReader } from '../../bytes/byte-reader.js';
import type { Column } from '../../bytes/column.js';
import type { RecordCopier } from '../../files/writer.js';
import type { Sink, StorageOptions } from '../../storage/types.js';
import type { Configuration } from '../configuration.js';
import type { RecordTypes } from '../job.js';

/** One task's output. */
export interface OutputPart extends StorageOptions {
  /** Such as `part-r-00000`. */
  readonly name: string;
  readonly types: RecordTypes;
  readonly config: Configuration;
  /** Starts a file at a path relative to the job's output, such as `name` with a suffix. */
  create(path: string): Promise<Sink>;
}

/** Writes one part. */
export interface RecordWriter {
  /** Takes serialized records: entry `2 * i` is a key, and the next is its value. */
  write(records: Column): Promise<void>;
  close(): Promise<void>;
  abort(reason: unknown): Promise<void>;
}

/** Turns a task's records into files. */
export interface OutputFormat<Types extends RecordTypes | undefined = RecordTypes | undefined> {
  /** @internal Marks the built-in formats. */
  readonly kind?: 'text' | 'sequence-file';
  /** The types that it writes, if they are not the job's `shuffle` types. */
  readonly types: Types;
  /** Refuses a wrong configuration, before any task starts. */
  check?(types: RecordTypes, config: Configuration): void | Promise<void>;
  open(part: OutputPart): Promise<RecordWriter>;
}

export function recordWriter(writer: RecordCopier): RecordWriter {
  return {
    async write({ bytes, bounds }) {
      const [key, value] = [new ByteReader(bytes), new ByteReader(bytes)];
      for (let i = 0; i < bounds.length; i += 4) {
        writer.copy(key.select(bounds[i], bounds[i + 1]), value.select(bounds[i + 2], bounds[i + 3]));
      }
      await writer.drain();
    },
    close: () => writer.close(),
    abort: (reason) => writer.abort(reason),
  };
}
