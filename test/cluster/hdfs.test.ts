import { listFiles, SequenceFileReader, SequenceFileWriter } from 'hadoop-seqfile';
import { describe, expect, test } from 'vitest';
import { webHdfsFileSystem } from '../../dist/storage/webhdfs/index.js';
import { outputOf, run } from '../support/process.js';
import { sharedHadoop } from './support/hadoop.js';
import { addRecords, expectRecords, namesIn, scratch, TYPES, valueFor, writeRecords } from './support/hdfs-files.js';
import { type Fault, type Seen, startProxy } from './support/hdfs-proxy.js';

const { hdfs, webhdfs } = sharedHadoop();
const fileSystem = webHdfsFileSystem();

describe('files', () => {
  test('every form of URL names the same file', async () => {
    const path = `${scratch()}/a`;
    await writeRecords(hdfs + path, 10);
    for (const root of [hdfs, webhdfs, 'hdfs://']) {
      await expectRecords(root + path, 10);
      expect(await fileSystem.canonical(`${root + path}/../a`)).toBe(hdfs + path);
    }
  });

  test('names are literal, as Hadoop sees them', async () => {
    const folder = `${hdfs + scratch()}/a b+%41`;
    const names = ['100%', 'a b', 'a%20b', 'a+b', 'q?x=1&y#z', 'semi;colon', '数据'];
    for (const [i, name] of names.entries()) await writeRecords(`${folder}/${name}`, i + 1);
    for (const [i, name] of names.entries()) await expectRecords(`${folder}/${name}`, i + 1);
    await expectRecords(new URL(`${folder.replace('%', '%25')}/数据`), names.length);
    const listing = await outputOf(run('hadoop', ['fs', '-ls', '-C', folder], { env: { LC_ALL: 'C.UTF-8' } }));
    expect(listing.trim().split('\n')).toEqual(names.map((name) => `${folder}/${name}`));
  });

  test('a file appears on close, and replaces another only when told to', async () => {
    const folder = hdfs + scratch();
    const [first, second, aborted] = await Promise.all(
      [1, 2, 3].map(() => SequenceFileWriter.create(`${folder}/a`, TYPES)),
    );
    await addRecords(first, 0, 4000);
    await addRecords(aborted, 0, 4000);
    expect(await fileSystem.stat(`${folder}/a`)).toBeUndefined();
    await first.close();
    await expect(aborted.flush()).rejects.toMatchObject({ code: 'UNSUPPORTED' });
    await aborted.abort();
    await expect(second.close()).rejects.toMatchObject({ code: 'ALREADY_EXISTS' });
    await expect(writeRecords(`${folder}/a`, 1)).rejects.toMatchObject({ code: 'ALREADY_EXISTS' });
    await expect(writeRecords(folder, 1, { overwrite: true })).rejects.toThrow(/is a directory/);
    await expectRecords(`${folder}/a`, 4000);
    await writeRecords(`${folder}/a`, 2, { overwrite: true });
    await expectRecords(`${folder}/a`, 2);
    expect(await namesIn(folder)).toEqual(['a']);
  });

  test('append keeps what was flushed, and gives way to another writer', async () => {
    const path = `${hdfs + scratch()}/a`;
    const open = () => SequenceFileWriter.create(path, { ...TYPES, append: true });
    const first = await open();
    await addRecords(first, 0, 5);
    await first.flush();
    await expectRecords(path, 5);
    const late = await open();
    await addRecords(first, 5, 10);
    await first.close();
    await addRecords(late, 5, 6);
    await expect(late.close()).rejects.toMatchObject({ code: 'FILE_CHANGED' });
    const aborted = await open();
    await addRecords(aborted, 10, 4000);
    await aborted.abort();
    await expectRecords(path, 10);
  });

  test('listing has pages, and globs, rename and remove work', async () => {
    const path = scratch();
    const names = Array.from({ length: 205 }, (_, i) => `d +${1000 + i}`);
    await Promise.all(names.map((name) => fileSystem.makeDirectory(`${hdfs + path}/${name}`)));
    const proxy = await startProxy(webhdfs);
    expect(await namesIn(proxy.webhdfs + path)).toEqual(names);
    expect(proxy.traffic.requests).toHaveLength(3);
    const [a, b] = names.map((name) => `hdfs://${path}/${name}`);
    await writeRecords(`${a}/part-0`, 1);
    await expect(fileSystem.rename(a, b)).rejects.toMatchObject({ code: 'ALREADY_EXISTS' });
    await fileSystem.remove(b);
    await fileSystem.remove(b);
    await fileSystem.rename(a, b);
    expect((await listFiles(`hdfs://${path}/d +100?/part-*`)).map((file) => file.path)).toEqual([`${b}/part-0`]);
  });

  test('a missing file and a denied path are explained, and a private file stays private', async () => {
    const folder = scratch();
    const path = `${folder}/a`;
    await fileSystem.makeDirectory(hdfs + folder);
    await expect(SequenceFileReader.open(hdfs + path)).rejects.toThrow(`${hdfs + path}: no such file or directory`);
    await writeRecords(hdfs + path, 1);
    const url = `${webhdfs.replace('webhdfs', 'http')}/webhdfs/v1${path}`;
    const { owner } = (await (await fetch(`${url}?op=GETFILESTATUS`)).json()).FileStatus;
    await fetch(`${url}?op=SETPERMISSION&permission=600&user.name=${owner}`, { method: 'PUT' });
    await writeRecords(hdfs + path, 1, { overwrite: true });
    const stranger = { hdfs: { user: 'stranger' } };
    const denied = /Permission denied: user=stranger.*HADOOP_USER_NAME/;
    await expect(expectRecords(hdfs + path, 1, stranger)).rejects.toThrow(denied);
    await expect(writeRecords(`${hdfs + path}2`, 1, stranger)).rejects.toThrow(denied);
    await expect(writeRecords(`${hdfs + path}2`, 9000, stranger)).rejects.toThrow(denied);
  });

  test('a file may grow during a read, but not change', async () => {
    const path = `${hdfs + scratch()}/a`;
    await writeRecords(path, 4000);
    await expectRecords(path, 4000, {}, async () => {
      const writer = await SequenceFileWriter.create(path, { ...TYPES, append: true });
      await writer.append(4000, valueFor(4000));
      await writer.close();
    });
    for (const change of [() => writeRecords(path, 5000, { overwrite: true }), () => fileSystem.remove(path)])
      await expect(expectRecords(path, 0, {}, change)).rejects.toMatchObject({ code: 'FILE_CHANGED' });
  });
});

describe('faults', () => {
  /** Gives the faults in turn to the requests that `matches` picks. */
  const inTurn = (matches: (seen: Seen) => boolean, faults: Fault[]) => (seen: Seen) =>
    matches(seen) ? faults.shift() : undefined;

  test('a scan takes few requests, and resumes after cuts and 5xx replies', async () => {
    const path = `${scratch()}/a`;
    await writeRecords(hdfs + path, 15_000);
    const calm = await startProxy(webhdfs);
    await expectRecords(calm.webhdfs + path, 15_000);
    expect(calm.traffic.requests.filter(({ atDataNode }) => atDataNode).length).toBeLessThan(6);
    let turn = 0;
    const rough = await startProxy(webhdfs, ({ atDataNode }) =>
      ++turn % 11 === 1 ? 503 : atDataNode ? { cutAfter: 1_500_001 } : undefined,
    );
    await expectRecords(rough.webhdfs + path, 15_000);
    expect(rough.traffic.faults).toBeGreaterThan(8);
  });

  test.each<[string, string, number, Fault[]]>([
    ['a small file', 'CREATE', 10, [503, 'lose-reply']],
    ['a stream, early', 'CREATE', 5000, [500, { cutAfter: 2_000_001 }]],
    ['a stream, late', 'CREATE', 50_000, [{ cutAfter: 40_000_001 }]],
    ['a stream, at its end', 'CREATE', 40_000, ['lose-reply']],
    ['a rename', 'RENAME', 10, [502, 'lose-reply']],
  ])('a write survives faults in %s', async (_, op, count, faults) => {
    const path = scratch();
    const proxy = await startProxy(
      webhdfs,
      inTurn((seen) => seen.op === op && (seen.atDataNode || op === 'RENAME'), [...faults]),
    );
    await writeRecords(`${proxy.webhdfs + path}/a`, count);
    expect(proxy.traffic.faults).toBe(faults.length);
    await expectRecords(`${hdfs + path}/a`, count);
    expect(await namesIn(hdfs + path)).toEqual(['a']);
  });

  test('an append survives a cut and a lost reply', async () => {
    const path = `${scratch()}/a`;
    await writeRecords(hdfs + path, 10);
    const faults: Fault[] = [{ cutAfter: 1_500_001 }, undefined, 'lose-reply'];
    const proxy = await startProxy(
      webhdfs,
      inTurn(({ op, atDataNode }) => op === 'APPEND' && atDataNode, faults),
    );
    const writer = await SequenceFileWriter.create(proxy.webhdfs + path, { ...TYPES, append: true });
    await addRecords(writer, 10, 5000);
    await writer.close();
    expect(proxy.traffic.faults).toBe(2);
    await expectRecords(hdfs + path, 5000);
  });

  test('retries are bounded, and their error shows no token', async () => {
    const proxy = await startProxy(webhdfs, () => 500);
    const options = { hdfs: { token: 'SECRET' }, remote: { retries: 1 } };
    const error = await SequenceFileReader.open(`${proxy.webhdfs}/a`, options).catch((error) => error);
    expect(error.message).toMatch(/HTTP 500.*tried 2 times/);
    expect(`${error.stack} ${error.cause}`).not.toContain('SECRET');
    expect(proxy.traffic.requests.map(({ url }) => url.searchParams.get('delegation'))).toEqual(['SECRET', 'SECRET']);
  });
});
