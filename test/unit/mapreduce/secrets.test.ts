import { expect, test } from 'vitest';
import { HadoopRunner } from '../../../dist/mapreduce/hadoop/runner.js';
import { configurationXml } from '../../../dist/mapreduce/hadoop/secrets.js';
import type { Job } from '../../../dist/mapreduce/job.js';

test("a dry run's command shows no secret", () => {
  const output = 'webhdfs://localhost/out?delegation=hunter2';
  const properties = {
    'fs.s3a.secret.key': 'hunter2',
    'fs.s3a.session.token': 'hunter2',
    'db.password': 'hunter2',
    'lookup.url': 'https://localhost/table?signature=hunter2',
    'mapreduce.job.queuename': 'night',
  };
  const runner = new HadoopRunner('scratch', 'job.ts', { input: 'hdfs:///in', output });
  const step = { step: 0, properties, reducers: 1, sideFiles: [], output, maps: [], sortBytes: undefined };
  const text = runner.commandText([{} as Job], step);
  expect(text).not.toContain('hunter2');
  expect(text).toMatch(/ -conf \S+secrets\.xml'? .* -D mapreduce\.job\.queuename=night /);
});

test('a secret stays text in its file', () => {
  expect(configurationXml([['a', '<&>']])).toContain('<name>a</name><value>&#60;&#38;&#62;</value>');
});
