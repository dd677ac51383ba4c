import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, open, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { promisify } from 'node:util';
import { installHadoop, writeSiteFiles } from './hadoop-home.js';
import { HDFS_SETTINGS, kerberosSettings, TLS_SETTINGS, yarnSettings } from './hadoop-settings.js';
import { REALM, startKdc } from './kdc.js';
import { installCertificate } from './tls.js';

export interface HadoopOptions {
  yarn?: boolean;
  /** Two NameNodes, as the name service `ha-cluster`. */
  ha?: boolean;
  /** Demands SPNEGO or a token. `env` then also has the ticket of alice, who can write in /tmp. */
  kerberos?: boolean;
  /** Serves HTTPS alone. `env` then trusts its certificate. */
  tls?: boolean;
}

export interface HadoopAddress {
  hdfs: string;
  webhdfs: string;
  env: {
    HADOOP_CONF_DIR: string;
    HADOOP_HOME: string;
    PATH: string;
    KRB5_CONFIG?: string;
    KRB5CCNAME?: string;
    NODE_EXTRA_CA_CERTS?: string;
  };
}

export interface Hadoop extends HadoopAddress {
  /** Swaps the active NameNode and the standby. */
  failover(): Promise<void>;
  stop(): Promise<void>;
}

/** Starts Hadoop's mini clusters on loopback. The first start on a machine also downloads them. */
export async function startHadoop({ yarn, ha, kerberos, tls }: HadoopOptions = {}): Promise<Hadoop> {
  const home = await mkdtemp(join(tmpdir(), 'seqfile-hadoop-'));
  const conf = join(home, 'etc/hadoop');
  const { classpath, javaOptions } = await installHadoop(home);
  const kdc = kerberos ? await startKdc(join(home, 'kdc')) : undefined;
  const settings = {
    'hadoop.tmp.dir': join(home, 'tmp'),
    ...HDFS_SETTINGS,
    ...(tls && TLS_SETTINGS),
    ...(yarn && yarnSettings(javaOptions, classpath)),
    ...(kdc && kerberosSettings(kdc.keytab, REALM)),
  };
  await writeSiteFiles(conf, settings);

  const PATH = [join(home, 'bin'), dirname(process.execPath), process.env.PATH].join(delimiter);
  const realm = kdc ? `-Djava.security.krb5.conf=${kdc.env.KRB5_CONFIG}` : '';
  const env = {
    HADOOP_CONF_DIR: conf,
    HADOOP_HOME: home,
    PATH,
    ...(kdc && { ...kdc.env, HADOOP_OPTS: realm }),
    ...(tls && { NODE_EXTRA_CA_CERTS: await installCertificate(home, conf) }),
  };
  const logFile = join(home, 'cluster.log');
  const log = await open(logFile, 'w');
  const args = [...`${javaOptions} ${realm}`.trim().split(' '), '-Xmx2g', '-cp', [conf, classpath].join(delimiter)];
  const server = spawn('java', [...args, 'cluster.Cluster', yarn ? 'yarn' : '', ha ? 'ha' : ''], {
    cwd: home,
    env: { PATH, LANG: 'C.UTF-8', JAVA_HOME: await javaHome() },
    stdio: ['pipe', 'pipe', log.fd],
  });
  await log.close();
  const closed = once(server, 'close');
  const lines = createInterface(server.stdout as Readable)[Symbol.asyncIterator]();

  async function stop(): Promise<void> {
    server.stdin?.end();
    await closed;
    kdc?.stop();
    await rm(home, { recursive: true, force: true, maxRetries: 3 });
  }

  async function answer(): Promise<Record<string, string>> {
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      if (line.value.startsWith('{')) return JSON.parse(line.value);
    }
    const ending = (await readFile(logFile, 'utf8')).slice(-5000);
    await stop();
    throw new Error(`The cluster stopped. Its log ends:\n${ending}`);
  }

  const addresses = await answer();
  await writeSiteFiles(conf, { ...settings, ...addresses });
  return {
    hdfs: addresses['fs.defaultFS'],
    webhdfs: tls
      ? `swebhdfs://${addresses['dfs.namenode.https-address']}`
      : `webhdfs://${addresses['dfs.nameservices'] ?? addresses['dfs.namenode.http-address']}`,
    env,
    async failover() {
      server.stdin?.write('\n');
      await answer();
    },
    stop,
  };
}

/** The cluster that the suite shares, with YARN: the one that global-setup.ts started, or else serve.ts. */
export function sharedHadoop(): HadoopAddress {
  const { SEQFILE_TEST_HDFS: hdfs, SEQFILE_TEST_WEBHDFS: webhdfs, HADOOP_CONF_DIR, HADOOP_HOME, PATH } = process.env;
  if (!(hdfs && webhdfs && HADOOP_CONF_DIR && HADOOP_HOME && PATH)) throw new Error('Use `npm run test:cluster`.');
  return { hdfs, webhdfs, env: { HADOOP_CONF_DIR, HADOOP_HOME, PATH } };
}

/** The variables from which `sharedHadoop` finds this cluster. */
export function sharingVariables({ hdfs, webhdfs, env }: HadoopAddress): Record<string, string> {
  return { ...env, SEQFILE_TEST_HDFS: hdfs, SEQFILE_TEST_WEBHDFS: webhdfs };
}

/** YARN starts its containers with $JAVA_HOME/bin/java. */
async function javaHome(): Promise<string> {
  const { stderr } = await promisify(execFile)('java', ['-XshowSettings:properties', '-version']);
  return /java\.home = (.*)/.exec(stderr)?.[1] ?? '';
}
