import { expect, test } from 'vitest';
import { outputOf } from '../../support/process.js';
import { expectFailure, seqfile } from '../../support/seqfile.js';
import { tempDir } from '../../support/temp.js';
import { fileOf, renamed } from './fixtures.js';

const good = await fileOf(['a']);
const followedBy = (hex: string) => Buffer.concat([good, Buffer.from(hex, 'hex')]);

test.each([
  ['a text file', Buffer.from('hello, world\n'), /not a SequenceFile/, ''],
  ['an empty file', Buffer.alloc(0), /empty/, ''],
  ['an RCFile', Buffer.from('RCF\x01\0\0\0\0'), /RCFile/, ''],
  ['a newer version', renamed(good, 'SEQ\x06', 'SEQ\x07'), /version 7/, ''],
  [
    'an unknown codec',
    renamed(await fileOf(['a'], { codec: 'gzip' }), 'GzipCodec', 'AcmeCodec'),
    /AcmeCodec.*--types/,
    '',
  ],
  ['a zero-filled tail', followedBy('00'.repeat(64)), /offset 104: zero bytes/, '0\ta\n'],
  ['a negative length', followedBy('fffffffe0000000800'), /offset 104: .*length/, '0\ta\n'],
  ['a huge length', followedBy('7fffffff0000000800'), /offset 104: /, '0\ta\n'],
  ['a key longer than its record', followedBy(`0000000a0000000b${'01'.repeat(10)}`), /offset 104: .*key/, '0\ta\n'],
  ['a cut record', followedBy('0000000a0000000801'), /offset 104: .*ends.*seqfile recover/, '0\ta\n'],
])('%s has its own error, after the intact records', async (_, bad, message, intact) => {
  const cwd = tempDir({ bad });
  const [cat, count, piped] = await Promise.all(
    ['cat bad', 'count bad', 'cat -'].map((args) => seqfile(args, { cwd, stdin: bad })),
  );
  for (const outcome of [cat, count, piped]) expectFailure(outcome, 1, message);
  expect(cat.stderr).toMatch(/^seqfile: bad[,:]/);
  expect([cat.stdout, piped.stdout, count.stdout]).toEqual([intact, intact, '']);
});

test.each([
  ['cat good --key int', 1, /LongWritable.*IntWritable/],
  ['cat good --key struct(a:int)', 1, /left over; check the types/],
  ['cat missing', 1, /missing: no such file/],
  ['cat *.seq', 1, /no file matches/],
  ['cat good --limits maxRecordBytes=3', 1, /maxRecordBytes/],
  ['cat good --limits nonsense=3', 2, /nonsense/],
  ['cat good --key nonsense', 2, /unknown type/],
  ['cat good --encoding nonsense', 2, /nonsense/],
  ['cat - -', 2, /only once/],
  ['write -o new --key int --value int --sync 12', 2, /32 hex digits/],
  ['write -o new --key int --value int --codec zlib --level 12', 2, /0 to 9/],
] as const)('%s exits %i', async (args, status, message) => {
  expectFailure(await seqfile(args, { cwd: tempDir({ good }) }), status, message);
});

test.each([
  [[]],
  ['frobnicate'],
  ['cat'],
  ['cat x --format xml'],
  ['cat x --limit -1'],
  ['write --key int --value int'],
])('wrong usage exits 2 with help: %s', async (args) => {
  expect(await seqfile(args)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining('Usage:') });
});

test.each([
  ['cat', 'seqfile cat [options] <path...>'],
  ['convert x', 'seqfile convert [options] <path...>'],
  ['frobnicate', 'seqfile [options] [command]'],
])('wrong usage is the fault, a usage line and where to find help: %s', async (args, usage) => {
  const lines = (await seqfile(args)).stderr.trimEnd().split('\n');
  expect(lines).toEqual([expect.stringMatching(/^error: /), `Usage: ${usage}`, expect.stringContaining('--help')]);
});

test.each(['--help', 'cat --help', 'info --help', 'count --help', 'write --help'])('%s has examples', async (args) => {
  expect(await outputOf(seqfile(args))).toMatch(/Examples:\n {2}seqfile /);
});

test('--version prints the version', async () => {
  expect(await outputOf(seqfile('--version'))).toMatch(/^\d+\.\d+\.\d+\n$/);
});
