import { integerOption, SequenceFileError } from './errors.js';

/** Bounds on what a file may make us allocate. */
export interface Limits {
  /** One record or block, as stored. Default 1 GiB. */
  maxRecordBytes: number;
  /** One value or block buffer, decompressed. Default 1 GiB. */
  maxDecompressedBytes: number;
  /** The header with its metadata. Default 16 MiB. */
  maxMetadataBytes: number;
  /** Writables inside Writables. Default 100. */
  maxDepth: number;
}

export const MAX_INT = 0x7fffffff;

export const DEFAULT_LIMITS: Readonly<Limits> = {
  maxRecordBytes: 2 ** 30,
  maxDecompressedBytes: 2 ** 30,
  maxMetadataBytes: 2 ** 24,
  maxDepth: 100,
};

export function resolveLimits(given: Partial<Limits> | undefined): Readonly<Limits> {
  if (!given) return DEFAULT_LIMITS;
  const limits = { ...DEFAULT_LIMITS };
  for (const [name, value] of Object.entries(given)) {
    if (!Object.hasOwn(limits, name)) {
      throw new SequenceFileError('INVALID_OPTION', `unknown limit ${name}; use ${Object.keys(limits).join(', ')}`);
    }
    if (value !== undefined) limits[name as keyof Limits] = integerOption(name, value, 1, MAX_INT);
  }
  return limits;
}

export function limitExceeded(what: string, name: keyof Limits, limit: number, offset?: number): SequenceFileError {
  const advice = `if the data is sound, raise limits.${name} (--limits ${name}=N)`;
  return new SequenceFileError('LIMIT_EXCEEDED', `${what} is over the limit of ${limit}; ${advice}`, { offset });
}
