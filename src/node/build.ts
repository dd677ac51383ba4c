// Finishes the build, after tsc has written a module for each source file.

import { chmodSync, copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { buildSync } from 'esbuild';
import { build } from 'rolldown';

const embedded = (path: string) => /AGFzbQ[\w+/=]+/.exec(readFileSync(path, 'utf8'))?.[0];
const hysnappy = (name: string) => ({
  wasm: embedded(`node_modules/hysnappy/js/${name}.js`),
  notice: readFileSync('node_modules/hysnappy/LICENSE', 'utf8'),
});

// These libraries' own loaders fetch a file or import Node's modules, so they break in bundles and browsers.
// Their WebAssembly becomes plain modules instead, each beside its licence.
const libraries = {
  bzip2: {
    wasm: readFileSync('node_modules/bzip2-wasm/bzip2-1.0.8/bzip2.wasm', 'base64'),
    notice: readFileSync('node_modules/bzip2-wasm/LICENSE', 'utf8'),
  },
  zstd: {
    wasm: readFileSync('node_modules/@bokuweb/zstd-wasm/dist/web/zstd.wasm', 'base64'),
    notice:
      'Zstandard, copyright Meta Platforms, Inc. and affiliates, under the BSD 3-Clause licence:\n' +
      'https://github.com/facebook/zstd/blob/dev/LICENSE\nCompiled by @bokuweb/zstd-wasm, under the MIT licence.',
  },
  // The build above cannot stream. This one can, but its own wrapper overlooks errors.
  'zstd-stream': {
    wasm: embedded('node_modules/zstddec/dist/zstddec-stream.mjs'),
    notice: readFileSync('node_modules/zstddec/LICENSE', 'utf8'),
  },
  // This loader works, but allocates each result, which costs as much as decoding it.
  snappy: hysnappy('uncompress'),
  'snappy-compress': hysnappy('compress'),
};

for (const [name, { wasm, notice }] of Object.entries(libraries)) {
  const source = `/*!\n${notice}\n*/\nexport const binary = '${wasm}';\n`;
  writeFileSync(`dist/codecs/wasm/${name}-binary.js`, source);
}

// Readers work with `await using`, whose types a user's own `lib` setting may lack.
const DISPOSABLE = '/// <reference lib="esnext.disposable" />\n';
for (const path of ['dist/index.d.ts', 'dist/mapreduce/index.d.ts']) {
  writeFileSync(path, DISPOSABLE + readFileSync(path, 'utf8').replace(DISPOSABLE, ''));
}

// Node spends half a millisecond on each module that it loads, so it gets a few large ones. They lie in one folder,
// where each worker is found by its file's name. esbuild would make four times as many, and turn constants into variables.
rmSync('dist/node', { recursive: true, force: true });
await build({
  input: {
    index: 'dist/index.js',
    mapreduce: 'dist/mapreduce/index.js',
    'task-worker': 'dist/mapreduce/local/task-worker.js',
    'cluster-task': 'dist/mapreduce/hadoop/cluster-task.js',
    seqfile: 'dist/cli/main.js',
    'codec-worker': 'dist/codecs/node/codec-worker.js',
    'pack-worker': 'dist/convert/node/pack-worker.js',
  },
  platform: 'node',
  tsconfig: false,
  external: (name, importer, isResolved) => importer !== undefined && !isResolved && !/^[.#]/.test(name),
  checks: { ineffectiveDynamicImport: false },
  output: { dir: 'dist/node', chunkFileNames: 'part-[name]-[hash].js', comments: { legal: true, jsdoc: false } },
});
chmodSync('dist/node/seqfile.js', 0o755);

// pako is one file, which a page would load whole. A reader gets its own copy of the half that it uses.
await build({
  input: 'src/codecs/pako/inflate.ts',
  tsconfig: false,
  // These only fill the tables of the other half.
  treeshake: { manualPureFunctions: ['Config', 'zero$1'] },
  output: {
    file: 'dist/codecs/pako/inflate.js',
    banner: `/*!\n${readFileSync('node_modules/pako/LICENSE', 'utf8')}*/`,
  },
});

// The viewer, as static files.
buildSync({
  entryPoints: ['dist/viewer/main.js', 'dist/viewer/worker.js'],
  outdir: 'dist/site',
  bundle: true,
  splitting: true,
  minify: true,
  format: 'esm',
  tsconfigRaw: {},
  logLevel: 'warning',
});
for (const name of ['index.html', 'style.css', 'icon.svg']) copyFileSync(`src/viewer/${name}`, `dist/site/${name}`);
