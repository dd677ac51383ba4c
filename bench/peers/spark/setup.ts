import { buildClasspath } from '../../../test/hadoop/support/setup.js';
import { scratch } from '../../support/data.js';
import { type CommandLine, projectPath } from '../../support/process.js';

// What spark-submit would open. Starting the JVM directly spares Spark the time of its launcher.
const OPENED = [
  ...['lang', 'lang.invoke', 'lang.reflect', 'io', 'net', 'nio'].map((name) => `java.${name}`),
  ...['util', 'util.concurrent', 'util.concurrent.atomic'].map((name) => `java.${name}`),
  ...['jdk.internal.ref', 'sun.nio.ch', 'sun.nio.cs', 'sun.security.action', 'sun.util.calendar'],
];

/** Runs a class of `java/` on Spark `local[2]`, on loopback only. The first call on a machine downloads Spark. */
export async function spark(mainClass: string, ...parameters: string[]): Promise<CommandLine> {
  const classpath = await buildClasspath(projectPath('bench/peers/spark/pom.xml'), [
    projectPath('bench/peers/spark/java'),
  ]);
  const properties = {
    'spark.master': 'local[2]',
    'spark.app.name': mainClass,
    'spark.ui.enabled': false,
    'spark.driver.host': '127.0.0.1',
    'spark.local.dir': scratch('spark'),
    'spark.sql.warehouse.dir': scratch('warehouse'),
    'spark.serializer': 'org.apache.spark.serializer.KryoSerializer',
    'spark.log.level': 'ERROR',
  };
  const flags = [
    ...OPENED.map((name) => `--add-opens=java.base/${name}=ALL-UNNAMED`),
    ...Object.entries(properties).map(([name, value]) => `-D${name}=${value}`),
  ];
  return ['env', 'SPARK_LOCAL_IP=127.0.0.1', 'java', ...flags, '-cp', classpath, mainClass, ...parameters];
}
