import { requireCodec } from '../../codecs/builtin.js';
import { locate } from '../../errors.js';
import { SequenceFileReader } from '../../files/reader.js';
import type { ByteRange, Damage, KeyValue, ReaderOptions } from '../../files/reader-options.js';
import type { RawBatch } from '../../format/batch.js';
import { redact } from '../../redact.js';
import { rawWritable } from '../../writables/binary.js';
import { Text, textIn } from '../../writables/text.js';
import { type AnyWritable, printed, serializedOperations, type Writable } from '../../writables/writable.js';
import { INPUT_COUNTERS } from '../counters.js';
import type { FormatOptions, InputBatch, InputFormat } from './format.js';
import { cutFiles, inputEncoding, inputFormat, listInput } from './splits.js';

/** Options of the formats that read SequenceFiles. */
export type SequenceFileInputOptions = Pick<ReaderOptions, 'registry' | 'codecs' | 'limits'> & {
  /** Skips damage, and reports each range on standard error and in counters. `seqfile.input.recover` overrides it. */
  recover?: boolean;
};

/** Hadoop's SequenceFileInputFormat. Declared types are checked against each file's header. */
export function sequenceFileInput<K = unknown, V = unknown>(
  options: SequenceFileInputOptions & Pick<ReaderOptions<K, V>, 'key' | 'value'> = {},
): InputFormat<KeyValue<K, V>> {
  return formatOf(options, (type) => type);
}

/** Hadoop's SequenceFileAsTextInputFormat: each key and value as its Java `toString` gives it. */
export function sequenceFileAsTextInput(options: SequenceFileInputOptions = {}): InputFormat<KeyValue<string, string>> {
  return formatOf(options, asText);
}

/** Hadoop's SequenceFileAsBinaryInputFormat: each key and value as its serialized bytes, whatever its class. */
export function sequenceFileAsBinaryInput(
  options: SequenceFileInputOptions = {},
): InputFormat<KeyValue<Uint8Array, Uint8Array>> {
  return formatOf(options, ({ className }) => rawWritable(className));
}

/** `view` gives the Writable that reads a file's type as `K` or `V`. */
function formatOf<K, V>(
  own: ReaderOptions & SequenceFileInputOptions,
  view: (type: AnyWritable) => AnyWritable,
): InputFormat<KeyValue<K, V>> {
  const open = (path: string, { fileSystems, config, counter }: FormatOptions, split?: ByteRange) => {
    const report = ({ start, end, error }: Damage) => {
      const line = `skipped ${redact(path)}: bytes ${start} to ${end}: ${error.reason}`;
      process.stderr.write(`seqfile: ${line.replace(/\p{Cc}/gu, '?')}\n`);
      counter?.(INPUT_COUNTERS, 'Damaged ranges skipped').increment();
      counter?.(INPUT_COUNTERS, 'Damaged bytes skipped').increment(end - start);
    };
    const recovers = config?.getBoolean('seqfile.input.recover') ?? own.recover;
    return SequenceFileReader.open(path, { ...own, fileSystems, split, onDamage: recovers ? report : undefined });
  };
  return inputFormat({
    async getSplits(paths, options = {}) {
      inputEncoding(options, undefined);
      const files = await listInput(paths, options);
      // A pipe can be opened only once.
      if (files[0]?.size !== undefined) {
        const reader = await open(files[0].path, options);
        await reader.close();
        try {
          if (reader.header.codecClass !== undefined) requireCodec(reader.header.codecClass, own.codecs);
        } catch (error) {
          throw locate(error, 'UNKNOWN_CODEC', { file: reader.name });
        }
      }
      return cutFiles(files, options);
    },
    async *batches(split, options = {}) {
      const encoding = inputEncoding(options, undefined);
      // The split of a pipe ends at 0.
      const reader = await open(split.path, options, split.end === 0 ? undefined : split);
      try {
        if (split.end === 0 && reader.size !== undefined) return;
        const [keyType, valueType] = [reader.keyType, reader.valueType].map((type) =>
          view(encoding && type === Text ? textIn(encoding) : type),
        );
        for await (const records of reader.rawBatches()) {
          yield new RecordBatch(records, keyType as Writable<K>, valueType as Writable<V>, reader.position);
        }
      } finally {
        await reader.close();
      }
    },
  });
}

function asText(type: AnyWritable): AnyWritable {
  if (type === Text) return type;
  const { printText } = serializedOperations(type);
  return { ...type, read: (input) => printed(printText, input) };
}

class RecordBatch<K, V> implements InputBatch<KeyValue<K, V>> {
  readonly count: number;

  constructor(
    private readonly records: RawBatch,
    private readonly keyType: Writable<K, unknown>,
    private readonly valueType: Writable<V, unknown>,
    readonly position: number,
  ) {
    this.count = records.count;
  }

  key(index: number): K {
    return this.records.readKey(index, this.keyType);
  }

  value(index: number): V {
    return this.records.readValue(index, this.valueType);
  }

  offset(index: number): number {
    return this.records.offsetOf(index);
  }
}
