import { existsSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, extname, join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { BuildFailure, BuildOptions, Loader, Plugin } from 'esbuild';
import { locate, messageOf, SequenceFileError } from '../errors.js';
import { withScratchDirectory } from '../sort/node/file-store.js';
import { exportedJobs } from './check-job.js';
import type { Job } from './job.js';
import { userLine } from './tasks/failure.js';

const OWN_PACKAGE = /^hadoop-seqfile(\/|$)/;
const DEFINE_REQUIRE =
  "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);";

/** Leaves packages where they are installed. This package is always the running copy, wherever the module lies. */
const linkPackages: Plugin = {
  name: 'link-packages',
  setup(build) {
    build.onResolve({ filter: /^[^./#]/ }, async ({ path, kind, resolveDir, pluginData }) => {
      if (kind === 'entry-point' || pluginData || isBuiltin(path)) return undefined;
      const found = OWN_PACKAGE.test(path)
        ? undefined
        : await build.resolve(path, { kind, resolveDir, pluginData: true });
      if (found && !/[\\/]node_modules[\\/].*\.([cm]?js|node)$/.test(found.path)) return undefined;
      const url = found ? pathToFileURL(found.path).href : import.meta.resolve(path);
      return { path: kind === 'require-call' ? fileURLToPath(url) : url, external: true };
    });
  },
};

const includeOwnPackage: Plugin = {
  name: 'include-own-package',
  setup(build) {
    build.onResolve({ filter: OWN_PACKAGE }, ({ path }) => ({ path: fileURLToPath(import.meta.resolve(path)) }));
  },
};

/** Lets each source file keep its own location, which it may use to find files beside it. */
const keepLocations: Plugin = {
  name: 'keep-locations',
  setup(build) {
    build.onLoad({ filter: /\.[cm]?[jt]s$/ }, async ({ path }) => {
      const source = readFileSync(path, 'utf8');
      if (!/import\.meta|__dirname|__filename/.test(source)) return undefined;
      const [url, file, folder] = [pathToFileURL(path).href, path, dirname(path)].map((text) => JSON.stringify(text));
      const define = {
        'import.meta.url': url,
        'import.meta.filename': file,
        'import.meta.dirname': folder,
        __filename: file,
        __dirname: folder,
      };
      const loader: Loader = extname(path).endsWith('ts') ? 'ts' : 'js';
      const { code } = await build.esbuild.transform(source, { loader, define, sourcefile: path, sourcemap: 'inline' });
      return { contents: code, loader: 'js' };
    });
  },
};

/** Compiles a user's `.ts` or `.js` module and its own imports into one file, which every thread can load at once. */
export function compileModule(path: string, outfile: string): Promise<void> {
  return compile(path, { entryPoints: [resolve(path)], outfile, plugins: [linkPackages, keepLocations] });
}

/** Bundles `entry`, which imports a user's module, with every package that they need, for another machine. */
export function bundleModule(path: string, entry: string, outfile: string, external: string[]): Promise<void> {
  return compile(path, {
    stdin: { contents: entry, resolveDir: process.cwd() },
    outfile,
    external: [...external, 'esbuild', 'esbuild-wasm'],
    target: 'node20',
    // Stack traces there then name the files as they are here.
    sourceRoot: pathToFileURL(join(dirname(outfile), '/')).href,
    plugins: [includeOwnPackage, keepLocations],
  });
}

/** esbuild's native build is optional. Its WebAssembly build gives the same output, but is slower to start. */
async function loadCompiler(): Promise<Pick<typeof import('esbuild'), 'build'>> {
  try {
    const native = await import('esbuild');
    // It looks for its binary only when first used.
    await native.transform('');
    return native;
  } catch {
    return import('esbuild-wasm');
  }
}

async function compile(path: string, options: BuildOptions): Promise<void> {
  if (!existsSync(path)) throw new SequenceFileError('NOT_FOUND', 'no such module', { file: path });
  const { build } = await loadCompiler();
  try {
    await build({
      bundle: true,
      platform: 'node',
      format: 'esm',
      target: `node${process.versions.node}`,
      mainFields: ['main'],
      conditions: [],
      banner: { js: DEFINE_REQUIRE },
      sourcemap: 'inline',
      sourcesContent: false,
      logLevel: 'silent',
      ...options,
    });
  } catch (error) {
    const [first] = (error as BuildFailure).errors ?? [];
    const file = first?.location ? `${first.location.file}:${first.location.line}:${first.location.column + 1}` : path;
    throw new SequenceFileError('INVALID_JOB', first?.text ?? messageOf(error), { file, cause: error });
  }
}

/** Loads what `compileModule` wrote, with stack traces that point into the user's source. */
async function importCompiled(compiled: string, path: string): Promise<Record<string, unknown>> {
  process.setSourceMapsEnabled(true);
  try {
    return await import(pathToFileURL(compiled).href);
  } catch (error) {
    throw new SequenceFileError('INVALID_JOB', messageOf(error), { file: userLine(error) ?? path, cause: error });
  }
}

/** Imports a `.ts` or `.js` module the way that a job is imported, so it need not have this package installed beside it. */
export function importModule(path: string): Promise<Record<string, unknown>> {
  return withScratchDirectory(undefined, async (scratch) => {
    const compiled = join(scratch, 'module.mjs');
    await compileModule(path, compiled);
    return importCompiled(compiled, path);
  });
}

/** The jobs that a compiled module exports. */
export async function importJobs(compiled: string, path: string): Promise<Job[]> {
  const module = await importCompiled(compiled, path);
  try {
    return exportedJobs(module);
  } catch (error) {
    throw locate(error, 'INVALID_JOB', { file: path });
  }
}
