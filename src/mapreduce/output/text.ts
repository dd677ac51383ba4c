import { ByteReader } from '../../bytes/byte-reader.js';
import { ByteWriter } from '../../bytes/byte-writer.js';
import type { Column } from '../../bytes/column.js';
import type { CodecName } from '../../codecs/builtin.js';
import { streamCompressor } from '../../codecs/node/streams.js';
import { checkLevel } from '../../files/writer-options.js';
import { NullWritable } from '../../writables/simple.js';
import { type SerializedOperations, serializedOperations } from '../../writables/writable.js';
import type { Configuration } from '../configuration.js';
import type { RecordTypes } from '../job.js';
import type { OutputFormat } from './format.js';
import { declaredTypes, type NoTypes, outputCodec } from './settings.js';

/** Options of `textOutput`. Hadoop's properties override them. */
export interface TextOutputOptions {
  /** Between a key and its value. Default TAB. */
  separator?: string;
  /** Compresses each part, and adds the codec's suffix to its name. */
  codec?: CodecName;
  level?: number;
}

/** Hadoop's TextOutputFormat: a line a record, without a NullWritable side. Without types, it writes the `shuffle` ones. */
export function textOutput(options?: TextOutputOptions & NoTypes): OutputFormat<undefined>;
export function textOutput<T extends RecordTypes>(
  options: T & TextOutputOptions,
): OutputFormat<Pick<T, 'key' | 'value'>>;
export function textOutput(own: TextOutputOptions & Partial<RecordTypes> = {}): OutputFormat {
  const prepare = async (types: RecordTypes, config: Configuration) => {
    const { codec, level } = outputCodec(config, own);
    const separator = config.get('mapreduce.output.textoutputformat.separator') ?? own.separator ?? '\t';
    return {
      printer: new PairPrinter(types, separator),
      compressor: codec && (await streamCompressor(codec, checkLevel(codec, level))),
      suffix: codec?.extension ?? '',
    };
  };
  return {
    kind: 'text',
    types: declaredTypes(own),
    check: async (types, config) => void (await prepare(types, config)),
    async open({ name, types, config, create }) {
      const { printer, compressor, suffix } = await prepare(types, config);
      const sink = await create(name + suffix);
      const send = async (bytes: Uint8Array | undefined) => {
        if (bytes?.length) await sink.write(bytes);
      };
      // The failure that led here is the one to report.
      const abort = (reason: unknown) =>
        Promise.resolve()
          .then(() => sink.abort(reason))
          .catch(() => {});
      return {
        async write(records) {
          const lines = printer.print(records);
          await send(compressor ? await compressor.write(lines) : sink.borrows ? lines : lines.slice());
        },
        async close() {
          try {
            await send(await compressor?.end());
            await sink.commit();
          } catch (error) {
            await abort(error);
            throw error;
          }
        },
        abort,
      };
    },
  };
}

class PairPrinter {
  private readonly output = new ByteWriter();
  private readonly separator = new ByteWriter();
  private readonly printKey: SerializedOperations['printText'] | undefined;
  private readonly printValue: SerializedOperations['printText'] | undefined;

  constructor({ key, value }: RecordTypes, separator: string) {
    [this.printKey, this.printValue] = [key, value].map((type) =>
      type.className === NullWritable.className ? undefined : serializedOperations(type).printText,
    );
    if (this.printKey && this.printValue) this.separator.writeUtf8(separator);
  }

  /** The result is valid until the next call. */
  print({ bytes, bounds }: Column): Uint8Array {
    const { output, separator, printKey, printValue } = this;
    const input = new ByteReader(bytes);
    output.length = 0;
    if (!printKey && !printValue) return output.written();
    for (let i = 0; i < bounds.length; i += 4) {
      if (printKey) {
        input.position = bounds[i];
        input.end = bounds[i + 1];
        printKey(input, output);
      }
      if (printValue) {
        output.copy(separator, 0, separator.length);
        input.position = bounds[i + 2];
        input.end = bounds[i + 3];
        printValue(input, output);
      }
      output.put(0x0a);
    }
    return output.written();
  }
}
