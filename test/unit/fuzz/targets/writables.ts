import { equal } from 'node:assert/strict';
import { gzipSync } from 'node:zlib';
import * as seq from '../../../../dist/index.js';
import { serializedOperations } from '../../../../dist/writables/writable.js';
import { accepts, LIMITS, refusal, type Target } from '../target.js';

export const HIVE_COLUMNS =
  'id bigint, `a b` varchar(9), t timestamp, d date, n decimal(9,2), x double, ok boolean, raw binary, ' +
  'tags array<string>, m map<string,array<int>>, s struct<a:tinyint,b:float>';

export const EXPRESSIONS = [
  ...'text-bytes text-lossy jutf string32 char decimal date timestamp rest fixed(5) json(text) json(bytes)'.split(' '),
  ...'protobuf(bytes) array(text) varray(array(byte)) array2d(int) nullable(vlong) generic(int,text,map)'.split(' '),
  'com.acme.Row=struct(id:vint,name:text,at:timestamp,tags:varray(nullable(double)),more:optional(decimal))',
];

const SAMPLES = 24;

export function samplesOf(type: seq.AnyWritable): Uint8Array[] {
  const records = seq.generateRecords({ value: type, records: SAMPLES });
  return Array.from(records, ({ value }) => seq.serialize(type, value));
}

/** Layouts that we read and never write. */
function legacySeeds({ className }: seq.AnyWritable): Uint8Array[] {
  if (className !== seq.NutchParseText.className) return [];
  return [Buffer.concat([Uint8Array.of(1), seq.serialize(seq.BytesWritable, gzipSync('some old page'))])];
}

/** Runs every operation of a type on the same bytes, and says whether `read` took them. */
export function exercise(type: seq.AnyWritable, bytes: Uint8Array): boolean {
  const { skip, printText, printJson, hash, sortKey, compare } = serializedOperations(type);
  const open = () => new seq.ByteReader(bytes).limitTo(LIMITS);
  const [read, skipped, json] = [open(), open(), new seq.ByteWriter()];
  const isRead = accepts(() => type.read(read));
  const isSkipped = accepts(() => skip(skipped));
  if (isRead) equal(isSkipped && skipped.position, read.position, 'skip and read end in different places');
  if (accepts(() => printJson(open(), json, {}))) JSON.parse(new TextDecoder().decode(json.written()));
  accepts(() => printText(open(), new seq.ByteWriter()));
  accepts(() => hash?.(open()));
  accepts(() => sortKey?.(open(), new seq.ByteWriter()));
  accepts(() => compare?.(open(), open()));
  return isRead;
}

/** A payload's contents are mutated inside a sound container, as few changes would get past its length otherwise. */
function payloadTarget(name: string, type: seq.AnyWritable, more: string[] = []): Target {
  const holder = (
    type.className === seq.Text.className ? seq.TextAsBytes : seq.BytesWritable
  ) as seq.Writable<Uint8Array>;
  const contents = samplesOf(type).map((sample) => seq.deserialize(holder, sample));
  return {
    name: `payload ${name}`,
    seeds: [...contents, ...more.map((text) => Buffer.from(text))],
    run: (input) => exercise(type, seq.serialize(holder, input)),
  };
}

export async function writableTargets(): Promise<Target[]> {
  const { types } = seq.defaultRegistry as unknown as { types: Map<string, unknown> };
  const targets: Target[] = [];
  for (const name of [...types.keys(), ...EXPRESSIONS]) {
    const type = seq.defaultRegistry.get(name) ?? seq.parseType(name);
    await seq.defaultRegistry.load(type);
    targets.push({ name, seeds: [...samplesOf(type), ...legacySeeds(type)], run: (input) => exercise(type, input) });
  }
  const documents = [
    '{"a":[1,-2.5e3,{"__proto__":null}],"b":"\\u00e9\\n","c":12345678901234567890}',
    '[[{"a":[true]}]]',
  ];
  return [
    ...targets,
    payloadTarget(
      'json',
      seq.json(seq.Text),
      documents.flatMap((text) => new Array(SAMPLES).fill(text)),
    ),
    payloadTarget(
      'protobuf',
      seq.protobuf(seq.BytesWritable),
      new Array(SAMPLES).fill('\x0a\x08\x12\x02hi\x1a\x02\x08\x01\x15abcd\x19abcdefgh'),
    ),
    payloadTarget('hive', seq.hive(seq.Text, HIVE_COLUMNS)),
    payloadTarget('escaped hive', seq.hive(seq.BytesWritable, HIVE_COLUMNS, { escape: '\\' })),
    payloadTarget('gb18030', seq.encoded(seq.Text, 'gb18030')),
    payloadTarget('utf-16', seq.encoded(seq.BytesWritable, 'utf-16le')),
  ];
}

export async function guessTargets(): Promise<Target[]> {
  const types = ['struct(a:int,b:text)', 'struct(a:vlong,b:array(short),c:double)', 'protobuf(bytes)', 'json(text)'];
  const run: Target['run'] = async (input) => {
    const samples = [input, input.subarray(0, input.length >> 1)].slice(0, 1 + (input.length & 1));
    const guesses = await seq
      .describePayload(samples)
      .then(() => seq.guessLayouts(samples))
      .catch(refusal);
    // A guess promises to read every sample exactly.
    for (const { expression } of guesses || [])
      for (const sample of samples) seq.deserialize(seq.parseType(expression), sample);
    return guesses !== false && guesses.length > 0;
  };
  return [{ name: 'guessLayouts', seeds: types.flatMap((type) => samplesOf(seq.parseType(type))), run }];
}
