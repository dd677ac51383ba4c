// The composites whose member classes are in the Java code and not in the file.

import { invalidValue, SequenceFileError } from '../../errors.js';
import { childHooks } from '../compose.js';
import { randomValue } from '../random.js';
import { checkList, checkMembers } from '../shape.js';
import { ANONYMOUS, type AnyWritable, canBeEmpty, checkWritable, type Writable } from '../writable.js';
import { badRecord, type ClassedValue, checkCount, IO, jsonOf, parsedBy, textOf } from './members.js';
import { sampleList } from './samples.js';

const MAX_CHOICES = 256;

/** A TwoDArrayWritable of `element`: an array of rows, which may differ in length. */
export function twoDArray<T, In>(element: Writable<T, In>): Writable<T[][], readonly (readonly In[])[]> {
  if (canBeEmpty(checkWritable('the element of twoDArray', element))) {
    throw new SequenceFileError('INVALID_OPTION', 'the elements of twoDArray must take at least a byte');
  }
  const convert = (rows: unknown, change: typeof jsonOf) =>
    checkList(rows).map((row) => checkList(row).map((item) => change(element, item) as In));
  return {
    className: ANONYMOUS,
    shape: { list: { list: element.shape ?? 'variant' } },
    ...childHooks([element], ([bound]) => twoDArray(bound as Writable<T, In>)),
    read(input) {
      const lengths = Array.from({ length: checkCount(input, input.readInt(), 4) }, () => input.readInt());
      const total = lengths.reduce((sum, length) => sum + checkCount(input, length, 0), 0);
      checkCount(input, total, 1);
      return lengths.map((length) => Array.from({ length }, () => element.read(input)));
    },
    write(output, value) {
      const rows = checkList(value).map(checkList);
      output.writeInt(rows.length);
      for (const row of rows) output.writeInt(row.length);
      for (const row of rows) for (const item of row) element.write(output, item as In);
    },
    toJson: (rows) => convert(rows, jsonOf),
    fromJson: (json) => convert(json, parsedBy),
    sample: (random) => sampleList(random, () => sampleList(random, () => randomValue(element, random))),
  };
}

/** A GenericWritable whose `getTypes()` lists `types`, in this order. A value is `{ class, value }`. */
export function generic(...types: AnyWritable[]): Writable<ClassedValue> {
  const names = types.map((type) => checkWritable('each type of generic', type).className);
  if (types.length === 0 || types.length > MAX_CHOICES || new Set([ANONYMOUS, ...names]).size <= names.length) {
    const reason = `generic takes from 1 to ${MAX_CHOICES} types, each with a class name of its own`;
    throw new SequenceFileError('INVALID_OPTION', reason);
  }
  const indexOf = (member: unknown) => {
    const name = checkMembers(member, ['class', 'value']).class as string;
    const index = names.indexOf(names.includes(name) ? name : IO + name);
    if (index < 0) throw invalidValue(`one of the classes ${names.join(', ')}`, name);
    return index;
  };
  const convert = (member: unknown, change: typeof jsonOf) => {
    const index = indexOf(member);
    return { class: names[index], value: change(types[index], (member as ClassedValue).value) };
  };
  return {
    className: ANONYMOUS,
    shape: 'variant',
    ...childHooks(types, (bound) => generic(...bound)),
    read(input) {
      const index = input.readUnsignedByte();
      if (index >= types.length) throw badRecord(`it holds type ${index}, counted from 0, of ${types.length} declared`);
      return { class: names[index], value: types[index].read(input) };
    },
    write(output, member) {
      const index = indexOf(member);
      output.put(index);
      types[index].write(output, member.value);
    },
    toText: (member) => `GW[class=${member.class},value=${convert(member, textOf).value}]`,
    toJson: (member) => convert(member, jsonOf),
    fromJson: (json) => convert(json, parsedBy),
    sample(random) {
      const index = Math.floor(random() * types.length);
      return { class: names[index], value: randomValue(types[index], random) };
    },
  };
}
