import { readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { crc32 } from 'node:zlib';
import { expect, test } from 'vitest';
import { checksumFaults } from '../../dist/storage/checksums.js';
import { localFileSystem } from '../../dist/storage/node/local.js';
import { tempDir } from '../support/temp.js';
import { encodeRows, fault, int, readSplit, readUntilError, rows } from './support/files.js';

const records = rows(150_000);
const file = await encodeRows(records);

function withSideFile(chunk = 512): string {
  const side = Buffer.alloc(4 * Math.ceil(file.length / chunk));
  for (let i = 0; i < side.length / 4; i++) side.writeUInt32BE(crc32(file.subarray(i * chunk, (i + 1) * chunk)), 4 * i);
  return join(tempDir({ a: file, '.a.crc': Buffer.concat([Buffer.from('crc\0'), int(chunk), side]) }), 'a');
}

test.each([512, 100, 70_000])('an intact file with sums of %i bytes reads in full and in splits', async (chunk) => {
  const path = withSideFile(chunk);
  const { records: found, error } = await readUntilError(path);
  expect([found.length, error]).toEqual([records.length, undefined]);
  expect(await readSplit(path, 1001, 9999)).toEqual(await readSplit(file, 1001, 9999));
  expect(await checksumFaults(path)).toEqual([]);
});

test.each([700, 65_536, 3_000_001, file.length - 1])(
  'a flipped bit at %i fails after the intact records',
  async (at) => {
    const path = withSideFile();
    writeFileSync(path, file.with(at, file[at] ^ 1));
    const start = at - (at % 512);
    const { records: found, error } = await readUntilError(path);
    expect(error).toMatchObject({ ...fault('BAD_CHECKSUM'), offset: start, isDamage: true });
    expect(found.length).toBe((await readUntilError(file.subarray(0, start))).records.length);
    expect(await checksumFaults(path)).toEqual([{ start, end: Math.min(start + 512, file.length) }]);
    expect((await readUntilError(path, { checksums: false })).error?.code).not.toBe('BAD_CHECKSUM');
  },
);

test('a side file without a valid header is passed over', async () => {
  for (const side of ['', 'not checksums', 'crc\0\0\0\0\0']) {
    const path = join(tempDir({ a: await encodeRows(rows(3)), '.a.crc': side }), 'a');
    expect(await readUntilError(path)).toEqual({ records: rows(3), error: undefined });
  }
});

test('a side file follows a rename and a removal', async () => {
  const folder = dirname(withSideFile());
  await localFileSystem().rename(join(folder, 'a'), join(folder, 'b'));
  expect(readdirSync(folder).sort()).toEqual(['.b.crc', 'b']);
  await localFileSystem().remove(join(folder, 'b'));
  expect(readdirSync(folder)).toEqual([]);
});
