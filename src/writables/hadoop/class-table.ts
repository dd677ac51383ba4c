import type { ByteReader } from '../../bytes/byte-reader.js';
import type { ByteWriter } from '../../bytes/byte-writer.js';
import { invalidValue } from '../../errors.js';
import type { AnyWritable } from '../writable.js';
import { badRecord, type Classes, checkCount, IO, memberType } from './members.js';

const FIRST_BUILT_IN = 0x81;
const MAX_CLASSES = 127;
const BUILT_IN = (
  'ArrayWritable BooleanWritable BytesWritable FloatWritable IntWritable LongWritable MapWritable MD5Hash ' +
  'NullWritable ObjectWritable SortedMapWritable Text TwoDArrayWritable VIntWritable VLongWritable'
)
  .split(' ')
  .map((name) => IO + name);
const BUILT_IN_IDS = new Map(BUILT_IN.map((name, index) => [name, FIRST_BUILT_IN + index]));

/** The class of a key or a value. */
export interface Member {
  name: string;
  type: AnyWritable;
  /** Its id in every map, or 0 if each map must declare it. */
  builtInId: number;
}

export function memberOf(classes: Classes, name: string): Member {
  return { name, type: memberType(classes, name), builtInId: BUILT_IN_IDS.get(name) ?? 0 };
}

/** The names of the classes that one map declares, by id. */
type Declared = readonly (string | undefined)[];

const NONE: Declared = [];

export function readClassTable(input: ByteReader): Declared {
  const count = checkCount(input, input.readByte(), 3);
  if (count === 0) return NONE;
  const names: string[] = [];
  for (let i = 0; i < count; i++) {
    const id = input.readUnsignedByte();
    if (names[id] !== undefined || BUILT_IN[id - FIRST_BUILT_IN]) throw badRecord(`the class id ${id} is used twice`);
    names[id] = input.readUTF();
  }
  return names;
}

/** Returns what finds the class of an id. Classes are looked up at first use, as a map may hold itself. */
export function memberFinder(classes: Classes): (id: number, declared: Declared) => Member {
  const builtIn = new Array<Member | undefined>(256).fill(undefined);
  const find = (id: number, declared: Declared) => {
    const name = declared[id] ?? BUILT_IN[id - FIRST_BUILT_IN];
    if (name === undefined) throw badRecord(`the class id ${id} is not in the map's class table`);
    const member = memberOf(classes, name);
    if (declared[id] === undefined) builtIn[id] = member;
    return member;
  };
  return (id, declared) => builtIn[id] ?? find(id, declared);
}

// Hadoop reads every record into the same map, which fails if an id changes its class. So ids last as long as the output.
const tables = new WeakMap<ByteWriter, string[]>();

/** The id of a member in a map whose table holds `declared`. */
export function idOf({ name, builtInId }: Member, declared: Declared): number {
  return builtInId || declared.indexOf(name) + 1;
}

/** Writes a table that has each of `members`, and returns the names in it. An id is a name's place, from 1. */
export function writeClassTable(output: ByteWriter, members: readonly Member[]): Declared {
  if (members.every(({ builtInId }) => builtInId > 0)) {
    output.put(0);
    return NONE;
  }
  const needed = new Set(members.filter(({ builtInId }) => builtInId === 0).map(({ name }) => name));
  if (needed.size > MAX_CLASSES) throw invalidValue(`at most ${MAX_CLASSES} further classes in a map`, needed.size);
  let table = [...new Set([...(tables.get(output) ?? []), ...needed])];
  if (table.length > MAX_CLASSES) table = [...needed];
  tables.set(output, table);
  const count = table.findLastIndex((name) => needed.has(name)) + 1;
  output.put(count);
  for (let id = 1; id <= count; id++) {
    output.put(id);
    output.writeUTF(table[id - 1]);
  }
  return table;
}
