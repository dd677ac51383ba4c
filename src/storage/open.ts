import { isBytes, plain } from '../bytes/arrays.js';
import { SequenceFileError } from '../errors.js';
import { type Input, RangeInput, StreamInput } from './input.js';
import { isPath, locatePath } from './locate.js';
import type { ByteStream, NodeWritableStream, RangeSource, Sink, Source, StorageOptions, Target } from './types.js';

/** Opens any source. `name` is what errors call one that has no path. */
export async function openInput(source: Source, options: StorageOptions & { name?: string }): Promise<Input> {
  const { name } = options;
  if (isPath(source)) {
    const { fileSystem, path } = await locatePath(source, options);
    return openInput(await fileSystem.open(path, { checksums: options.checksums }), { name: name ?? path });
  }
  if (isBytes(source) || source instanceof ArrayBuffer) {
    const bytes = isBytes(source) ? plain(source) : new Uint8Array(source);
    return new RangeInput(
      { size: bytes.length, read: (offset, length) => bytes.subarray(offset, offset + length) },
      name,
    );
  }
  if (typeof source === 'object' && source !== null) {
    if ('getReader' in source || Symbol.asyncIterator in source) return new StreamInput(source, name);
    if ('arrayBuffer' in source && 'slice' in source) {
      const read = async (offset: number, length: number) =>
        new Uint8Array(await source.slice(offset, offset + length).arrayBuffer());
      return new RangeInput({ size: source.size, read }, name ?? (source as Partial<File>).name);
    }
    if (typeof source.read === 'function' && Number.isSafeInteger(source.size)) return new RangeInput(source, name);
  }
  const kinds = 'a path, a URL, a Uint8Array, a Blob, a stream, or an object with `size` and `read`';
  throw new SequenceFileError('INVALID_OPTION', `the source must be ${kinds}`);
}

/** The bytes of a path or URL on any file system: a range source where it can seek, and otherwise a stream. */
export async function openSource(
  location: string | URL,
  options: StorageOptions = {},
): Promise<RangeSource | ByteStream> {
  const { fileSystem, path } = await locatePath(location, options);
  return fileSystem.open(path, { checksums: options.checksums });
}

/** Starts writing to any target. */
export async function createSink(
  target: Target,
  options: StorageOptions & { overwrite?: boolean } = {},
  live?: boolean,
): Promise<Sink> {
  if (isPath(target)) {
    const { fileSystem, path } = await locatePath(target, options);
    return fileSystem.create(path, { overwrite: options.overwrite, live });
  }
  if (typeof target === 'object' && target !== null) {
    if ('commit' in target) return target;
    if ('end' in target) return nodeStreamSink(target);
    if ('getWriter' in target) {
      const writer = target.getWriter();
      return {
        write: (bytes) => writer.write(bytes),
        commit: () => writer.close(),
        abort: (reason) => writer.abort(reason),
      };
    }
  }
  const kinds = 'a path, a URL, a writable stream, or an object with `write`, `commit` and `abort`';
  throw new SequenceFileError('INVALID_OPTION', `the target must be ${kinds}`);
}

function nodeStreamSink(stream: NodeWritableStream): Sink {
  let failure: Error | undefined;
  stream.on('error', (error) => {
    failure ??= error;
  });
  const settle = (start: (done: (error?: Error | null) => void) => void) =>
    new Promise<void>((resolve, reject) => start((error) => (error ? reject(failure ?? error) : resolve())));
  return {
    write: (bytes) => settle((done) => stream.write(bytes, done)),
    commit: () => settle((done) => stream.end(done)),
    // With an error, so that whatever reads the stream does not take it for complete.
    abort: (reason) => void stream.destroy(reason instanceof Error ? reason : new Error('the file was aborted')),
  };
}
