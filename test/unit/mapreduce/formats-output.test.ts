import { gunzipSync, inflateSync } from 'node:zlib';
import { IntWritable, NullWritable, SequenceFileReader, serialize, Text } from 'hadoop-seqfile';
import {
  Configuration,
  nLineInput,
  type OutputFormat,
  type Properties,
  type RecordTypes,
  sequenceFileOutput,
  textInput,
  textOutput,
} from 'hadoop-seqfile/mapreduce';
import { describe, expect, test } from 'vitest';
import { ColumnWriter } from '../../../dist/bytes/column.js';
import { chooseOutput } from '../../../dist/mapreduce/output/choose.js';
import { CODECS, collect, fault, fromHex, rows, TYPES } from '../support/files.js';
import { fileOf, MAX_SIZE, readValues } from './formats-support.js';

const OUT = 'mapreduce.output.fileoutputformat';

async function writePart(
  format: OutputFormat,
  records: { key: unknown; value: unknown }[],
  properties: Properties = {},
  types: RecordTypes = TYPES,
) {
  const config = new Configuration(properties);
  const chosen = chooseOutput(format, config);
  await chosen.check?.(types, config);
  const chunks: Uint8Array[] = [];
  let name = '';
  const create = async (path: string) => {
    name = path;
    return { write: (bytes: Uint8Array) => void chunks.push(bytes), commit() {}, abort() {} };
  };
  const writer = await chosen.open({ name: 'part', types, config, create });
  for (let start = 0; start < records.length; start += 5000) {
    const column = new ColumnWriter();
    for (const record of records.slice(start, start + 5000)) {
      for (const side of ['key', 'value'] as const) {
        column.output.writeBytes(serialize(types[side], record[side]));
        column.endEntry();
      }
    }
    await writer.write(column.take());
  }
  await writer.close();
  return { name, bytes: Buffer.concat(chunks) };
}

const linesOf = (count: number) => rows(count).map(({ key, value }) => `${key}\t${value}`);

test('text leaves out a NullWritable side with the separator', async () => {
  const print = async (key: unknown, value: unknown, properties?: Properties) => {
    const types = { key: key === null ? NullWritable : Text, value: value === null ? NullWritable : IntWritable };
    return String((await writePart(textOutput({ separator: '→' }), [{ key, value }], properties, types)).bytes);
  };
  expect([await print('a', 1), await print('a', null), await print(null, 1)]).toEqual(['a→1\n', 'a\n', '1\n']);
  expect(await print(null, null)).toBe('');
  expect(await print('a', 1, { 'mapred.textoutputformat.separator': '' })).toBe('a1\n');
});

test.each([
  [{}, {}, 'none', undefined],
  [{}, { 'mapred.output.compress': true }, 'record', 'DefaultCodec'],
  [{}, { [`${OUT}.compress.codec`]: 'gzip', [`${OUT}.compress.type`]: 'BLOCK' }, 'none', undefined],
  [{ codec: 'gzip', level: 1 }, { [`${OUT}.compress.codec`]: 'snappy' }, 'block', 'SnappyCodec'],
  [{ codec: 'gzip' }, { [`${OUT}.compress.type`]: 'RECORD' }, 'record', 'GzipCodec'],
  [{ codec: 'gzip' }, { [`${OUT}.compress`]: false }, 'none', undefined],
] as const)('a SequenceFile with %j and %j is %s', async (options, properties, compression, codec) => {
  const reader = await SequenceFileReader.open(
    (await writePart(sequenceFileOutput(options), rows(9), properties)).bytes,
  );
  expect([reader.header.compression, reader.header.codecClass?.split('.').at(-1)]).toEqual([compression, codec]);
  expect(await collect(reader)).toEqual(rows(9));
});

test.each([
  { [`${OUT}.compress.codec`]: 'a.Codec' },
  { [`${OUT}.compress.codec`]: 'lzo' },
  { 'seqfile.output.format': 'csv' },
])('%j is refused', async (properties) => {
  for (const format of [textOutput(), sequenceFileOutput()]) {
    const writing = writePart(format, [], { [`${OUT}.compress`]: true, ...properties });
    await expect(writing).rejects.toMatchObject(fault('INVALID_OPTION'));
  }
});

test('the other kind of output keeps the types', async () => {
  const format = textOutput(TYPES);
  const choose = (kind: string) => chooseOutput(format, new Configuration({ 'seqfile.output.format': kind }));
  expect(choose('text')).toBe(format);
  expect(choose('sequence-file').types).toEqual(TYPES);
  expect((await writePart(choose('sequence-file'), [])).bytes.toString('latin1', 0, 3)).toBe('SEQ');
});

describe('compressed text', () => {
  test.each(CODECS)('%s is read back unsplit, with the streams that follow it', async (codec) => {
    const level = codec === 'bzip2' ? 1 : undefined;
    const { name, bytes } = await writePart(textOutput({ codec, level }), rows(40_000));
    const empty = (await writePart(textOutput({ codec }), [])).bytes;
    const path = fileOf(Buffer.concat([empty, bytes, empty, bytes]), name.toUpperCase());
    const lines = await readValues(textInput(), path, { [MAX_SIZE]: 1000 });
    expect(lines.join('\n') === [...linesOf(40_000), ...linesOf(40_000)].join('\n')).toBe(true);
    expect(await readValues(textInput(), fileOf(empty, name))).toEqual([]);
  });

  test.each(CODECS)('%s that is cut, extended or damaged is an error', async (codec) => {
    const { name, bytes } = await writePart(textOutput({ codec }), rows(5));
    expect(await readValues(nLineInput({ lines: 2 }), fileOf(bytes, name))).toEqual(linesOf(5));
    const broken = [...bytes.keys()].map((length) => bytes.subarray(0, length));
    broken.push(Buffer.concat([bytes, Buffer.from('trailing bytes')]), Buffer.from(bytes).fill(0xff, 8, 20));
    for (const content of broken) {
      const file = fileOf(content, name);
      await expect(readValues(textInput(), file)).rejects.toMatchObject({ code: 'BAD_COMPRESSED_DATA', file });
    }
  });

  test.each([
    ['gzip', gunzipSync],
    ['zlib', inflateSync],
  ] as const)('%s output is one ordinary stream', async (codec, decompress) => {
    const { bytes } = await writePart(textOutput({ codec }), rows(40_000));
    expect(String(decompress(bytes)) === `${linesOf(40_000).join('\n')}\n`).toBe(true);
  });

  test('LZO is read', async () => {
    const file = fileOf(fromHex('000000040000000815610a620a110000'), 'a.lzo_deflate');
    expect(await readValues(textInput(), file)).toEqual(['a', 'b']);
  });

  test.each(['a.lzo', 'a.XZ', 'a.zip', 'frame.lz4'])('%s is refused', async (name) => {
    await expect(readValues(textInput(), fileOf(fromHex('04224d18'), name))).rejects.toMatchObject(
      fault('UNKNOWN_CODEC'),
    );
  });
});
