import { afterAll, beforeAll, expect, test } from 'vitest';
import { outputOf, run } from '../support/process.js';
import { expectFailure, seqfile } from '../support/seqfile.js';
import { type Hadoop, startHadoop } from './support/hadoop.js';

let hadoop: Hadoop;

beforeAll(async () => {
  hadoop = await startHadoop({ tls: true });
});
afterAll(() => hadoop?.stop());

test('a cluster that speaks only HTTPS is written and read, by its address and by its configuration', async () => {
  const { hdfs, webhdfs, env } = hadoop;
  const ok = (args: string, stdin?: string) => outputOf(seqfile(args, { env, stdin }));
  expect(webhdfs).toMatch(/^swebhdfs:/);
  await ok(`write -o ${webhdfs}/tmp/a --key text --value int`, 'apples\t3\n');
  await ok('write -o hdfs:///tmp/a --key text --value int --append', 'pears\t5\n');
  const expected = 'apples\t3\npears\t5\n';
  expect(await ok(`cat ${webhdfs}/tmp/*`)).toBe(expected);
  expect(await ok(`cat ${hdfs}/tmp/a`)).toBe(expected);
  expect(await outputOf(run('hadoop', ['fs', '-text', '/tmp/a'], { env }))).toBe(expected);
});

test('a certificate that is not trusted is refused, with the way to trust it', async () => {
  const { NODE_EXTRA_CA_CERTS: _, ...env } = hadoop.env;
  expectFailure(await seqfile(`cat ${hadoop.webhdfs}/tmp/a`, { env }), 1, /certificate.*NODE_EXTRA_CA_CERTS/);
});
