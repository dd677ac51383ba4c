import { doubled } from '../bytes/arrays.js';
import { ByteWriter } from '../bytes/byte-writer.js';

/** Serialized values in order of arrival, each with the id of its key. */
export class ValueList {
  /** Write a value here, then call `add`. */
  readonly output: ByteWriter;
  count = 0;
  keyIds: Int32Array;
  /** Value `i` runs from `offsets[i]` to `offsets[i + 1]`. */
  offsets: Int32Array;

  /** `like` is an earlier list, whose size this one will probably reach. */
  constructor(like?: ValueList) {
    this.output = new ByteWriter((like?.output.length ?? 0) + 1024);
    this.keyIds = new Int32Array((like?.count ?? 0) + 256);
    this.offsets = new Int32Array(this.keyIds.length);
  }

  add(keyId: number): void {
    if (this.count + 1 === this.offsets.length) {
      this.offsets = doubled(this.offsets);
      this.keyIds = doubled(this.keyIds);
    }
    this.keyIds[this.count] = keyId;
    this.offsets[++this.count] = this.output.length;
  }
}
