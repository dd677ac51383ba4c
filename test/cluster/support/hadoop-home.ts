import { execFile } from 'node:child_process';
import { copyFile, mkdir, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { buildClasspath } from '../../hadoop/support/setup.js';
import { type Properties, SCHEDULER_SETTINGS } from './hadoop-settings.js';

const STREAMING_JAR = 'hadoop-streaming-3.4.2.jar';
const OPENED_PACKAGES = ['java.base/java.lang', 'java.base/java.util', 'java.security.jgss/sun.security.krb5'];
const SITE_FILES: Record<string, RegExp> = {
  'core-site.xml': /^(fs|hadoop|ignore)\./,
  'hdfs-site.xml': /^dfs\./,
  'yarn-site.xml': /^yarn\.(?!app\.mapreduce)/,
  'mapred-site.xml': /^(mapreduce|yarn\.app\.mapreduce)\./,
};

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));

/** Lays out Hadoop's jars as an installation, whose `hadoop` and `mapred` start the classes that the real ones do. */
export async function installHadoop(home: string): Promise<{ classpath: string; javaOptions: string }> {
  const classpath = await buildClasspath(here('pom.xml'), [here('java'), here('../../hadoop/java/jobs')]);
  const [classes, jars] = classpath.split(delimiter);
  const tools = join(home, 'share/hadoop/tools/lib');
  for (const folder of [tools, join(home, 'bin'), join(home, 'etc/hadoop')]) await mkdir(folder, { recursive: true });
  await copyFile(join(dirname(jars), STREAMING_JAR), join(tools, STREAMING_JAR));
  await copyFile(here('log4j.properties'), join(home, 'etc/hadoop/log4j.properties'));
  await writeProperties(join(home, 'etc/hadoop/capacity-scheduler.xml'), SCHEDULER_SETTINGS);

  const agent = join(home, 'loopback.jar');
  await writeFile(join(home, 'manifest'), 'Premain-Class: cluster.LoopbackAgent\n');
  await promisify(execFile)('jar', ['cfm', agent, join(home, 'manifest'), '-C', classes, 'cluster']);
  await writeFile(join(home, 'hosts'), `127.0.0.1 localhost ${hostname()}\n`);
  const options = [
    ...OPENED_PACKAGES.map((name) => `--add-opens=${name}=ALL-UNNAMED`),
    `-Djdk.net.hosts.file=${join(home, 'hosts')}`,
    '-Djava.net.preferIPv4Stack=true',
    '-Dfile.encoding=UTF-8',
    '-XX:+UseSerialGC',
  ].join(' ');

  const script = `#!/bin/sh
export CLASSPATH="\${HADOOP_CONF_DIR:-${home}/etc/hadoop}:${classpath}\${HADOOP_CLASSPATH:+:$HADOOP_CLASSPATH}"
case $1 in
  classpath) echo "$CLASSPATH"; exit ;;
  jar) main=org.apache.hadoop.util.RunJar ;;
  fs) main=org.apache.hadoop.fs.FsShell ;;
  job) main=org.apache.hadoop.mapred.JobClient ;;
  *) main=$1 ;;
esac
shift
exec java ${options} -XX:TieredStopAtLevel=1 $HADOOP_OPTS "$main" "$@"
`;
  for (const name of ['hadoop', 'mapred']) await writeFile(join(home, 'bin', name), script, { mode: 0o755 });
  return { classpath, javaOptions: `${options} -javaagent:${agent}` };
}

/** Writes each property to the file where an administrator would put it. */
export async function writeSiteFiles(folder: string, properties: Properties): Promise<void> {
  for (const [file, names] of Object.entries(SITE_FILES)) {
    await writeProperties(join(folder, file), properties, names);
  }
}

export async function writeProperties(file: string, properties: Properties, names = /./): Promise<void> {
  const lines = Object.entries(properties)
    .filter(([name]) => names.test(name))
    .map(([name, value]) => `  <property><name>${name}</name><value>${value}</value></property>\n`);
  await writeFile(file, `<?xml version="1.0"?>\n<configuration>\n${lines.join('')}</configuration>\n`);
}
