// What the submitter and the tasks agree on.
//
// Map tasks sort and combine as they do locally, and Hadoop's shuffle carries the sorted segments in chunks. A chunk's
// key is its map task, segment and place, whose byte order is the order that the reducer needs. The reducer then merges
// as it does locally, so any comparator works, and so does the order of a key's values.

import { hashRange } from '../../bytes/arrays.js';
import { ByteReader } from '../../bytes/byte-reader.js';
import { ByteWriter } from '../../bytes/byte-writer.js';
import { SequenceFileError } from '../../errors.js';
import type { Input } from '../../storage/input.js';
import type { JobSettings } from '../tasks/run-task.js';

/** The folder that every task finds in its working directory. */
export const SHIPPED = 'seqfile';
/** Inside the output while the job runs. */
export const CONTROL = '_seqfile';
export const CHUNK_BYTES = 2 ** 20;
export const EXIT = { failed: 1, unreported: 3, oldNode: 125, noNode: 127 };

const COUNTER_GROUP = 'seqfile ';
const SALT_BYTES = 7;

export interface ShippedSettings extends JobSettings {
  /** Starts the lines that Streaming takes for reports. It is random, so that nothing the job prints is one. */
  reporter: string;
}

/** A key that sorts by `place`, and that Hadoop's HashPartitioner sends to `reducer`. */
export function chunkKey(reducer: number, ...place: [map: number, segment: number, chunk: number]): Uint8Array {
  const output = new ByteWriter();
  for (const number of place) output.writeInt(number);
  output.advance(SALT_BYTES);
  const key = output.written();
  // The hash is a polynomial in 31, so digits in that base add any number to it.
  let missing = (reducer - hashRange(key, 0, key.length)) >>> 0;
  for (let at = key.length - 1; missing > 0; at--, missing = Math.floor(missing / 31)) key[at] = missing % 31;
  return key;
}

/** The same for all chunks of one segment. */
export function segmentOf(key: Uint8Array): string {
  return key.subarray(0, 8).join();
}

/** The pairs of Streaming's `rawbytes`: each side is a 32-bit length and its bytes. */
export async function* readPairs(input: Input): AsyncGenerator<[key: Uint8Array, value: Uint8Array]> {
  let position = 0;
  const take = async (count: number) => {
    const bytes = await input.fill(position, count);
    if (bytes.length < count) throw new SequenceFileError('IO_ERROR', "Hadoop's stream to the task was cut short");
    position += count;
    return bytes.subarray(0, count);
  };
  const side = async () => take(new ByteReader(await take(4)).readInt());
  while ((await input.fill(position, 1)).length > 0) yield [await side(), await side()];
}

export function encodePair(key: Uint8Array, value: Uint8Array): Uint8Array {
  const output = new ByteWriter(8 + key.length + value.length);
  for (const side of [key, value]) {
    output.writeInt(side.length);
    output.writeBytes(side);
  }
  return output.written();
}

/** A counter's group or name without what Streaming or Hadoop's report would misread. */
function escapeName(name: string): string {
  return name.replace(
    /[%,=\p{Cc}]|^ | $|^$|[^\p{ASCII}]/gu,
    (character) => encodeURIComponent(character.toWellFormed()) || '%',
  );
}

function unescapeName(name: string): string {
  // Hadoop cuts long names, maybe inside an escape.
  return name === '%' ? '' : (new URLSearchParams(`=${name.replace(/[+&]/g, encodeURIComponent)}`).get('') ?? name);
}

export function counterReport(group: string, name: string, amount: number): string {
  return `counter:${COUNTER_GROUP}${escapeName(group)},${escapeName(name)},${amount}`;
}

/** Our counters, from the report that Hadoop's client prints. */
export function* reportedCounters(lines: readonly string[]): Generator<[group: string, name: string, amount: number]> {
  let group: string | undefined;
  for (const line of lines) {
    const counter = /^\t\t(.*)=(-?\d+)$/.exec(line);
    if (!counter)
      group = line.startsWith(`\t${COUNTER_GROUP}`) ? unescapeName(line.slice(1 + COUNTER_GROUP.length)) : undefined;
    else if (group !== undefined) yield [group, unescapeName(counter[1]), Number(counter[2])];
  }
}
