import { defineConfig } from 'vitest/config';
import type { ProjectConfig } from 'vitest/node';

// Tests run the built package, because its workers and its command are files that Node loads by itself.
const suite = (name: string, timeout: number, more: ProjectConfig = {}) => ({
  test: {
    name,
    include: [`test/${name}/**/*.test.ts`],
    testTimeout: timeout,
    hookTimeout: timeout,
    server: { deps: { external: [/\/dist\//] } },
    ...more,
  },
});

export default defineConfig({
  test: {
    projects: [
      suite('unit', 60_000),
      suite('corpus', 60_000),
      suite('export', 60_000),
      suite('hadoop', 600_000),
      suite('cluster', 300_000, {
        globalSetup: 'test/cluster/support/global-setup.ts',
        fileParallelism: false,
        maxConcurrency: 3,
      }),
      suite('browser', 120_000),
      suite('package', 600_000),
    ],
  },
});
