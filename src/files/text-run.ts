import { encodeUtf8 } from '#utf8';
import { ByteWriter } from '../bytes/byte-writer.js';
import type { Serializer } from '../format/encoder.js';
import { Text } from '../writables/text.js';

const MAX_RECORDS = 256;
const MAX_CHARACTERS = 16 * 1024;
export const MIN_RUN = 16;
const PAUSE_RECORDS = 16 * MAX_RECORDS;

/**
 * Writes Text values that it has encoded ahead. A call into the encoder costs more than a short string does, so one
 * call takes many, joined. Their bytes can be told apart again if they are all ASCII.
 */
export class TextRun implements Serializer<unknown> {
  readonly className = Text.className;
  private readonly encoded = new ByteWriter();
  private readonly lengths = new Int32Array(MAX_RECORDS);
  private next = 0;
  private position = 0;
  /** After a miss, others are likely. */
  private pausedUntil = 0;

  /** Encodes the values of some records from `from` on, and returns how many. */
  encodeAhead(records: readonly { value: unknown }[], from: number): number {
    if (from < this.pausedUntil) return 0;
    const { lengths, encoded } = this;
    let joined = '';
    let count = 0;
    for (const most = Math.min(records.length - from, MAX_RECORDS); count < most; count++) {
      const text = records[from + count]?.value;
      if (typeof text !== 'string' || joined.length + text.length > MAX_CHARACTERS) break;
      lengths[count] = text.length;
      joined += text;
    }
    this.next = this.position = 0;
    if (count >= MIN_RUN) {
      encoded.reserve(3 * joined.length);
      if (encodeUtf8(joined, encoded.bytes, 0) === joined.length) return count;
    }
    this.pausedUntil = from + PAUSE_RECORDS;
    return 0;
  }

  write(output: ByteWriter): void {
    const length = this.lengths[this.next++];
    output.writeVInt(length);
    output.copy(this.encoded, this.position, this.position + length);
    this.position += length;
  }
}
