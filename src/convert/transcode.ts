import { textDecoder } from '../bytes/text.js';
import { SequenceFileError } from '../errors.js';
import { type Input, StreamInput } from '../storage/input.js';

/** The same text in UTF-8. */
export function toUtf8(input: Input, encoding: string): Input {
  const decoder = textDecoder(encoding);
  if (decoder.encoding === 'utf-8') return input;
  const encoder = new TextEncoder();
  async function* transcode() {
    try {
      for (let position = 0, more = true; more; ) {
        const bytes = await input.fill(position, 1);
        more = bytes.length > 0;
        let text: string;
        try {
          text = decoder.decode(bytes, { stream: more });
        } catch (cause) {
          const reason = `the ${bytes.length} bytes from here are not all valid ${encoding}`;
          throw new SequenceFileError('INVALID_TEXT', reason, { file: input.name, offset: position, cause });
        }
        position += bytes.length;
        yield encoder.encode(text);
      }
    } finally {
      await input.release();
    }
  }
  return new StreamInput(transcode(), input.name);
}
