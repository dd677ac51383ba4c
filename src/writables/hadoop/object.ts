import type { ByteReader } from '../../bytes/byte-reader.js';
import { type ByteWriter, checkBytes } from '../../bytes/byte-writer.js';
import { parseBase64 } from '../../bytes/text.js';
import { invalidValue } from '../../errors.js';
import { checkList, checkMembers } from '../shape.js';
import { UTF8 } from '../text.js';
import type { AnyWritable } from '../writable.js';
import {
  badRecord,
  type ClassedValue,
  type Classes,
  type Composite,
  checkCount,
  fullName,
  IO,
  jsonOf,
  jsonText,
  memberType,
  parsedBy,
  textOf,
} from './members.js';
import { ArrayPrimitiveWritable, PRIMITIVES, type PrimitiveArray } from './primitives.js';
import { sampleMember } from './samples.js';

/** What an ObjectWritable holds. `class` is the declared class, such as `int`, `java.lang.String` or `[I`. */
export interface ObjectValue extends ClassedValue {
  /** The class of a Writable, if that is not `class` or if it reads as `null`. Without it, `null` is Java's null. */
  instanceClass?: string;
  /** `enum` for the name of a constant, and `compact` for a primitive array that is stored without a class per item. */
  form?: 'enum' | 'compact';
}

const STRING = 'java.lang.String';
const WRITABLE = `${IO}Writable`;
const NULL_INSTANCE = `${IO}ObjectWritable$NullInstance`;
const COMPACT = `${IO}ArrayPrimitiveWritable$Internal`;
const INTERFACES = [WRITABLE, `${IO}WritableComparable`];
const BY_LETTER = new Map([...PRIMITIVES].map(([name, { letter }]) => [letter, name]));

/** The Writable of a class whose values follow its name directly. */
function plainType(name: string): AnyWritable | undefined {
  return name === STRING ? UTF8 : PRIMITIVES.get(name)?.type;
}

function componentOf(arrayClass: string): string {
  const rest = arrayClass.slice(1);
  return BY_LETTER.get(rest) ?? (rest.startsWith('L') ? rest.slice(1, -1) : rest);
}

function readObject(classes: Classes, input: ByteReader): ObjectValue {
  const name = input.readUTF();
  const plain = plainType(name);
  if (plain) return { class: name, value: plain.read(input) };
  if (name === 'void') return { class: name, value: null };
  if (name === COMPACT) {
    const { type, values } = ArrayPrimitiveWritable.read(input);
    return { class: `[${PRIMITIVES.get(type)?.letter}`, value: values, form: 'compact' };
  }
  if (name.startsWith('[')) return { class: name, value: input.nested(() => readArray(classes, input, name)) };
  const next = input.readUTF();
  if (next === NULL_INSTANCE) return { class: input.readUTF(), value: null };
  // Nothing marks an enum, but the name of a constant has no package.
  const isWritable = next.includes('.') || next === name || INTERFACES.includes(name) || classes.get(name);
  if (!isWritable) return { class: name, value: next, form: 'enum' };
  const value = input.nested(() => memberType(classes, next).read(input));
  return next === name && value !== null ? { class: name, value } : { class: name, value, instanceClass: next };
}

function readArray(classes: Classes, input: ByteReader, name: string): unknown {
  const component = componentOf(name);
  const items: ObjectValue[] = [];
  for (let left = checkCount(input, input.readInt(), 2); left > 0; left--) items.push(readObject(classes, input));
  if (!plainType(component)) return items;
  const values = items.map((item) => {
    if (item.class === component && (item.value !== null || component === STRING)) return item.value;
    throw badRecord(`an array of ${component} holds something else`);
  });
  return component === 'byte' ? Uint8Array.from(values as number[]) : values;
}

function checkObject(classes: Classes, object: unknown): ObjectValue {
  const members = checkMembers(object, ['class', 'value', 'instanceClass', 'form']);
  const { value, instanceClass, form } = members;
  const name = fullName(classes, members.class);
  const isArray = name.startsWith('[');
  const isInstance = !isArray && !plainType(name) && name !== 'void';
  if (value === undefined) throw invalidValue('a value, or null', value);
  if (name === 'void' && value !== null) throw invalidValue('null for void', value);
  if (instanceClass !== undefined) {
    if (!isInstance || form !== undefined) throw invalidValue('an instanceClass only for a Writable', instanceClass);
    return { class: name, value, instanceClass: fullName(classes, instanceClass) };
  }
  if (form === undefined) return { class: name, value };
  if (form === 'enum' && isInstance) return { class: name, value, form };
  if (form === 'compact' && isArray && PRIMITIVES.has(componentOf(name))) return { class: name, value, form };
  throw invalidValue('the form enum for an enum, or compact for a primitive array', form);
}

function writeObject(classes: Classes, output: ByteWriter, object: unknown): void {
  const { class: name, value, instanceClass, form } = checkObject(classes, object);
  if (value === null && instanceClass === undefined) {
    for (const text of [WRITABLE, NULL_INSTANCE, name]) UTF8.write(output, text);
    return;
  }
  UTF8.write(output, form === 'compact' ? COMPACT : name);
  const plain = form === 'enum' ? UTF8 : plainType(name);
  if (plain) {
    plain.write(output, value);
  } else if (form === 'compact') {
    ArrayPrimitiveWritable.write(output, { type: componentOf(name), values: value } as PrimitiveArray);
  } else if (name.startsWith('[')) {
    const component = componentOf(name);
    const items = checkList(component === 'byte' ? new Int8Array(checkBytes(value)) : value);
    output.writeInt(items.length);
    for (const item of items) {
      if (item === null && PRIMITIVES.has(component)) throw invalidValue(`a ${component}`, item);
      writeObject(classes, output, plainType(component) ? { class: component, value: item } : item);
    }
  } else {
    UTF8.write(output, instanceClass ?? name);
    memberType(classes, instanceClass ?? name).write(output, value);
  }
}

/** Rebuilds an object, with `change` applied to each Writable or primitive in it. */
function convert(classes: Classes, given: unknown, change: typeof jsonOf): ObjectValue {
  const object = checkObject(classes, given);
  const { class: name, value, instanceClass, form } = object;
  if (value === null || form === 'enum') return object;
  if (name === '[B') return { ...object, value: typeof value === 'string' ? parseBase64(value) : value };
  if (!name.startsWith('[')) {
    return { ...object, value: change(plainType(name) ?? memberType(classes, instanceClass ?? name), value) };
  }
  const plain = plainType(componentOf(name));
  const items = checkList(value).map((item) => (plain ? change(plain, item) : convert(classes, item, change)));
  return { ...object, value: items };
}

function objectText(classes: Classes, object: ObjectValue): string {
  const { class: name, value, instanceClass, form } = object;
  const kind = PRIMITIVES.has(name) || name === 'void' ? '' : INTERFACES.includes(name) ? 'interface ' : 'class ';
  let text: string;
  if (form === 'enum' || (value === null && instanceClass === undefined)) text = String(value);
  else if (name.startsWith('[')) text = jsonText(convert(classes, object, jsonOf).value);
  else text = textOf(plainType(name) ?? memberType(classes, instanceClass ?? name), value);
  return `OW[class=${kind}${name},value=${text}]`;
}

export function objectWritable(classes: Classes): Composite<ObjectValue> {
  return {
    className: `${IO}ObjectWritable`,
    shape: 'variant',
    withRegistry: objectWritable,
    read: (input) => readObject(classes, input),
    write: (output, object) => writeObject(classes, output, object),
    toText: (object) => objectText(classes, object),
    toJson: (object) => convert(classes, object, jsonOf),
    fromJson: (json) => convert(classes, json, parsedBy),
    sample: sampleMember,
  };
}
