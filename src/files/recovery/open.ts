import { findCodec, resolveCodec } from '../../codecs/builtin.js';
import { choiceOption, SequenceFileError } from '../../errors.js';
import { COMPRESSIONS, type Header, SYNC_LENGTH } from '../../format/header.js';
import type { Limits } from '../../limits.js';
import type { Input } from '../../storage/input.js';
import type { Source } from '../../storage/types.js';
import { defaultRegistry } from '../../writables/registry.js';
import { ANONYMOUS } from '../../writables/writable.js';
import type { ReaderOptions } from '../reader-options.js';
import { type BatchSource, readHeader } from '../scanner.js';
import { RecoveryInput } from './input.js';
import { findMarker, MAX_LOOK } from './resume.js';
import { RecoveringScanner, type RecoveryContext } from './scanner.js';
import { isDamage, Segment } from './segment.js';

/** A file opened for reading past damage. */
export interface Recovery {
  input: Input;
  header: Header;
  scanner(offset: number, stopAt: number, scan: RecoveryContext['scan']): BatchSource;
}

/** Whether an error from opening a file may mean that its header was overwritten. */
export function isHeaderFault(error: unknown): error is SequenceFileError {
  const codes = ['NOT_SEQUENCE_FILE', 'UNSUPPORTED_VERSION'];
  return isDamage(error) || (error instanceof SequenceFileError && codes.includes(error.code));
}

export async function openRecovery(
  plain: Input,
  source: Source,
  limits: Limits,
  options: ReaderOptions,
): Promise<Recovery> {
  const input = new RecoveryInput(plain, source, options);
  const { registry = defaultRegistry, onDamage } = options;
  try {
    const { header, headerError } = await chooseHeader(input, limits, options);
    const classesOf = ({ keyClass, valueClass }: Header) =>
      [keyClass, valueClass].map((name) => registry.canonicalName(name)).join(' and ');
    const enter: RecoveryContext['enter'] = (next) => {
      if (classesOf(next) === classesOf(header)) return { segment: new Segment(next, limits, options) };
      const reason = `a file of ${classesOf(next)} was joined on here; copy this range out to read it`;
      const segment = new Segment(next, limits, { registry, codecs: options.codecs });
      return { segment, mismatch: new SequenceFileError('TYPE_MISMATCH', reason) };
    };
    const context = { input, first: new Segment(header, limits, options), headerError, enter };
    const report: RecoveryContext['report'] = (damage) => onDamage?.(damage);
    return {
      input,
      header,
      scanner: (offset, stopAt, scan) => new RecoveringScanner({ ...context, stopAt, scan, report }, offset),
    };
  } catch (error) {
    await input.release();
    throw error;
  }
}

async function chooseHeader(input: RecoveryInput, limits: Limits, options: ReaderOptions) {
  const assumed = assumedHeader(options);
  let stored: Header;
  try {
    stored = await readHeader(input, limits);
  } catch (error) {
    if (!assumed || !isHeaderFault(error)) throw error;
    const body = (await input.fill(0, MAX_LOOK)).subarray(0, MAX_LOOK);
    const headerError = new SequenceFileError('BAD_HEADER', error.reason, { file: input.name, offset: 0 });
    return { header: findMarker(body, new Segment(assumed, limits, options)) ?? assumed, headerError };
  }
  const fault = (code: 'BAD_HEADER' | 'BAD_CHECKSUM', reason: string) =>
    new SequenceFileError(code, reason, { file: input.name, offset: 0 });
  if (assumed && isGarbled(stored, assumed, options)) {
    const header = { ...stored, ...assumed, sync: stored.sync, length: stored.length };
    return { header, headerError: fault('BAD_HEADER', 'the header differs from the types and layout that were given') };
  }
  const isUnsummed = input.faultIn(0, stored.length);
  return { header: stored, headerError: isUnsummed && fault('BAD_CHECKSUM', 'the header fails its checksum') };
}

/** Whether a header that parses says what a stated layout rules out. Another known class is a mismatch instead. */
function isGarbled(stored: Header, assumed: Header, options: ReaderOptions): boolean {
  const { assume, registry = defaultRegistry, codecs } = options;
  if (assume?.compression === undefined && assume?.codec === undefined) return false;
  const names = (['keyClass', 'valueClass'] as const).filter(
    (side) => registry.canonicalName(stored[side]) !== registry.canonicalName(assumed[side]),
  );
  if (names.length > 0) return names.every((side) => !registry.get(stored[side]));
  return stored.codecClass !== undefined && !findCodec(stored.codecClass, codecs);
}

function assumedHeader({ assume, key, value, codecs }: ReaderOptions): Header | undefined {
  if (!assume) return undefined;
  if (!key || !value || key.className === ANONYMOUS || value.className === ANONYMOUS) {
    const reason = 'to stand in for a damaged header, give the key and value types, each with its Java class name';
    throw new SequenceFileError('INVALID_OPTION', reason);
  }
  const compression = choiceOption(
    'compression',
    assume.compression ?? (assume.codec ? 'block' : 'none'),
    COMPRESSIONS,
  );
  const { codec = 'zlib' } = assume;
  const own = codecs?.find(({ name, className }) => codec === name || codec === className);
  return {
    version: 6,
    keyClass: key.className,
    valueClass: value.className,
    compression,
    codecClass: compression === 'none' ? undefined : resolveCodec(own ?? codec).className,
    metadata: {},
    metadataBytes: [],
    // Stands until the body shows its own. A short file has none.
    sync: crypto.getRandomValues(new Uint8Array(SYNC_LENGTH)),
    length: 0,
  };
}
