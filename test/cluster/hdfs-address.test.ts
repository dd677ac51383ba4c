import { join } from 'node:path';
import { SequenceFileWriter } from 'hadoop-seqfile';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { findCluster } from '../../dist/storage/webhdfs/cluster.js';
import { webHdfsFileSystem } from '../../dist/storage/webhdfs/index.js';
import { outputOf, run } from '../support/process.js';
import { tempDir } from '../support/temp.js';
import { sharedHadoop, startHadoop } from './support/hadoop.js';
import { addRecords, expectRecords, TYPES, writeRecords } from './support/hdfs-files.js';
import { listen, startProxy } from './support/hdfs-proxy.js';

const { hdfs, webhdfs } = sharedHadoop();

afterEach(() => vi.unstubAllEnvs());

test('the configuration gives the address of the cluster that it describes, and of no other', () => {
  const addresses = (url: string, properties: Record<string, string>) => {
    const [scheme, authority] = url.split('://');
    return findCluster(scheme, authority, { configuration: { get: (name) => properties[name] } }).addresses;
  };
  const single = { 'fs.defaultFS': 'hdfs://nn:8020/', 'dfs.namenode.http-address': '0.0.0.0:1234' };
  for (const url of ['hdfs://', 'hdfs://nn', 'hdfs://NN:8020'])
    expect(addresses(url, single)).toEqual(['http://nn:1234']);
  expect(addresses('hdfs://other:8020', single)).toEqual(['http://other:9870', 'http://other:50070']);
  expect(addresses('hdfs://', { ...single, 'dfs.http.policy': 'HTTPS_ONLY' })).toEqual([
    'https://nn:9871',
    'https://nn:50470',
  ]);
  expect(addresses('swebhdfs://nn:5', single)).toEqual(['https://nn:5']);
  expect(() => addresses('hdfs://', {})).toThrow(/HADOOP_CONF_DIR/);
});

test('the default ports are tried in turn, and the error names each', async () => {
  const other = await listen((_, response) => response.writeHead(404).end('<p>not here</p>'));
  const silent = await listen((request) => request.socket.destroy());
  const { port } = await startProxy(webhdfs);
  const options = { hdfs: { configDirectory: tempDir() }, remote: { retries: 0 } };
  const stat = (...http: number[]) => webHdfsFileSystem(options, { http, https: [] }).stat(`${hdfs}/`);
  expect(await stat(other.port, silent.port, port)).toMatchObject({ isDirectory: true });
  await expect(stat(other.port, silent.port)).rejects.toThrow(
    new RegExp(`default ports: ${other.address} .*HTTP 404.*${silent.address} .*connection failed.*--hdfs-http`),
  );
});

test("a token file in either of Hadoop's formats gives each cluster its own token only", async () => {
  const folder = tempDir({
    'Tokens.java': `
      import org.apache.hadoop.io.Text;
      import org.apache.hadoop.security.*;
      import org.apache.hadoop.security.token.Token;
      public class Tokens {
        public static void main(String[] args) throws Exception {
          var all = new Credentials();
          for (String service : new String[] {"127.0.0.1:1", args[0], "ha-hdfs:other"}) {
            var token = new Token<>(new byte[200], service.getBytes(), new Text("HDFS_DELEGATION_TOKEN"), new Text(service));
            all.addToken(new Text(service), token);
            if (service == args[0]) System.out.print(token.encodeToUrlString());
          }
          all.addSecretKey(new Text("key"), new byte[3]);
          for (var format : Credentials.SerializedFormat.values())
            try (var out = new java.io.DataOutputStream(new java.io.FileOutputStream(format.name()))) {
              all.writeTokenStorageToStream(out, format);
            }
        }
      }`,
  });
  const classpath = (await outputOf(run('hadoop', ['classpath']))).trim();
  const token = await outputOf(run('java', ['-cp', classpath, 'Tokens.java', new URL(hdfs).host], { cwd: folder }));
  const proxy = await startProxy(webhdfs);
  const sent = async (file: string, root: string) => {
    vi.stubEnv('HADOOP_TOKEN_FILE_LOCATION', join(folder, file));
    await webHdfsFileSystem({ hdfs: { http: proxy.address } }).stat(`${root}/`);
    return proxy.traffic.requests.at(-1)?.url.searchParams.get('delegation');
  };
  for (const format of ['WRITABLE', 'PROTOBUF']) {
    expect(await sent(format, hdfs)).toBe(token);
    expect(await sent(format, proxy.webhdfs)).toBeNull();
  }
  await expect(sent('Tokens.java', hdfs)).rejects.toThrow(/not a Hadoop token file/);
});

test('a standby is passed over, also after a failover in the middle of a read or a write', async () => {
  const cluster = await startHadoop({ ha: true });
  onTestFinished(() => cluster.stop());
  const options = { hdfs: { configDirectory: cluster.env.HADOOP_CONF_DIR } };
  await writeRecords(`${cluster.hdfs}/tmp/a`, 20_000, options);
  await expectRecords('hdfs:///tmp/a', 20_000, options, cluster.failover);
  await cluster.failover();
  await writeRecords(`${cluster.webhdfs}/tmp/b`, 10, options);
  await expectRecords(`${cluster.hdfs}/tmp/b`, 10, options);
  const writer = await SequenceFileWriter.create(`${cluster.hdfs}/tmp/c`, { ...TYPES, ...options });
  await cluster.failover();
  await addRecords(writer, 0, 9000);
  await cluster.failover();
  await addRecords(writer, 9000, 12_000);
  await writer.close();
  await expectRecords(`${cluster.hdfs}/tmp/c`, 12_000, options);
});
