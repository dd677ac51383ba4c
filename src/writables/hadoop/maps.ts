import { toBase64 } from '#utf8';
import { ByteReader } from '../../bytes/byte-reader.js';
import type { ByteWriter } from '../../bytes/byte-writer.js';
import { invalidValue, SequenceFileError } from '../../errors.js';
import { checkList, checkMembers } from '../shape.js';
import { serialize, serializedOperations } from '../writable.js';
import { idOf, type Member, memberFinder, memberOf, readClassTable, writeClassTable } from './class-table.js';
import {
  type Classes,
  type Composite,
  checkCount,
  classOf,
  fullName,
  hashMapOrder,
  IO,
  jsonOf,
  jsonText,
  memberType,
  parsedBy,
  textOf,
} from './members.js';
import { sampleList, sampleMember, sampleWord } from './samples.js';

/** One entry of a MapWritable or SortedMapWritable, with the Java classes of its two sides. */
export interface MapEntry {
  key: unknown;
  value: unknown;
  keyClass: string;
  valueClass: string;
}

/** A map, as writing takes it. A string, bigint, boolean, Uint8Array or null needs no class. */
export type MapInput = readonly (Pick<MapEntry, 'key' | 'value'> & Partial<MapEntry>)[] | ReadonlyMap<unknown, unknown>;

const TEXT = 'org.apache.hadoop.io.Text';
const MEMBERS = ['key', 'value', 'keyClass', 'valueClass'];

function listOf(map: unknown): readonly unknown[] {
  return map instanceof Map ? Array.from(map, ([key, value]) => ({ key, value })) : checkList(map);
}

function entriesOf(classes: Classes, map: unknown): MapEntry[] {
  return listOf(map).map((entry) => {
    const { key, value, keyClass, valueClass } = checkMembers(entry, MEMBERS);
    return { key, value, keyClass: classOf(classes, keyClass, key), valueClass: classOf(classes, valueClass, value) };
  });
}

function entryReader(classes: Classes): (input: ByteReader) => MapEntry[] {
  const find = memberFinder(classes);
  const readEntries = (input: ByteReader) => {
    const declared = readClassTable(input);
    const entries: MapEntry[] = [];
    for (let left = checkCount(input, input.readInt(), 2); left > 0; left--) {
      const keyMember = find(input.readUnsignedByte(), declared);
      const key = keyMember.type.read(input);
      const { name, type } = find(input.readUnsignedByte(), declared);
      entries.push({ key, value: type.read(input), keyClass: keyMember.name, valueClass: name });
    }
    return entries;
  };
  return (input) => input.nested(() => readEntries(input));
}

function inKeyOrder(classes: Classes, entries: MapEntry[]): MapEntry[] {
  if (entries.length < 2) return entries;
  const { keyClass } = entries[0];
  const other = entries.find((entry) => entry.keyClass !== keyClass);
  if (other) throw invalidValue(`every key of a sorted map to be a ${keyClass}`, other.keyClass);
  const type = memberType(classes, keyClass);
  const { compare } = serializedOperations(type);
  // Hadoop sorts the keys again as it reads, so a class whose order is unknown here keeps the order given.
  if (!compare) return entries;
  return entries
    .map((entry) => ({ entry, key: new ByteReader(serialize(type, entry.key)) }))
    .sort((a, b) => {
      a.key.position = b.key.position = 0;
      return compare(a.key, b.key);
    })
    .map(({ entry }) => entry);
}

function entryWriter(classes: Classes): (output: ByteWriter, entries: readonly unknown[]) => void {
  const known = new Map<unknown, Member>();
  const learn = (name: unknown) => known.set(name, memberOf(classes, fullName(classes, name))).get(name) as Member;
  let text: Member | undefined;
  const memberFor = (given: unknown, value: unknown) => {
    if (given === undefined && typeof value === 'string') {
      text ??= learn(TEXT);
      return text;
    }
    const name = given === undefined ? classOf(classes, given, value) : given;
    return known.get(name) ?? learn(name);
  };
  return (output, entries) => {
    const members = new Array<Member>(2 * entries.length);
    for (let index = 0; index < entries.length; index++) {
      const { key, value, keyClass, valueClass } = checkMembers(entries[index], MEMBERS);
      members[2 * index] = memberFor(keyClass, key);
      members[2 * index + 1] = memberFor(valueClass, value);
    }
    writeEntries(output, entries as MapEntry[], members);
  };
}

/** `members` has the class of each key and each value in turn. */
function writeEntries(output: ByteWriter, entries: readonly MapEntry[], members: readonly Member[]): void {
  const declared = writeClassTable(output, members);
  output.writeInt(entries.length);
  const seen = new Array<unknown>(entries.length);
  for (let index = 0; index < entries.length; index++) {
    const { key, value } = entries[index];
    const { name, type } = members[2 * index];
    const start = output.length;
    output.put(idOf(members[2 * index], declared));
    type.write(output, key);
    // Hadoop would drop the first of two equal keys. Those of a class without a hash code are never equal.
    const isText = typeof key === 'string' && name === TEXT;
    // The lone surrogate keeps these apart from any Text.
    seen[index] = isText ? key : type.hash ? `\ud800${toBase64(output.bytes.subarray(start, output.length))}` : index;
    const member = members[2 * index + 1];
    output.put(idOf(member, declared));
    member.type.write(output, value);
  }
  const repeated = firstRepeat(seen);
  if (repeated >= 0) throw invalidValue('each key of a map only once', entries[repeated].key);
}

function firstRepeat(items: readonly unknown[]): number {
  // For a few items, searching is cheaper than making a Set.
  if (items.length <= 16) {
    for (let index = 1; index < items.length; index++)
      for (let earlier = 0; earlier < index; earlier++) if (items[earlier] === items[index]) return index;
    return -1;
  }
  const seen = new Set<unknown>();
  return items.findIndex((item) => seen.size === seen.add(item).size);
}

/** MapWritable, or SortedMapWritable. */
export function mapWritable(classes: Classes, sorted: boolean): Composite<MapEntry[], MapInput> {
  const className = `${IO}${sorted ? 'Sorted' : ''}MapWritable`;
  const convert = (entries: MapEntry[], change: typeof jsonOf) =>
    entries.map(({ key, value, keyClass, valueClass }) => ({
      key: change(memberType(classes, keyClass), key),
      value: change(memberType(classes, valueClass), value),
      keyClass,
      valueClass,
    }));
  const hashOf = (name: string, value: unknown) => {
    const type = memberType(classes, name);
    if (type.hash) return type.hash(value);
    throw new SequenceFileError('UNSUPPORTED', `a map that holds a ${name} has no stable hash code`);
  };
  const hash = (entries: MapEntry[]) =>
    entries.reduce(
      (sum, entry) => (sum + (hashOf(entry.keyClass, entry.key) ^ hashOf(entry.valueClass, entry.value))) | 0,
      sorted ? 0 : 1,
    );
  const hasHash = (name: string, value: unknown): boolean => {
    const isMap = name === `${IO}MapWritable` || name === `${IO}SortedMapWritable`;
    return isMap ? allHaveHash(value as MapEntry[]) : memberType(classes, name).hash !== undefined;
  };
  const allHaveHash = (entries: MapEntry[]) =>
    entries.every((entry) => hasHash(entry.keyClass, entry.key) && hasHash(entry.valueClass, entry.value));
  const sortedText = (entries: MapEntry[]) =>
    allHaveHash(entries) ? `${className}@${(hash(entries) >>> 0).toString(16)}` : jsonText(convert(entries, jsonOf));
  const plainText = (entries: MapEntry[]) => {
    const stable = entries.every(({ keyClass, key }) => hasHash(keyClass, key));
    const ordered = stable ? hashMapOrder(entries, ({ keyClass, key }) => hashOf(keyClass, key)) : entries;
    const pairs = convert(ordered, textOf).map(({ key, value }) => `${key}=${value}`);
    return `{${pairs.join(', ')}}`;
  };
  const write = entryWriter(classes);
  return {
    className,
    shape: 'variant',
    withRegistry: (registry: Classes) => mapWritable(registry, sorted),
    read: entryReader(classes),
    write: (output, map) => write(output, sorted ? inKeyOrder(classes, entriesOf(classes, map)) : listOf(map)),
    hash,
    toText: sorted ? sortedText : plainText,
    toJson: (entries) => convert(entries, jsonOf),
    fromJson: (json) => convert(entriesOf(classes, json), parsedBy),
    sample: (random) =>
      sampleList(random, (index) => {
        const { class: valueClass, value } = sampleMember(random);
        return { key: `${index}${sampleWord(random)}`, value, keyClass: TEXT, valueClass };
      }),
  };
}
