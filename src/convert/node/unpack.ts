import { isUtf8 } from 'node:buffer';
import { setImmediate } from 'node:timers/promises';
import type { ByteReader } from '../../bytes/byte-reader.js';
import { ByteWriter } from '../../bytes/byte-writer.js';
import { decodeAscii as decodeLatin1 } from '../../bytes/node/utf8.js';
import { lossyText, toHex } from '../../bytes/text.js';
import { SequenceFileError } from '../../errors.js';
import { SequenceFileReader } from '../../files/reader.js';
import { isPath } from '../../storage/locate.js';
import { fileError } from '../../storage/node/errors.js';
import { localPath } from '../../storage/node/local.js';
import { StagedDirectory } from '../../storage/staged-directory.js';
import type { Source } from '../../storage/types.js';
import { BytesWritable } from '../../writables/binary.js';
import { NullWritable } from '../../writables/simple.js';
import { Text, UTF8 } from '../../writables/text.js';
import { type AnyWritable, serializedOperations } from '../../writables/writable.js';
import type { PackSummary, UnpackOptions } from '../pack.js';
import { shownName } from './pack-names.js';
import { FileTree } from './unpack-tree.js';

const FILES_BETWEEN_PAUSES = 2048;

/** The classes that are a length and a payload. */
const LENGTH_READERS = new Map<string, (input: ByteReader) => number>([
  [Text.className, (input) => input.readVInt()],
  [UTF8.className, (input) => input.readUnsignedShort()],
  [BytesWritable.className, (input) => input.readInt()],
  ['org.apache.hadoop.hbase.io.ImmutableBytesWritable', (input) => input.readInt()],
]);

export async function unpack(
  sources: readonly Source[],
  directory: string | URL,
  options: UnpackOptions,
): Promise<PackSummary> {
  const name = localPath(directory);
  if (name.includes('://'))
    throw new SequenceFileError('INVALID_OPTION', 'files can be unpacked only to a local directory', { file: name });
  const staged = await StagedDirectory.prepare(name, sources.filter(isPath), options);
  return staged.fill(async () => {
    const unpacker = new Unpacker(new FileTree(staged.path), name, options);
    for (const source of sources) await unpacker.add(await SequenceFileReader.open(source, options));
    return unpacker.done;
  });
}

class Unpacker {
  readonly done: PackSummary = { files: 0, bytes: 0 };

  constructor(
    private readonly tree: FileTree,
    private readonly name: string,
    private readonly options: UnpackOptions,
  ) {}

  async add(reader: SequenceFileReader): Promise<void> {
    const readKey = keyReader(reader.keyType);
    const skipValue = skipping(LENGTH_READERS.get(reader.valueType.className) ?? ((input) => input.remaining));
    for await (const batch of reader.rawBatches()) {
      for (let index = 0; index < batch.count; index++) {
        const key = batch.consume(index, 'key', reader.keyType, readKey);
        const length = batch.consume(index, 'value', reader.valueType, skipValue);
        const { bytes, end } = batch.value(index);
        this.write(key, bytes, end - length, end);
        // Lets signals in.
        if (this.done.files % FILES_BETWEEN_PAUSES === 0) await setImmediate();
      }
      this.options.onProgress?.(this.done);
    }
  }

  private write(key: string, bytes: Uint8Array, start: number, end: number): void {
    let path: string;
    try {
      path = this.tree.add(key, ++this.done.files, bytes, start, end);
    } catch (error) {
      throw fileError(error, this.name);
    }
    this.done.bytes += end - start;
    if (path !== key) this.options.onRename?.(shownName(key), shownName(path));
  }
}

function skipping(readLength: (input: ByteReader) => number): (input: ByteReader) => number {
  return (input) => {
    const length = readLength(input);
    input.skip(length);
    return length;
  };
}

/** Reads a key as a name: its text form, and for bytes the text that they hold, or else their hex digits. */
function keyReader(type: AnyWritable): (input: ByteReader) => string {
  if (type.className === NullWritable.className) return () => '';
  if (type === Text) return (input) => decodeLatin1(input.bytes, input.skip(input.readVInt()), input.position);
  const readLength = LENGTH_READERS.get(type.className);
  if (readLength && type.shape === 'bytes' && type.className !== Text.className) {
    return (input) => {
      const bytes = input.readBytes(readLength(input));
      return isUtf8(bytes) && !/\p{Cc}/u.test(lossyText(bytes)) ? decodeLatin1(bytes, 0, bytes.length) : toHex(bytes);
    };
  }
  const { printText } = serializedOperations(type);
  const output = new ByteWriter();
  return (input) => {
    output.length = 0;
    printText(input, output);
    return decodeLatin1(output.bytes, 0, output.length);
  };
}
