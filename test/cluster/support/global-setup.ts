import { sharingVariables, startHadoop } from './hadoop.js';

/** Starts the cluster that the test files share, unless the environment names one from serve.ts. */
export default async function setup(): Promise<(() => Promise<void>) | undefined> {
  if (process.env.SEQFILE_TEST_HDFS) return;
  const hadoop = await startHadoop({ yarn: true });
  Object.assign(process.env, sharingVariables(hadoop));
  return hadoop.stop;
}
