import { NO_BYTES } from '../../bytes/arrays.js';
import { ByteReader } from '../../bytes/byte-reader.js';
import { ByteWriter, checkBytes } from '../../bytes/byte-writer.js';
import { protobufFields, readVarint, writeProtobufField, writeVarint } from '../../bytes/protobuf.js';
import { invalidValue, SequenceFileError } from '../../errors.js';
import { BytesWritable } from '../binary.js';
import { namedByte } from '../code-names.js';
import { LongWritable } from '../integers.js';
import { checkList, type Shape } from '../shape.js';
import { type ComparableWritable, defineWritable, deserialize, serialize } from '../writable.js';

/** HBase's row keys: the layout, order and hash of BytesWritable. */
export const ImmutableBytesWritable: ComparableWritable<Uint8Array> = {
  ...BytesWritable,
  className: 'org.apache.hadoop.hbase.io.ImmutableBytesWritable',
};

/** One version of one column of an HBase row. */
export interface HBaseCell {
  row: Uint8Array;
  family: Uint8Array;
  qualifier: Uint8Array;
  timestamp: bigint;
  /** `Put`, or a kind of delete marker. */
  type: string;
  value: Uint8Array;
  tags: Uint8Array | null;
}

/** An exported HBase row. The three flags are null where they are not stored. */
export interface HBaseRow {
  /** `writable` up to HBase 0.94, and `protobuf` from 0.96. */
  layout: 'writable' | 'protobuf';
  cells: HBaseCell[];
  exists: boolean | null;
  stale: boolean | null;
  partial: boolean | null;
}

const CellType = namedByte({
  4: 'Put',
  8: 'Delete',
  10: 'DeleteFamilyVersion',
  12: 'DeleteColumn',
  14: 'DeleteFamily',
});
// In the order of their protobuf numbers, from 1 and from 3.
const CELL: Record<keyof HBaseCell, Shape> = {
  row: 'bytes',
  family: 'bytes',
  qualifier: 'bytes',
  timestamp: 'int64',
  type: 'string',
  value: 'bytes',
  tags: { nullable: 'bytes' },
};
const CELL_FIELDS = Object.keys(CELL) as (keyof HBaseCell)[];
const FLAGS = ['exists', 'stale', 'partial'] as const;
const FLAG: Shape = { nullable: 'boolean' };

function readKeyValue(input: ByteReader): HBaseCell {
  const [keyLength, valueLength] = [input.readInt(), input.readInt()];
  const key = new ByteReader(input.readBytes(keyLength));
  return {
    row: key.readBytes(key.readShort()),
    family: key.readBytes(key.readByte()),
    qualifier: key.readBytes(key.remaining - 9),
    timestamp: key.readLong(),
    type: CellType.read(key),
    value: input.readBytes(valueLength),
    tags: null,
  };
}

function keyValue({ row, family, qualifier, timestamp, type, value, tags }: HBaseCell): Uint8Array {
  if (tags) throw invalidValue('no tags in the writable layout', tags);
  const output = new ByteWriter();
  output.writeInt([row, family, qualifier].reduce((sum, part) => sum + checkBytes(part).length, 12));
  output.writeInt(checkBytes(value).length);
  output.writeShort(row.length);
  output.writeBytes(row);
  output.writeByte(family.length);
  output.writeBytes(family);
  output.writeBytes(qualifier);
  output.writeLong(timestamp);
  CellType.write(output, type);
  output.writeBytes(value);
  return output.written();
}

const unknownField = (field: number) =>
  new SequenceFileError('BAD_RECORD', `its protobuf field ${field} is not one of an HBase Result`);

function readCell(input: ByteReader): HBaseCell {
  const none = NO_BYTES;
  const cell: HBaseCell = {
    row: none,
    family: none,
    qualifier: none,
    timestamp: 0n,
    type: '0',
    value: none,
    tags: null,
  };
  for (const { field, wireType, value } of protobufFields(input)) {
    const name = CELL_FIELDS[field - 1];
    if (name === 'timestamp' && wireType === 0) cell.timestamp = BigInt.asIntN(64, BigInt(value));
    else if (name === 'type' && wireType === 0 && value < 256)
      cell.type = deserialize(CellType, Uint8Array.of(Number(value)));
    else if (name && name !== 'timestamp' && name !== 'type' && wireType === 2) cell[name] = value;
    else throw unknownField(field);
  }
  return cell;
}

function cellMessage(cell: HBaseCell): Uint8Array {
  const output = new ByteWriter();
  CELL_FIELDS.forEach((name, index) => {
    const put = (value: Uint8Array | number | bigint) => writeProtobufField(output, index + 1, value);
    if (name === 'timestamp') put(new ByteReader(serialize(LongWritable, cell.timestamp)).view.getBigUint64(0));
    else if (name === 'type') put(serialize(CellType, cell.type)[0]);
    else if (name !== 'tags' || cell.tags) put(checkBytes(cell[name]));
  });
  return output.written();
}

/** HBase's `Result`, the value of a table's export, in either layout. */
export const HBaseResult = defineWritable<HBaseRow, Partial<HBaseRow>>({
  className: 'org.apache.hadoop.hbase.client.Result',
  shape: { struct: { layout: 'string', cells: { list: { struct: CELL } }, exists: FLAG, stale: FLAG, partial: FLAG } },
  read(input) {
    // A varint and a tag, taken as a 32-bit length, are negative or far more than what follows.
    const isWritable = input.remaining >= 4 && input.view.getUint32(input.position) <= input.remaining - 4;
    const body = new ByteReader(input.readBytes(isWritable ? input.readInt() : Number(readVarint(input))));
    const layout = isWritable ? 'writable' : 'protobuf';
    const result: HBaseRow = { layout, cells: [], exists: null, stale: null, partial: null };
    while (isWritable && body.remaining > 0) {
      const cell = new ByteReader(BytesWritable.read(body));
      result.cells.push(readKeyValue(cell));
      cell.expectEnd();
    }
    for (const { field, wireType, value } of protobufFields(body)) {
      if (field === 1 && wireType === 2) result.cells.push(readCell(new ByteReader(value)));
      else if (FLAGS[field - 3] && wireType === 0) result[FLAGS[field - 3]] = value !== 0;
      else throw unknownField(field);
    }
    return result;
  },
  write(output, result) {
    const cells = checkList(result?.cells) as HBaseCell[];
    const { layout = 'protobuf' } = result;
    const flags = FLAGS.map((name) => result[name] ?? null);
    const body = new ByteWriter();
    if (layout === 'protobuf') {
      for (const cell of cells) writeProtobufField(body, 1, cellMessage(cell));
      flags.forEach((flag, index) => {
        if (flag === null) return;
        body.put((index + 3) * 8);
        body.writeBoolean(flag);
      });
      writeVarint(output, body.length);
    } else if (layout === 'writable' && flags.every((flag) => flag === null)) {
      for (const cell of cells) BytesWritable.write(body, keyValue(cell));
      output.writeInt(body.length);
    } else throw invalidValue('the layout protobuf, or writable without flags', layout);
    output.writeBytes(body.written());
  },
  sample(random) {
    const [row, family, qualifier, value] = [8, 1, 4, 16].map((length) =>
      Uint8Array.from({ length }, () => 97 + random() * 26),
    );
    const timestamp = BigInt(Math.floor(random() * 2e12));
    return { cells: [{ row, family, qualifier, timestamp, type: 'Put', value, tags: null }] };
  },
});
