// A build step. The libraries' own loaders fetch a file or import Node's modules, so they break in bundles and
// browsers. Their WebAssembly becomes plain modules instead, each beside its licence.

import { chmodSync, readFileSync, writeFileSync } from 'node:fs';

const libraries = {
  bzip2: {
    wasm: 'node_modules/bzip2-wasm/bzip2-1.0.8/bzip2.wasm',
    notice: readFileSync('node_modules/bzip2-wasm/LICENSE', 'utf8'),
  },
  zstd: {
    wasm: 'node_modules/@bokuweb/zstd-wasm/dist/web/zstd.wasm',
    notice:
      'Zstandard, copyright Meta Platforms, Inc. and affiliates, under the BSD 3-Clause licence:\n' +
      'https://github.com/facebook/zstd/blob/dev/LICENSE\nCompiled by @bokuweb/zstd-wasm, under the MIT licence.',
  },
};

for (const [name, { wasm, notice }] of Object.entries(libraries)) {
  const source = `/*!\n${notice}\n*/\nexport const binary = '${readFileSync(wasm, 'base64')}';\n`;
  writeFileSync(`dist/codecs/wasm/${name}-binary.js`, source);
}
chmodSync('dist/cli/main.js', 0o755);
