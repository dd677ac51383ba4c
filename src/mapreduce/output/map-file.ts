import { BloomFilter, type BloomOptions } from '../../files/map-file/bloom.js';
import { checkMapFileOptions, type MapFileLayoutOptions, MapFileWriter } from '../../files/map-file/writer.js';
import type { Configuration } from '../configuration.js';
import type { RecordTypes } from '../job.js';
import { type OutputFormat, recordWriter } from './format.js';
import { layout } from './sequence-file.js';
import { declaredTypes, type NoTypes } from './settings.js';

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
    ...layout(own, config),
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
      return recordWriter(await MapFileWriter.start(destination, optionsFor(types, config), filterFor(config)));
    },
  };
}
