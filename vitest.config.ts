import { defineConfig } from 'vitest/config';

// Tests run the built package, because its workers and its command are files that Node loads by itself.
const suite = (name: string, timeout: number) => ({
  test: {
    name,
    include: [`test/${name}/**/*.test.ts`],
    testTimeout: timeout,
    hookTimeout: timeout,
    server: { deps: { external: [/\/dist\//] } },
  },
});

export default defineConfig({
  test: {
    projects: [
      suite('unit', 60_000),
      suite('corpus', 60_000),
      suite('export', 60_000),
      suite('hadoop', 600_000),
      suite('package', 600_000),
    ],
  },
});
