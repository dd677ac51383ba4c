import { ByteReader } from '../../bytes/byte-reader.js';
import type { ByteWriter } from '../../bytes/byte-writer.js';
import type { AnyWritable } from '../../writables/writable.js';

/** Stands in for a type. It also takes a cursor over a serialized value, and notes the size of what it writes. */
export class Passthrough implements AnyWritable {
  readonly className: string;
  lastSize = 0;

  constructor(private readonly type: AnyWritable) {
    this.className = type.className;
  }

  read(input: ByteReader): unknown {
    return this.type.read(input);
  }

  write(output: ByteWriter, value: unknown): void {
    const start = output.length;
    if (value instanceof ByteReader) output.copy(value, value.position, value.end);
    else this.type.write(output, value);
    this.lastSize = output.length - start;
  }
}
