import { ByteReader } from '../../bytes/byte-reader.js';
import { ByteWriter } from '../../bytes/byte-writer.js';
import { SequenceFileError } from '../../errors.js';
import { TextAsBytes } from '../text.js';
import { type AnyWritable, checkWritable, type Writable } from '../writable.js';

/** The container, read as the bytes that it holds. */
export function asBytes(container: AnyWritable): Writable<Uint8Array> {
  if (checkWritable('a container', container).className === TextAsBytes.className)
    return TextAsBytes as Writable<Uint8Array>;
  if (container.shape === 'bytes') return container as Writable<Uint8Array>;
  const reason = `${container.className} cannot hold a payload; use Text, BytesWritable or another type of bytes`;
  throw new SequenceFileError('INVALID_OPTION', reason);
}

/** The container, read as the text that it holds: UTF-8, unless it decodes text itself. */
export function asText(container: AnyWritable): Writable<string> {
  if (checkWritable('a container', container).shape === 'string') return container as Writable<string>;
  const holder = asBytes(container);
  return {
    className: holder.className,
    read(input) {
      const bytes = holder.read(input);
      return new ByteReader(bytes).readUtf8(bytes.length);
    },
    write(output, text) {
      const encoded = new ByteWriter();
      encoded.writeUtf8(text);
      holder.write(output, encoded.written());
    },
  };
}
