import type { ByteReader } from '../../bytes/byte-reader.js';
import type { ByteWriter } from '../../bytes/byte-writer.js';
import { checkList, checkMembers } from '../shape.js';
import { type Classes, type Composite, checkCount, classOf, jsonOf, memberType, parsedBy, textOf } from './members.js';
import { sampleList, sampleMember } from './samples.js';

/** One position of a TupleWritable. An empty one has a class and no `value`. */
export interface TupleSlot {
  class: string;
  value?: unknown;
}

const FIRST_WORD = 64;

/** The presence of `width` slots from `start`, lowest bit first. */
function maskOf(slots: readonly TupleSlot[], start: number, width: number): bigint {
  return slots
    .slice(start, start + width)
    .reduceRight((mask, { value }) => 2n * mask + BigInt(value !== undefined), 0n);
}

function readSlots(classes: Classes, input: ByteReader): TupleSlot[] {
  const count = checkCount(input, input.readVInt(), 1);
  const first = input.readVLong();
  const rest = input.readBytes(Math.max(0, Math.ceil((count - FIRST_WORD) / 8)));
  const names = Array.from({ length: count }, () => input.readText());
  return names.map((name, index) => {
    const present = index < FIRST_WORD ? (first >> BigInt(index)) & 1n : (rest[(index >> 3) - 8] >> (index & 7)) & 1;
    return present ? { class: name, value: memberType(classes, name).read(input) } : { class: name };
  });
}

function checkSlots(classes: Classes, tuple: unknown): TupleSlot[] {
  return checkList(tuple).map((slot) => {
    const { class: name, value } = checkMembers(slot, ['class', 'value']);
    return { class: classOf(classes, name, value), value };
  });
}

function writeSlots(classes: Classes, output: ByteWriter, slots: TupleSlot[]): void {
  output.writeVInt(slots.length);
  output.writeVLong(BigInt.asIntN(64, maskOf(slots, 0, FIRST_WORD)));
  for (let start = FIRST_WORD; start < slots.length; start += 8) output.put(Number(maskOf(slots, start, 8)));
  for (const slot of slots) output.writeText(slot.class);
  for (const { class: name, value } of slots) if (value !== undefined) memberType(classes, name).write(output, value);
}

/** Java's hash code of the BitSet of slots that are filled. */
function hash(slots: TupleSlot[]): number {
  let code = 1234n;
  for (let word = 0; 64 * word < slots.length; word++) code ^= maskOf(slots, 64 * word, 64) * BigInt(word + 1);
  return Number(BigInt.asIntN(32, (code >> 32n) ^ code));
}

export function tupleWritable(classes: Classes, className: string): Composite<TupleSlot[], readonly TupleSlot[]> {
  const convert = (slots: TupleSlot[], change: typeof jsonOf): TupleSlot[] =>
    slots.map(({ class: name, value }) =>
      value === undefined ? { class: name } : { class: name, value: change(memberType(classes, name), value) },
    );
  return {
    className,
    shape: 'variant',
    withRegistry: (registry: Classes) => tupleWritable(registry, className),
    read: (input) => input.nested(() => readSlots(classes, input)),
    write: (output, tuple) => writeSlots(classes, output, checkSlots(classes, tuple)),
    hash,
    toText: (slots) =>
      `[${convert(slots, textOf)
        .map(({ value }) => value ?? '')
        .join(',')}]`,
    toJson: (slots) => convert(slots, jsonOf),
    fromJson: (json) => convert(checkSlots(classes, json), parsedBy),
    sample: (random) => sampleList(random, () => sampleMember(random)),
  };
}
