import { type CodecName, resolveCodec } from '../../codecs/builtin.js';
import type { Codec } from '../../codecs/codec.js';
import { checkWritable } from '../../writables/writable.js';
import type { Configuration } from '../configuration.js';
import type { RecordTypes } from '../job.js';
import { FILE_OUTPUT } from '../property-names.js';

/** For the overload of a format that takes its types from the job. */
export interface NoTypes {
  key?: undefined;
  value?: undefined;
}

/** The types among a format's options. One without the other is refused. */
export function declaredTypes({ key, value }: Partial<RecordTypes>): RecordTypes | undefined {
  if (key === undefined && value === undefined) return undefined;
  const types = { key, value } as RecordTypes;
  return { key: checkWritable('key', types.key), value: checkWritable('value', types.value) };
}

/** The codec to write with, if any: a format's own, overridden by Hadoop's properties. */
export function outputCodec(
  config: Configuration,
  own: { codec?: CodecName | Codec; level?: number },
): { codec?: Codec; level?: number } {
  const ownCodec = own.codec === undefined ? undefined : resolveCodec(own.codec);
  if (!(config.getBoolean(`${FILE_OUTPUT}.compress`) ?? ownCodec)) return {};
  const name = config.get(`${FILE_OUTPUT}.compress.codec`)?.trim();
  const codec =
    name === undefined || name === ownCodec?.className ? (ownCodec ?? resolveCodec('zlib')) : resolveCodec(name);
  // One codec's level means nothing to another.
  return { codec, level: codec === ownCodec ? own.level : undefined };
}
