import { join, posix, win32 } from 'node:path';
import { type FileStatus, type FileSystem, listFiles } from 'hadoop-seqfile';
import { expect, test } from 'vitest';
import { checkOutput } from '../../dist/storage/list.js';
import { tempDir } from '../support/temp.js';

const FILES = [
  'C:/work/logs/a.seq',
  'C:/work/logs/B.SEQ',
  'C:/work/logs/_SUCCESS',
  'C:/work/logs/old/c.seq',
  'D:/d.seq',
  '//server/share/e.seq',
].map(win32.normalize);

/** Windows's rules for names, with C:\work as the working directory. */
function absolute(path: string): string {
  const short = path.replace(/^\\\\\?\\UNC\\/, '\\\\').replace(/^\\\\\?\\/, '');
  return win32.resolve('C:\\work', short).toLowerCase();
}

const below = (path: string) => {
  const prefix = win32.join(absolute(path), '\\');
  return FILES.filter((file) => file.toLowerCase().startsWith(prefix)).map((file) => file.slice(prefix.length));
};

function stat(path: string): FileStatus | undefined {
  const isDirectory = below(path).length > 0;
  if (!isDirectory && !FILES.some((file) => absolute(file) === absolute(path))) return undefined;
  return { path, name: win32.basename(path), isDirectory, size: isDirectory ? undefined : 1 };
}

const names = (path: string) => [...new Set(below(path).map((rest) => rest.split('\\')[0]))];
const windows: Partial<FileSystem> = {
  join: win32.join,
  canonical: async (path) => absolute(path),
  stat: async (path) => stat(path),
  list: async (path) => names(path).flatMap((name) => stat(win32.join(path, name)) ?? []),
};
const options = { fileSystems: { file: windows as FileSystem } };
const list = async (path: string) => (await listFiles(path, options)).map((file) => file.path);
const { raw } = String;

test.each([
  [raw`C:\work\logs\a*`, raw`C:\work\logs\a.seq`],
  ['C:/work/*/a.seq', raw`C:\work\logs\a.seq`],
  [raw`c:\work/logs\[a].seq`, raw`c:\work\logs\a.seq`],
  [raw`logs\*.seq`, raw`logs\B.SEQ logs\a.seq`],
  [raw`.\logs\**\c.*`, raw`logs\old\c.seq`],
  [raw`..\work\logs\{a,z}.seq`, raw`..\work\logs\a.seq`],
  [raw`\work\logs\a*`, raw`\work\logs\a.seq`],
  [raw`C:logs\a*`, raw`C:logs\a.seq`],
  [raw`D:\*`, raw`D:\d.seq`],
  [raw`\\server\share\*.seq`, raw`\\server\share\e.seq`],
  ['//server/share/?.seq', raw`\\server\share\e.seq`],
  [raw`\\?\D:\*.seq`, raw`\\?\D:\d.seq`],
  [raw`\\?\UNC\server\share\*`, raw`\\?\UNC\server\share\e.seq`],
  [raw`{D:,\\server\share}\*`, raw`D:\d.seq \\server\share\e.seq`],
  ['logs\\', raw`logs\B.SEQ logs\a.seq logs\old\c.seq`],
])('%s stands for %s', async (path, expected) => {
  expect(await list(path)).toEqual(expected.split(' '));
});

test("a long path's prefix is no wildcard", async () => {
  await expect(list(raw`\\?\D:\missing`)).rejects.toThrow(/no such file/);
});

test.each([
  ['C:\\', raw`logs\a.seq`],
  ['logs\\', 'C:/work/logs/a.seq'],
  [raw`\\server\share`, '//server/share/e.seq'],
])('the output %s may not hold the input %s', async (output, input) => {
  await expect(checkOutput(output, [input], options)).rejects.toMatchObject({ code: 'INVALID_OPTION' });
  await expect(checkOutput(raw`C:\work\log`, [input], options)).resolves.toBeUndefined();
});

test('elsewhere a backslash is part of a name', async () => {
  const file = { ...windows, join: posix.join, canonical: async (path: string) => path } as FileSystem;
  await expect(checkOutput('s/a', [raw`s/a\b`], { fileSystems: { file } })).resolves.toBeUndefined();
});

test('each choice in braces may be an absolute path', async () => {
  const folders = [tempDir({ 'a.seq': 'a' }), tempDir({ 'a.seq': 'a' })];
  const files = await listFiles(`{${folders.join(',')}}/*.seq`);
  expect(files.map(({ path }) => path)).toEqual(folders.map((folder) => join(folder, 'a.seq')));
});
