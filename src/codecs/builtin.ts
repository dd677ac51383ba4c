import { choiceOption, SequenceFileError } from '../errors.js';
import type { Codec } from './codec.js';

const PACKAGE = 'org.apache.hadoop.io.compress';

type Loaders = Pick<Codec, 'loadCompressor' | 'loadDecompressor'>;

function lazily(load: () => Promise<Required<Loaders>>): Loaders {
  return {
    loadDecompressor: async (backend) => (await load()).loadDecompressor(backend),
    loadCompressor: async (backend, level) => (await load()).loadCompressor(backend, level),
  };
}

function zlibFamily(name: string, className: string, extension: string, gzip: boolean): Codec {
  const loaders = lazily(async () => (await import('./zlib.js')).zlibLoaders(gzip));
  return { name, className: `${PACKAGE}.${className}`, extension, levels: [0, 9], ...loaders };
}

const BUILTIN = {
  zlib: zlibFamily('zlib', 'DefaultCodec', '.deflate', false),
  deflate: zlibFamily('deflate', 'DeflateCodec', '.deflate', false),
  gzip: zlibFamily('gzip', 'GzipCodec', '.gz', true),
  snappy: {
    name: 'snappy',
    className: `${PACKAGE}.SnappyCodec`,
    extension: '.snappy',
    ...lazily(() => import('./snappy.js')),
  },
  lz4: { name: 'lz4', className: `${PACKAGE}.Lz4Codec`, extension: '.lz4', ...lazily(() => import('./lz4.js')) },
  zstd: {
    name: 'zstd',
    className: `${PACKAGE}.ZStandardCodec`,
    extension: '.zst',
    levels: [1, 22],
    ...lazily(() => import('./zstd.js')),
  },
  bzip2: {
    name: 'bzip2',
    className: `${PACKAGE}.BZip2Codec`,
    extension: '.bz2',
    levels: [1, 9],
    ...lazily(() => import('./bzip2.js')),
  },
  lzo: {
    name: 'lzo',
    className: 'com.hadoop.compression.lzo.LzoCodec',
    extension: '.lzo_deflate',
    loadDecompressor: async () => (await import('./lzo.js')).decompressLzo,
  },
} satisfies Record<string, Codec>;

/** The short name of a built-in codec. */
export type CodecName = keyof typeof BUILTIN;

/** The built-in codecs. */
export const codecs: Readonly<Record<CodecName, Codec>> = BUILTIN;

/** The codec that a header names, looked for among `extra` first. */
export function findCodec(className: string, extra: readonly Codec[] = []): Codec | undefined {
  const known = [...extra, ...Object.values(codecs)].find((codec) => codec.className === className);
  return known ?? (className === `${PACKAGE}.LzoCodec` ? codecs.lzo : undefined);
}

export function requireCodec(className: string, extra?: readonly Codec[]): Codec {
  const codec = findCodec(className, extra);
  if (codec) return codec;
  const advice = "to read it, pass a codec made with defineCodec in the reader's `codecs`";
  throw new SequenceFileError('UNKNOWN_CODEC', `the file is compressed with the unknown codec ${className}; ${advice}`);
}

/** The codec that an option names, by its short name or its Java class. */
export function resolveCodec(codec: string | Codec): Codec {
  if (typeof codec === 'object' && codec !== null) return codec;
  return findCodec(codec) ?? codecs[choiceOption('codec', codec, Object.keys(codecs) as CodecName[])];
}
