import { join } from 'node:path';
import { BytesWritable, defineCodec, encodeSequenceFile, NullWritable, Text, TextAsBytes } from 'hadoop-seqfile';
import {
  Configuration,
  keyValueTextInput,
  nLineInput,
  sequenceFileAsBinaryInput,
  sequenceFileAsTextInput,
  sequenceFileInput,
  textInput,
} from 'hadoop-seqfile/mapreduce';
import { describe, expect, test } from 'vitest';
import { collect, encodeRows, fault, fromHex, rows, TYPES } from '../support/files.js';
import { directoryOf, fileOf, MAX_SIZE, readAll, readValues } from './formats-support.js';

const ENCODING = 'seqfile.input.encoding';

describe('text', () => {
  test.each([
    ['a\n\nbé\nccc\n', undefined],
    ['\ra\r\rbb\rc', undefined],
    ['\ufeffa\r\n\r\nb\n\r\r\ncc\r\n', undefined],
    ['a|\n||b|', '|'],
    ['\ufeffa<é>b<<é><é>c<é', '<é>'],
    ['\n\n\na\n\n\n\n\nb\n\nc\n', '\n\n'],
    ['xabababababyabaabab', 'abab'],
  ])('splits of %j, cut at every byte, give each line once', async (text, delimiter) => {
    const path = fileOf(text);
    const size = Buffer.byteLength(text);
    const format = textInput({ delimiter });
    const whole = await readAll(format, path);
    const lines = text.replace('\ufeff', '').split(delimiter ?? /\r\n|\r|\n/);
    expect(whole.map(([, line]) => line)).toEqual(lines.at(-1) === '' ? lines.slice(0, -1) : lines);
    for (let cut = 1; cut <= size; cut++) {
      const first = await collect(format.read({ path, start: 0, end: cut }));
      const second = await collect(format.read({ path, start: cut, end: size }));
      expect([...first, ...second].map(({ key, value }) => [key, value])).toEqual(whole);
      expect(await readAll(format, path, { [MAX_SIZE]: cut })).toEqual(whole);
      expect(await readAll(nLineInput({ delimiter, lines: cut }), path)).toEqual(whole);
    }
  });

  test('a long run of an overlapping delimiter splits right', async () => {
    const path = fileOf(`a${'\n'.repeat(20_001)}b`);
    const format = textInput({ delimiter: '\n\n' });
    expect(await readAll(format, path, { [MAX_SIZE]: 4999 })).toEqual(await readAll(format, path));
  });

  test('keys are offsets that count a BOM, and a line at the end of a split belongs to it', async () => {
    expect(await collect(textInput().read({ path: fileOf('\ufeffa\r\nb\nc'), start: 0, end: 6 }))).toEqual([
      { key: 0n, value: 'a' },
      { key: 6n, value: 'b' },
    ]);
  });

  test.each([
    [110, [110]],
    [111, [100, 111]],
    [0, [0]],
  ])('%i bytes split at %j', async (size, ends) => {
    const splits = await textInput().getSplits(directoryOf({ a: 'x'.repeat(size) }), { blockSize: () => 100 });
    expect(splits.map(({ end }) => end)).toEqual(ends);
  });

  test('other encodings are named, or read as bytes', async () => {
    const path = fileOf(fromHex('610ad6d0817c7c62'));
    await expect(readAll(textInput(), path)).rejects.toMatchObject({
      file: path,
      offset: 2,
      message: expect.stringContaining('--encoding'),
    });
    expect(await readValues(textInput(), path, { [ENCODING]: 'gbk' })).toEqual(['a', '中亅|b']);
    const piped = textInput({ encoding: 'gbk', delimiter: '|' });
    expect(await readValues(piped, path, { [MAX_SIZE]: 2 })).toEqual(['a\n中亅', 'b']);
    expect((await readValues(textInput({ bytes: true }), path, { [ENCODING]: 'gbk' }))[1]).toHaveLength(6);
    const little = Buffer.from('\ufeffĊ\nb', 'utf16le');
    for (const bytes of [little, Buffer.from(little).swap16()]) {
      expect(await readValues(textInput({ encoding: 'utf-16' }), fileOf(bytes), { [MAX_SIZE]: 2 })).toEqual(['Ċ', 'b']);
    }
  });

  test('keys and values are cut at the first separator', async () => {
    const path = fileOf('a\tb\tc\nd=e');
    expect((await readAll(keyValueTextInput(), path)).flat()).toEqual(['a', 'b\tc', 'd=e', '']);
    const properties = { 'key.value.separator.in.input.line': '=>' };
    expect((await readAll(keyValueTextInput({ separator: ',' }), path, properties))[1]).toEqual(['d', 'e']);
    expect((await readAll(keyValueTextInput({ bytes: true }), path))[0]).toEqual([fromHex('61'), fromHex('620963')]);
    await expect(readAll(keyValueTextInput({ separator: '=>' }), path)).rejects.toMatchObject(fault('INVALID_OPTION'));
  });

  test('nLineInput puts as many lines in a split as it is asked to', async () => {
    const config = new Configuration({ 'mapred.line.input.format.linespermap': 2 });
    const splits = await nLineInput().getSplits(fileOf('a\nb\nc\nd\ne'), { config });
    expect(splits.map(({ end }) => end)).toEqual([4, 8, 9]);
  });
});

test('paths are lists, directories and globs, without hidden names', async () => {
  const root = directoryOf({ 'a,b': '0', a: '1', b: '2', 'd/data': '3', 'd/index': '4', 'd/s/x': '5', 'd/_x': '6' });
  const read = async (...names: string[]) =>
    (await readValues(textInput(), names.map((name) => join(root, name)).join())).join('');
  expect(await read('a,b')).toBe('0');
  expect(await read('{b,a}', 'd', 'd/_x')).toBe('21345');
  expect(await read(...Array(300).fill('a'))).toHaveLength(300);
  await expect(read('d/_x')).rejects.toMatchObject(fault('NOT_FOUND'));
  await expect(read('a', 'missing')).rejects.toMatchObject(fault('NOT_FOUND'));
  const shallow = { 'mapreduce.input.fileinputformat.input.dir.nonrecursive.ignore.subdirs': true };
  expect(await readValues(textInput(), join(root, 'd'), shallow)).toEqual(['3', '4']);
});

describe('SequenceFiles', () => {
  test.each(['none', 'record', 'block'] as const)('splits of a %s file give each record once', async (compression) => {
    const path = fileOf(await encodeRows(rows(100), { compression }));
    const properties = { [MAX_SIZE]: 97 };
    const pairs = rows(100).map(({ key, value }) => [key, value]);
    expect(await readAll(sequenceFileInput(TYPES), path, properties)).toEqual(pairs);
    expect(await readAll(sequenceFileAsTextInput(), path, properties)).toEqual(pairs.map((pair) => pair.map(String)));
    const raw = await readAll(sequenceFileAsBinaryInput(), path, properties);
    expect([raw.length, raw[0]]).toEqual([100, [fromHex('00000000'), fromHex('06726f77203020')]]);
  });

  test("the text forms are Java's, and an encoding applies to Text", async () => {
    const records = [{ key: null, value: fromHex('d6d0') }];
    const bytes = fileOf(await encodeSequenceFile(records, { key: NullWritable, value: BytesWritable }));
    expect(await readAll(sequenceFileAsTextInput(), bytes)).toEqual([['(null)', 'd6 d0']]);
    const gbk = fileOf(await encodeSequenceFile(records, { key: NullWritable, value: TextAsBytes }));
    for (const format of [sequenceFileAsTextInput(), sequenceFileInput(), sequenceFileInput({ value: Text })]) {
      expect(await readValues(format, gbk, { [ENCODING]: 'gbk' })).toEqual(['中']);
      await expect(readValues(format, gbk)).rejects.toMatchObject(fault('INVALID_TEXT'));
    }
  });

  test('a wrong type or an unknown codec fails before any split is read', async () => {
    const codec = defineCodec({ className: 'a.Codec', compress: (bytes) => bytes, decompress: (bytes) => bytes });
    const path = fileOf(await encodeRows(rows(1), { codec }));
    await expect(sequenceFileInput({ key: Text }).getSplits(path)).rejects.toMatchObject(fault('TYPE_MISMATCH'));
    await expect(sequenceFileInput().getSplits(path)).rejects.toMatchObject(fault('UNKNOWN_CODEC'));
    expect(await readAll(sequenceFileInput({ codecs: [codec] }), path)).toHaveLength(1);
  });
});
