import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { KeyValue } from 'hadoop-seqfile';
import { Configuration, type InputFormat, type Properties } from 'hadoop-seqfile/mapreduce';
import { collect, scratchDirectory } from '../support/files.js';

export const MAX_SIZE = 'mapreduce.input.fileinputformat.split.maxsize';

/** A new directory that holds these files. */
export function directoryOf(files: Record<string, string | Uint8Array>): string {
  const directory = scratchDirectory();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), content);
  }
  return directory;
}

export function fileOf(content: string | Uint8Array, name = 'input'): string {
  return join(directoryOf({ [name]: content }), name);
}

/** The records of every split, as pairs. */
export async function readAll<K, V>(
  format: InputFormat<KeyValue<K, V>>,
  paths: string | string[],
  properties?: Properties,
): Promise<[K, V][]> {
  const options = { config: new Configuration(properties) };
  const pairs: [K, V][] = [];
  for (const split of await format.getSplits(paths, options)) {
    for (const { key, value } of await collect(format.read(split, options))) pairs.push([key, value]);
  }
  return pairs;
}

export async function readValues<V>(...given: Parameters<typeof readAll<unknown, V>>): Promise<V[]> {
  return (await readAll(...given)).map(([, value]) => value);
}
