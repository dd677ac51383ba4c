import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build as esbuild } from 'esbuild';
import * as library from 'hadoop-seqfile';
import { build as vite } from 'vite';
import { describe, expect, test } from 'vitest';
import { ROOT } from '../support/process.js';
import { tempDir } from '../support/temp.js';
import { CODECS } from '../unit/support/files.js';
import { serveFolder, useBrowser } from './support/suite.js';

const open = useBrowser();
const PAGE = '<!doctype html><script type="module" src="./main.js"></script>';
const golden = (name: string) => readFileSync(join(ROOT, `test-data/golden/${name}.seq`));
const texts = async (bytes: Uint8Array) =>
  (await library.decodeSequenceFile(bytes)).map(({ key, value }) => `${key} ${value}`);

// Neither is given any setting that concerns this package.
const BUNDLERS = {
  async esbuild(root: string) {
    await esbuild({
      entryPoints: [join(root, 'main.js')],
      outdir: join(root, 'dist'),
      bundle: true,
      splitting: true,
      minify: true,
      format: 'esm',
    });
    writeFileSync(join(root, 'dist/index.html'), PAGE);
  },
  vite: (root: string) => vite({ root, configFile: false, logLevel: 'error' }),
};

describe.each(Object.entries(BUNDLERS))('bundled by %s', (_name, bundle) => {
  async function site(source: string) {
    const root = tempDir({ 'index.html': PAGE, 'main.js': source });
    mkdirSync(join(root, 'node_modules'));
    symlinkSync(ROOT, join(root, 'node_modules/hadoop-seqfile'));
    await bundle(root);
    const folder = join(root, 'dist');
    const { url, served } = await serveFolder(folder);
    return { page: await open(url), folder, served, url };
  }

  test('each layout and codec reads and writes as in Node, under the same names', async () => {
    const { page, folder, url } = await site(
      "import * as library from 'hadoop-seqfile'; globalThis.library = library;",
    );
    expect(await page.evaluate(() => Object.keys(globalThis.library).sort())).toEqual(Object.keys(library).sort());
    const layouts = ['record', 'block'].flatMap((compression) =>
      [...CODECS, 'lzo'].map((codec) => ({ compression, codec })),
    );
    for (const layout of [{ compression: 'none', codec: undefined }, ...layouts]) {
      const name = layout.codec ? `${layout.compression}-${layout.codec}` : 'none';
      writeFileSync(join(folder, 'file.seq'), golden(name));
      const { read, written } = await page.evaluate(
        async ([address, { compression, codec }]) => {
          const { decodeSequenceFile, encodeSequenceFile, LongWritable, Text } = globalThis.library;
          const blob = await (await fetch(address)).blob();
          const results = await Promise.all([blob, address, blob.stream()].map((source) => decodeSequenceFile(source)));
          const options = { key: LongWritable, value: Text, compression, codec };
          return {
            read: results.map((records) => records.map(({ key, value }) => `${key} ${value}`)),
            written: codec === 'lzo' ? undefined : [...(await encodeSequenceFile(results[0], options))],
          };
        },
        [`${url}file.seq`, layout] as const,
      );
      const expected = await texts(golden(name));
      expect(read, name).toEqual([expected, expected, expected]);
      if (written) expect(await texts(Uint8Array.from(written)), name).toEqual(expected);
    }
  });

  test('a page that reads a zlib file loads under 50 KB gzipped, and another codec only when it needs it', async () => {
    const { page, folder, served } = await site(`import { SequenceFileReader } from 'hadoop-seqfile';
      globalThis.count = async (bytes) => (await SequenceFileReader.open(new Blob([Uint8Array.from(bytes)]))).count();`);
    const loaded = () =>
      served
        .filter((path) => path.endsWith('.js'))
        .reduce((size, path) => size + gzipSync(readFileSync(join(folder, path))).length, 0);
    const count = (name: string) => page.evaluate((bytes) => globalThis.count(bytes), [...golden(name)]);
    expect(await count('block-zlib')).toBe(120);
    expect(loaded()).toBeLessThan(50_000);
    expect(await count('block-zstd')).toBe(120);
    expect(loaded()).toBeGreaterThan(100_000);
  });
});
