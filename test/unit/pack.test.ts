import fs from 'node:fs';
import { join } from 'node:path';
import {
  BytesWritable,
  decodeSequenceFile,
  encodeSequenceFile,
  IntWritable,
  NullWritable,
  packDirectory,
  Text,
  unpackFiles,
} from 'hadoop-seqfile';
import { describe, expect, it } from 'vitest';
import { safePath } from '../../dist/convert/node/unpack-names.js';
import { expectFailure, seqfile } from '../support/seqfile.js';
import { tempDir } from '../support/temp.js';

function treeOf(root: string): Record<string, string> {
  const paths = fs.readdirSync(root, { recursive: true }) as string[];
  const files = paths.filter((path) => fs.lstatSync(join(root, path)).isFile());
  return Object.fromEntries(files.map((path) => [path, fs.readFileSync(join(root, path), 'latin1')]));
}

const keysOf = async (path: string) => (await decodeSequenceFile(fs.readFileSync(path))).map(({ key }) => key);
const archive = (keys: string[]) =>
  encodeSequenceFile(
    keys.map((key, index) => ({ key, value: `${index}` })),
    { key: Text, value: Text },
  );

describe('pack', () => {
  it('keeps names and bytes, in name order', async () => {
    const files = {
      '.hidden': 'dot',
      _SUCCESS: '',
      'a-1k': 'x'.repeat(1024),
      'a.5': '12345',
      'a/b: c?.png': Uint8Array.from({ length: 256 }, (_, byte) => byte),
      large: 'large'.repeat(500_000),
      '图/é🐘.txt': 'nested',
    };
    const [source, work] = [tempDir(files), tempDir()];
    expect(await packDirectory(source, join(work, 'a.seq'), { codec: 'snappy' })).toEqual({
      files: 7,
      bytes: 2_501_294,
    });
    expect(await keysOf(join(work, 'a.seq'))).toEqual(Object.keys(files));
    await unpackFiles(join(work, 'a.seq'), join(work, 'out'));
    expect(treeOf(join(work, 'out'))).toEqual(treeOf(source));
  });

  it('keeps the order when two threads read', async () => {
    const names = Array.from({ length: 8000 }, (_, index) => `${index % 7}/${index}`).sort();
    const [source, output] = [tempDir(Object.fromEntries(names.map((name) => [name, name]))), join(tempDir(), 'a.seq')];
    await packDirectory(source, output);
    const records = await decodeSequenceFile(fs.readFileSync(output), { key: Text, value: BytesWritable });
    expect(records.map(({ key, value }) => `${key}=${Buffer.from(value)}`)).toEqual(
      names.map((name) => `${name}=${name}`),
    );
  }, 30_000);

  it.runIf(process.platform === 'linux')('keeps names that are not UTF-8', async () => {
    const work = tempDir();
    const odd = (path: string) => Buffer.from(join(work, path), 'latin1');
    fs.mkdirSync(odd('in/\xff'), { recursive: true });
    fs.writeFileSync(odd('in/\xff/caf\xe9'), 'kept');
    await packDirectory(join(work, 'in'), join(work, 'a.seq'));
    await unpackFiles(join(work, 'a.seq'), join(work, 'out'));
    expect(fs.readFileSync(odd('out/\xff/caf\xe9'), 'utf8')).toBe('kept');
  });

  it('names what it cannot store, and leaves out its own output', async () => {
    const cwd = tempDir({ a: '1' });
    fs.mkdirSync(join(cwd, 'empty'));
    fs.symlinkSync('a', join(cwd, 'link'));
    const { status, stderr } = await seqfile('pack . -o all.seq', { cwd });
    expect(stderr).toMatch(/link: it is a link\n.*empty\/: it is an empty directory\n$/);
    expect(status).toBe(0);
    expect(await keysOf(join(cwd, 'all.seq'))).toEqual(['a']);
  });

  it('never replaces an input, and leaves nothing after a failure', async () => {
    const cwd = tempDir({ 'in/a': 'precious'.repeat(100) });
    expectFailure(await seqfile('pack in -o in/a --overwrite', { cwd }), 2, /one of the files to pack/);
    expectFailure(await seqfile('pack in -o . --overwrite', { cwd }), 2, /is or holds/);
    expectFailure(await seqfile('pack in/a -o out', { cwd }), 2, /not a directory/);
    expectFailure(await seqfile('pack in -o out --limits maxRecordBytes=500', { cwd }), 1, /in\/a.*limit/);
    expect(treeOf(cwd)).toEqual({ 'in/a': 'precious'.repeat(100) });
  });
});

describe('unpack', () => {
  it('gives every key a file of its own inside the target', async () => {
    const ordinary = ['a', 'd/e', 'x.txt'];
    const odd = [
      'a',
      'a/b',
      'd',
      '',
      '.',
      '..',
      '../up',
      '/root/abs',
      'http://host/',
      'http://host/p?q',
      'nul\0',
      'x.txt',
    ];
    odd.push('é'.repeat(300), 'é'.repeat(301), 'deep/'.repeat(900), `${'w'.repeat(250)}/`.repeat(30));
    const keys = [...ordinary, ...odd, 'A', 'CON', 'a~4', '..\\up'];
    const [work, renamed] = [tempDir(), [] as string[]];
    await unpackFiles(await archive(keys), join(work, 'out'), { onRename: (key) => renamed.push(key) });
    const tree = treeOf(join(work, 'out'));
    expect(fs.readdirSync(work)).toEqual(['out']);
    expect(Object.values(tree).sort()).toEqual(keys.map((_, index) => `${index}`).sort());
    expect(tree).toMatchObject({ a: '0', 'd/e': '1', 'x.txt': '2', 'a~4': '3', 'a~dir/b': '4', 'x~15.txt': '14' });
    expect(renamed.slice(0, odd.length)).toEqual(odd);
  });

  it('escapes what Windows forbids', () => {
    const paths = ['aux.txt', 'C:\\..\\x', 'end./a ', 'console'].map((key) => safePath(key, true));
    expect(paths).toEqual(['%61ux.txt', 'C%3A%5C..%5Cx', 'end%2E/a%20', 'console']);
  });

  it('names files after keys of any class, and writes other values as serialized', async () => {
    const sources = await Promise.all([
      encodeSequenceFile([{ key: 7, value: 65 }], { key: IntWritable, value: IntWritable }),
      encodeSequenceFile([{ key: null, value: 'n' }], { key: NullWritable, value: Text }),
      encodeSequenceFile(
        [Buffer.from('b.txt'), Buffer.of(0, 255)].map((key) => ({ key, value: 'b' })),
        { key: BytesWritable, value: Text },
      ),
    ]);
    const output = join(tempDir(), 'out');
    await unpackFiles(sources, output);
    expect(treeOf(output)).toEqual({ 7: '\0\0\0A', 'record-2': 'n', 'b.txt': 'b', '00ff': 'b' });
  });

  it('replaces a target only when asked, whole, and not through its links', async () => {
    const bytes = await archive(['link/a', 'link/a']);
    const cwd = tempDir({ 'a.seq': bytes, 'cut.seq': bytes.subarray(0, -1), 'out/old': '', 'other/a': 'mine' });
    fs.symlinkSync('../other', join(cwd, 'out/link'));
    expectFailure(await seqfile('unpack a.seq -o out', { cwd }), 1, /--overwrite/);
    expectFailure(await seqfile('unpack a.seq -o . --overwrite', { cwd }), 2, /is or holds/);
    expectFailure(await seqfile('unpack ../a.seq -o . --overwrite', { cwd: join(cwd, 'out') }), 2, /working directory/);
    expectFailure(await seqfile('unpack cut.seq -o out --overwrite', { cwd }), 1, /cut\.seq/);
    expect(fs.readdirSync(join(cwd, 'out'))).toEqual(['link', 'old']);
    const { stderr } = await seqfile('unpack a.seq -o out --overwrite', { cwd });
    expect(stderr).toBe('seqfile: wrote the key "link/a" as link/a~2\n');
    expect(treeOf(join(cwd, 'out'))).toEqual({ 'link/a': '0', 'link/a~2': '1' });
    expect(treeOf(join(cwd, 'other'))).toEqual({ a: 'mine' });
    expect(fs.readdirSync(cwd)).toEqual(['a.seq', 'cut.seq', 'other', 'out']);
  }, 30_000);
});
