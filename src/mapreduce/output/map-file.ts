import { choiceOption } from '../../errors.js';
import { BloomFilter, type BloomOptions } from '../../files/map-file/bloom.js';
import { checkMapFileOptions, type MapFileLayoutOptions, MapFileWriter } from '../../files/map-file/writer.js';
import { COMPRESSIONS } from '../../format/header.js';
import type { Configuration } from '../configuration.js';
import type { RecordTypes } from '../job.js';
import { FILE_OUTPUT } from '../property-names.js';
import type { OutputFormat } from './format.js';
import { declaredTypes, type NoTypes, outputCodec } from './settings.js';

/** Options of `mapFileOutput`. Hadoop's properties override them. */
export interface MapFileOutputOptions extends MapFileLayoutOptions, BloomOptions {
  /** Makes each part a BloomMapFile. */
  bloom?: boolean;
}

/** Hadoop's MapFileOutputFormat: each part is a MapFile, so a task must emit its keys in order. */
export function mapFileOutput(options?: MapFileOutputOptions & NoTypes): OutputFormat<undefined>;
export function mapFileOutput<T extends RecordTypes>(
  options: T & MapFileOutputOptions,
): OutputFormat<Pick<T, 'key' | 'value'>>;
export function mapFileOutput(own: MapFileOutputOptions & Partial<RecordTypes> = {}): OutputFormat {
  const optionsFor = ({ key, value }: RecordTypes, config: Configuration) => ({
    ...own,
    ...compressionOf(own, config),
    blockSize: config.getNumber('io.seqfile.compress.blocksize') ?? own.blockSize,
    indexInterval: config.getNumber('io.map.index.interval') ?? own.indexInterval,
    key,
    value,
  });
  const filterFor = (config: Configuration) =>
    own.bloom
      ? BloomFilter.create({
          bloomSize: config.getNumber('io.mapfile.bloom.size') ?? own.bloomSize,
          bloomErrorRate: config.getNumber('io.mapfile.bloom.error.rate') ?? own.bloomErrorRate,
        })
      : undefined;
  return {
    types: declaredTypes(own),
    async check(types, config) {
      await checkMapFileOptions({ ...own, key: types.key, value: types.value });
      await checkMapFileOptions(optionsFor(types, config));
      filterFor(config);
    },
    async open({ name, types, config, create }) {
      const destination = { create: (file: string) => create(`${name}/${file}`) };
      const writer = await MapFileWriter.start(destination, optionsFor(types, config), filterFor(config));
      return {
        write: (records) => writer.appendPairs(records),
        close: () => writer.close(),
        abort: (reason) => writer.abort(reason),
      };
    },
  };
}

function compressionOf(own: MapFileOutputOptions, config: Configuration): MapFileLayoutOptions {
  const layout = own.compression ?? (own.codec ? 'block' : 'none');
  const chosen = outputCodec(config, layout === 'none' ? {} : { codec: own.codec ?? 'zlib', level: own.level });
  const property = `${FILE_OUTPUT}.compress.type`;
  const asked = config.get(property)?.trim().toLowerCase() ?? (layout === 'none' ? 'record' : layout);
  const compression = chosen.codec ? choiceOption(property, asked, COMPRESSIONS) : 'none';
  return compression === 'none' ? { compression, codec: undefined, level: undefined } : { compression, ...chosen };
}
