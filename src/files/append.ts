import { matchesAt } from '../bytes/arrays.js';
import { codecs, requireCodec, resolveCodec } from '../codecs/builtin.js';
import type { Codec } from '../codecs/codec.js';
import { choiceOption, locate, SequenceFileError } from '../errors.js';
import type { RawBatch } from '../format/batch.js';
import type { Encoder } from '../format/encoder.js';
import { COMPRESSIONS, type Header, MARKER_LENGTH } from '../format/header.js';
import { isPath, locatePath, storageOptions } from '../storage/locate.js';
import { openInput } from '../storage/open.js';
import type { Sink, StorageOptions, Target } from '../storage/types.js';
import { type AnyWritable, serializedOperations } from '../writables/writable.js';
import { SequenceFileReader } from './reader.js';
import { checkTypes, prepareEncoder, type WriterOptions } from './writer-options.js';

const SEARCH_BYTES = 256 * 1024;

type Options = WriterOptions<unknown, unknown>;

/** Prepares to continue a file by Hadoop's rules. Gives nothing if the file does not exist. */
export async function openForAppend(
  target: Target,
  options: Options,
): Promise<{ encoder: Encoder; sink: Sink } | undefined> {
  checkTypes(options);
  if (!isPath(target)) throw new SequenceFileError('INVALID_OPTION', 'appending needs a path or a URL');
  if (options.overwrite) throw new SequenceFileError('INVALID_OPTION', 'choose either append or overwrite');
  const { fileSystem, path } = await locatePath(target, options);
  if (!fileSystem.append) throw new SequenceFileError('UNSUPPORTED', 'its file system cannot append', { file: path });
  // The sink comes first, because it keeps other writers out while the tail is checked.
  const sink = await fileSystem.append(path);
  if (!sink) return undefined;
  try {
    return { encoder: await continueFile(target, options), sink };
  } catch (error) {
    await sink.abort(error);
    const failure = locate(error, 'IO_ERROR', { file: path });
    const subject = 'will not append after damage, which `seqfile recover` can remove';
    throw locate(failure, 'IO_ERROR', { subject: failure.isDamage ? subject : 'cannot append' });
  }
}

async function continueFile(path: string | URL, options: Options): Promise<Encoder> {
  const { key, value, limits, backend } = options;
  const given = options.codec === undefined ? undefined : resolveCodec(options.codec);
  const reading = { key, value, limits, backend, ...storageOptions(options), codecs: given && [given] };
  const reader = await SequenceFileReader.open(path, reading);
  try {
    const { header, size } = reader;
    const { compression, sync } = header;
    if (header.version !== 6 || !sync) {
      const reason = `the file has version ${header.version}, not 6; rewrite it with \`seqfile convert\``;
      throw new SequenceFileError('UNSUPPORTED_VERSION', reason);
    }
    if (size === undefined) throw new SequenceFileError('UNSUPPORTED', 'its file system cannot seek');
    const codec = matchLayout(header, options.compression, given);
    let recordsEnd = (await lastMarker(path, sync, header.length, size, options)) ?? header.length;
    await reader.seek(recordsEnd);
    for await (const batch of reader.rawBatches()) {
      checkSide(batch, 'key', reader.keyType);
      checkSide(batch, 'value', reader.valueType);
      recordsEnd = batch.endOf(batch.count - 1);
    }
    const tail = { size, endsWithMarker: recordsEnd < size };
    return await prepareEncoder({ ...options, compression, codec, sync, metadata: undefined }, tail);
  } finally {
    await reader.close();
  }
}

/** The file's codec, provided that the options name no other codec or layout. */
function matchLayout(header: Header, compression: string | undefined, given: Codec | undefined): Codec | undefined {
  const mismatch = (what: string, found: string, wanted: string) =>
    new SequenceFileError('TYPE_MISMATCH', `the file's ${what} is ${found}, not ${wanted}; leave the option out`);
  if (compression !== undefined && choiceOption('compression', compression, COMPRESSIONS) !== header.compression) {
    throw mismatch('compression', header.compression, compression);
  }
  const codec = header.codecClass === undefined ? undefined : requireCodec(header.codecClass, given && [given]);
  const bothZlib = [codec, given].every((each) => each === codecs.zlib || each === codecs.deflate);
  if (given && given !== codec && !bothZlib) throw mismatch('codec', codec?.name ?? 'none', given.name);
  return codec;
}

/** The offset of the last marker that has anything after it. */
async function lastMarker(path: string | URL, sync: Uint8Array, from: number, size: number, options: StorageOptions) {
  const input = await openInput(path, options);
  try {
    for (let end = size - MARKER_LENGTH; end > from; end -= SEARCH_BYTES) {
      const start = Math.max(from, end - SEARCH_BYTES);
      input.likelyEnd = end;
      const bytes = await input.fill(start, end - start + MARKER_LENGTH);
      for (let at = end - start - 1; at >= 0; at--) {
        if (bytes[at] === 0xff && matchesAt(bytes, at + 4, sync)) return start + at;
      }
    }
    return undefined;
  } finally {
    await input.release();
  }
}

function checkSide(batch: RawBatch, side: 'key' | 'value', type: AnyWritable): void {
  const { skip } = serializedOperations(type);
  for (let i = 0; i < batch.count; i++) batch.consume(i, side, type, skip);
}
