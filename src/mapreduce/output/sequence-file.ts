import { choiceOption } from '../../errors.js';
import { SequenceFileWriter } from '../../files/writer.js';
import { type LayoutOptions, prepareEncoder } from '../../files/writer-options.js';
import { COMPRESSIONS } from '../../format/header.js';
import type { Configuration } from '../configuration.js';
import type { RecordTypes } from '../job.js';
import { FILE_OUTPUT } from '../property-names.js';
import { type OutputFormat, recordWriter } from './format.js';
import { declaredTypes, type NoTypes, outputCodec } from './settings.js';

/** Hadoop's SequenceFileOutputFormat. Its properties override the options. Without types, it writes the `shuffle` ones. */
export function sequenceFileOutput(options?: LayoutOptions & NoTypes): OutputFormat<undefined>;
export function sequenceFileOutput<T extends RecordTypes>(
  options: T & LayoutOptions,
): OutputFormat<Pick<T, 'key' | 'value'>>;
export function sequenceFileOutput(own: LayoutOptions & Partial<RecordTypes> = {}): OutputFormat {
  const optionsFor = ({ key, value }: RecordTypes, config: Configuration) => ({ ...layout(own, config), key, value });
  return {
    kind: 'sequence-file',
    types: declaredTypes(own),
    async check(types, config) {
      await prepareEncoder({ ...own, key: types.key, value: types.value });
      await prepareEncoder(optionsFor(types, config));
    },
    async open({ name, types, config, create }) {
      const options = optionsFor(types, config);
      return recordWriter(await SequenceFileWriter.create(await create(name), options));
    },
  };
}

export function layout(own: LayoutOptions, config: Configuration): LayoutOptions {
  const ownCompression = own.compression ?? (own.codec ? 'block' : 'none');
  const isCompressed = ownCompression !== 'none';
  const { codec, level } = outputCodec(config, isCompressed ? { ...own, codec: own.codec ?? 'zlib' } : {});
  const property = `${FILE_OUTPUT}.compress.type`;
  const type = config.get(property)?.trim().toLowerCase() ?? (isCompressed ? ownCompression : 'record');
  const compression = codec ? choiceOption(property, type, COMPRESSIONS) : 'none';
  return {
    ...own,
    compression,
    ...(compression === 'none' ? { codec: undefined, level: undefined } : { codec, level }),
    blockSize: config.getNumber('io.seqfile.compress.blocksize') ?? own.blockSize,
  };
}
