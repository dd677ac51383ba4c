import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { outputOf, ROOT, run } from '../support/process.js';
import { expectFailure, seqfile } from '../support/seqfile.js';
import { tempDir } from '../support/temp.js';
import { type Hadoop, startHadoop } from './support/hadoop.js';
import { kerberosProject } from './support/kerberos-setup.js';

const TEXT = 'a\t1\nb\t2\n';
const NO_TICKET = { KRB5CCNAME: 'FILE:/missing/tickets' };

let cluster: Hadoop;
let project: string;
let file: string;

const hadoop = (...args: string[]) => outputOf(run('hadoop', args, { env: cluster.env }));
const withPackage = (args: string[], env = {}) => seqfile(args, { cwd: project, env: { ...cluster.env, ...env } });

/** Counts the words of TEXT, which takes every kind of request: status, list, open, create, rename and delete. */
async function expectJobWorks(name: string, start: (args: string[]) => ReturnType<typeof seqfile>): Promise<void> {
  const output = `${cluster.hdfs}/tmp/${name}`;
  const job = join(ROOT, 'examples/word-count.ts');
  await outputOf(start(['run', job, file, '-o', output, '--output-format', 'sequence-file']));
  const counts = '1\t1\n2\t1\na\t1\nb\t1\n';
  expect(await hadoop('fs', '-text', `${output}/part-r-00000`)).toBe(counts);
  expect(await hadoop('fs', '-stat', '%u', `${output}/part-r-00000`)).toBe('alice\n');
  expect(await outputOf(start(['cat', `${output}/part-r-00000`]))).toBe(counts);
}

beforeAll(async () => {
  project = await kerberosProject();
  cluster = await startHadoop({ kerberos: true });
  file = `${cluster.hdfs}/tmp/words.txt`;
  await outputOf(run('hadoop', ['fs', '-put', '-', file], { env: cluster.env, stdin: TEXT }));
});

afterAll(() => cluster?.stop());

test("SPNEGO reads and writes as the ticket's user", () => expectJobWorks('spnego', withPackage));

test("Hadoop's token file needs neither a ticket nor the package", async () => {
  const tokens = join(tempDir(), 'tokens');
  await hadoop('org.apache.hadoop.hdfs.tools.DelegationTokenFetcher', tokens);
  const env = { ...cluster.env, ...NO_TICKET, HADOOP_TOKEN_FILE_LOCATION: tokens };
  await expectJobWorks('token', (args) => seqfile(args, { env }));
});

test('no ticket says to run kinit', async () => {
  expectFailure(await withPackage(['cat', file], NO_TICKET), 1, /Kerberos ticket.*kinit/);
});

test('no package says which to install', async () => {
  expectFailure(await seqfile(['cat', file], { env: cluster.env }), 1, /npm install kerberos/);
});

test("a path that is not the user's is denied by name", async () => {
  const outcome = await withPackage(['run', join(ROOT, 'examples/dedup.ts'), file, '-o', `${cluster.hdfs}/denied`]);
  expectFailure(outcome, 1, /denied.*alice/i);
});
