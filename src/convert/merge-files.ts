import { toHex } from '../bytes/text.js';
import { requireCodec } from '../codecs/builtin.js';
import { integerOption, SequenceFileError } from '../errors.js';
import { closeOrAbort } from '../files/close-or-abort.js';
import { SequenceFileReader } from '../files/reader.js';
import { SequenceFileWriter } from '../files/writer.js';
import type { LayoutOptions, WriterOptions } from '../files/writer-options.js';
import type { RawBatch } from '../format/batch.js';
import { RECORD_PREFIX } from '../format/parser.js';
import { alreadyExists } from '../storage/errors.js';
import { checkOutput } from '../storage/list.js';
import { isPath, locatePath } from '../storage/locate.js';
import { StagedDirectory } from '../storage/staged-directory.js';
import type { Source, Target } from '../storage/types.js';
import type { MergeOptions, MergeResult } from './merge.js';

export type Layout = WriterOptions<unknown, unknown>;

type Described = Pick<SequenceFileReader, 'header' | 'keyType' | 'valueType' | 'name'>;

export function merge(sources: readonly Source[], target: Target, options: MergeOptions): Promise<MergeResult> {
  return rewrite(sources, target, options, async (batches, layout) => {
    const { rollSize } = options;
    if (rollSize !== undefined) return writeParts(batches, target, layout, integerOption('rollSize', rollSize, 1));
    await closeOrAbort(await SequenceFileWriter.create(target, layout), async (writer) => {
      for await (const batch of batches) await writer.appendBatch(batch);
    });
    return 1;
  });
}

/** Checks that the inputs belong together, and gives `write` their records and a layout. It returns the number of parts. */
export async function rewrite(
  sources: readonly Source[],
  target: Target,
  options: MergeOptions,
  write: (batches: AsyncIterable<RawBatch>, layout: Layout) => Promise<number>,
): Promise<MergeResult> {
  if (sources.length === 0) throw new SequenceFileError('INVALID_INPUT', 'there is no input to take the classes from');
  if (isPath(target)) await checkOutput(target, sources.filter(isPath), options);
  const open = (source: Source) => SequenceFileReader.open(source, options);
  const inputs: Described[] = [];
  // Only a stream stays open until its turn, because it cannot be read twice. A reader holds on to its last bytes.
  const streams = new Map<number, SequenceFileReader>();
  const classes = ({ keyType, valueType }: Described) => `${keyType.className} and ${valueType.className}`;
  const checkClasses = (input: Described) => {
    if (classes(input) === classes(inputs[0])) return;
    const reason = `it holds ${classes(input)}, but ${inputs[0].name ?? 'the first input'} holds ${classes(inputs[0])}`;
    throw new SequenceFileError('TYPE_MISMATCH', `${reason}; convert them apart`, { file: input.name });
  };
  let records = 0;
  async function* batches() {
    let finished = 0;
    for (const [i, source] of sources.entries()) {
      const reader = streams.get(i) ?? (await open(source));
      try {
        checkClasses(reader);
        for await (const batch of reader.rawBatches()) {
          options.signal?.throwIfAborted();
          yield batch;
          records += batch.count;
          options.onProgress?.(finished + reader.position);
        }
        finished += reader.position;
      } finally {
        await reader.close();
      }
    }
  }
  try {
    for (const [i, source] of sources.entries()) {
      const reader = await open(source);
      const { header, keyType, valueType, name, size } = reader;
      inputs.push({ header, keyType, valueType, name });
      if (size === undefined) streams.set(i, reader);
      else await reader.close();
      checkClasses(reader);
    }
    const { keyType: key, valueType: value } = inputs[0];
    const layout = { ...options, key, value, ...compressionOf(inputs, options), metadata: metadataOf(inputs, options) };
    const parts = await write(batches(), layout);
    return { records, parts };
  } finally {
    for (const reader of streams.values()) await reader.close();
  }
}

function compressionOf(inputs: readonly Described[], options: MergeOptions): LayoutOptions {
  const [{ header, name }] = inputs;
  const inherited = header.compression === 'none' && options.codec ? 'block' : header.compression;
  const compression = options.compression ?? inherited;
  if (compression === 'none' && options.compression) return { compression };
  const codec = options.codec ?? (header.codecClass ? requireCodec(header.codecClass, options.codecs) : undefined);
  const differs = (other: Described) =>
    (!options.compression && other.header.compression !== header.compression) ||
    (!options.codec && other.header.codecClass !== header.codecClass);
  if (inputs.some(differs)) {
    options.onNotice?.(`the inputs differ in compression; the output follows ${name ?? 'the first'}`);
  }
  return { compression, codec };
}

/** Every name of every input, with its first value, and the caller's pairs above those. */
function metadataOf(inputs: readonly Described[], { metadata = [], onNotice }: MergeOptions) {
  const bytesOf = (text: string | Uint8Array) => (typeof text === 'string' ? new TextEncoder().encode(text) : text);
  const given = Symbol.iterator in metadata ? [...metadata] : Object.entries(metadata);
  const pairs = new Map(given.map((pair) => [toHex(bytesOf(pair[0])), pair]));
  const found = new Map<string, { pair: readonly [Uint8Array, Uint8Array]; file: string; agreeing: number }>();
  for (const { header, name = 'the first input that has it' } of inputs) {
    for (const pair of header.metadataBytes) {
      const id = toHex(pair[0]);
      const entry = found.get(id) ?? { pair, file: name, agreeing: 0 };
      if (toHex(entry.pair[1]) === toHex(pair[1])) entry.agreeing++;
      if (!pairs.has(id)) found.set(id, entry);
    }
  }
  for (const [id, { pair, file, agreeing }] of found) {
    pairs.set(id, pair);
    const name = JSON.stringify(new TextDecoder().decode(pair[0]));
    if (agreeing < inputs.length) onNotice?.(`the inputs differ in the metadata ${name}; kept the value in ${file}`);
  }
  return [...pairs.values()];
}

/** Fills a hidden directory with parts, gives it the target's name, and returns how many there are. */
async function writeParts(batches: AsyncIterable<RawBatch>, target: Target, layout: Layout, size: number) {
  if (!isPath(target)) throw new SequenceFileError('INVALID_OPTION', 'parts need the path of a directory');
  const { fileSystem, path } = await locatePath(target, layout);
  const existing = await fileSystem.stat(path);
  if (existing && !layout.overwrite) throw alreadyExists(path);
  const children = existing?.isDirectory ? await fileSystem.list(path) : [];
  const foreign = children.find(({ name }) => !/^(\.?part-.*|\.?_SUCCESS.*)$/.test(name));
  if (foreign) {
    const reason = `it holds ${foreign.name}, which is not a part, so it is not replaced; choose another output`;
    throw new SequenceFileError('ALREADY_EXISTS', reason, { file: path });
  }
  const staged = await StagedDirectory.prepare(target, [], layout);
  let parts = 0;
  let written = 0;
  let appended = 0;
  const startPart = async () => {
    const sink = await fileSystem.create(fileSystem.join(staged.path, `part-${String(parts++).padStart(5, '0')}`), {});
    const write = (bytes: Uint8Array) => {
      written += bytes.length;
      return sink.write(bytes);
    };
    written = appended = 0;
    const counting = { borrows: sink.borrows, write, commit: () => sink.commit(), abort: () => sink.abort() };
    return SequenceFileWriter.create(counting, layout);
  };
  // The size of compressed records is known only once they are written.
  const isFull = () => (layout.compression === 'none' ? appended : written) >= size;
  let writer: SequenceFileWriter | undefined;
  try {
    writer = await startPart();
    for await (const batch of batches) {
      for (let start = 0, end = 0; start < batch.count; start = end) {
        if (appended > 0 && isFull()) {
          await writer.close();
          writer = await startPart();
        }
        do appended += RECORD_PREFIX + batch.key(end).remaining + batch.value(end).remaining;
        while (++end < batch.count && !isFull());
        await writer.appendBatch(batch.slice(start, end));
      }
    }
    await writer.close();
    await staged.commit();
    return parts;
  } catch (error) {
    await writer?.abort(error);
    await staged.discard();
    throw error;
  }
}
