import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { printRecords, SequenceFileReader, SequenceFileWriter } from 'hadoop-seqfile';
import { expect, test } from 'vitest';
import { digestRecords } from '../hadoop/support/records.js';
import { BACKENDS, collect, hex, scratchDirectory } from './support/files.js';

const folder = fileURLToPath(new URL('../../test-data/golden/', import.meta.url));
const cases = readdirSync(folder)
  .filter((name) => name.endsWith('.seq'))
  .map((name) => ({
    name,
    path: folder + name,
    golden: JSON.parse(readFileSync(folder + name.replace(/seq$/, 'json'), 'utf8')),
  }));
const reproducible = cases.filter(({ golden }) =>
  [undefined, 'zlib', 'deflate', 'gzip'].includes(golden.options.codec),
);

test('there are golden files to read and to reproduce', () => {
  expect(reproducible.length).toBeGreaterThan(20);
  expect(cases.length).toBeGreaterThan(reproducible.length);
});

test.each(cases)('$name reads as Hadoop reads it', async ({ path, golden }) => {
  for (const backend of BACKENDS) {
    const reader = await SequenceFileReader.open(path, { backend });
    const { metadataBytes: _, length, sync = new Uint8Array(), codecClass = null, ...header } = reader.header;
    expect({ ...header, codecClass, sync: hex(sync) }).toEqual(golden.header);
    const records = await collect(reader.rawRecords());
    expect(records.length).toBe(golden.records);
    expect(digestRecords(records)).toBe(golden.sha256);

    await reader.seek(length);
    const text = createHash('sha256');
    for await (const { bytes } of printRecords(reader)) text.update(bytes);
    expect(text.digest('hex')).toBe(golden.textSha256);
  }
});

test.each(reproducible)('$name is rewritten byte for byte', async ({ path, golden }) => {
  const { syncAfter = [], ...layout } = golden.options;
  const reader = await SequenceFileReader.open(path);
  const copy = join(scratchDirectory(), 'copy');
  const writer = await SequenceFileWriter.create(copy, {
    ...layout,
    key: reader.keyType,
    value: reader.valueType,
    sync: golden.header.sync,
    backend: 'portable',
  });
  for (const [index, { key, value }] of (await collect(reader)).entries()) {
    await writer.append(key, value);
    if (syncAfter.includes(index)) await writer.sync();
  }
  await writer.close();
  expect(hex(readFileSync(copy))).toBe(hex(readFileSync(path)));
});
