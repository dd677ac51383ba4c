import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { S3 } from '@aws-sdk/client-s3';

const HOST = '127.0.0.1';
const PORT_FLAGS = ['master', 'volume', 'filer', 's3'].flatMap((part) => [`-${part}.port`, `-${part}.port.grpc`]);

function findWeed(): string {
  if (!spawnSync('weed', ['version']).error) return 'weed';
  const prefix = resolve('.cache/seaweedfs');
  const weed = join(prefix, 'bin/weed');
  const install = ['create', '-y', '-q', '-p', prefix, '-c', 'conda-forge', 'seaweedfs=4.18'];
  if (!existsSync(weed)) execFileSync('micromamba', install, { stdio: 'inherit', timeout: 300_000 });
  return weed;
}

/** They are held together, so that they differ. */
async function freePorts(count: number): Promise<number[]> {
  const servers = Array.from({ length: count }, () => createServer().listen(0, HOST));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

/** A real S3 server on loopback, with one bucket. `env` keeps the AWS SDK from looking anywhere else. */
export async function startSeaweed(Bucket: string) {
  const weed = findWeed();
  const folder = mkdtempSync(join(tmpdir(), 'seqfile-s3-'));
  const credentials = { accessKeyId: 'test-id', secretAccessKey: 'test-secret' };
  const keys = { accessKey: credentials.accessKeyId, secretKey: credentials.secretAccessKey };
  const identity = { name: 'test', credentials: [keys], actions: ['Admin', 'Read', 'Write', 'List'] };
  writeFileSync(join(folder, 's3.json'), JSON.stringify({ identities: [identity] }));
  const ports = await freePorts(PORT_FLAGS.length);
  const args = [
    ...['server', '-s3', '-dir=.', '-s3.config=s3.json', `-ip=${HOST}`, `-ip.bind=${HOST}`, `-s3.ip.bind=${HOST}`],
    ...['-master.peers=none', '-master.telemetry=false', '-master.volumeSizeLimitMB=512', '-s3.port.iceberg=0'],
    ...['-volume.max=20', '-volume.minFreeSpace=0', '-filer.localSocket=filer.sock', '-s3.localSocket=s3.sock'],
    ...PORT_FLAGS.map((flag, i) => `${flag}=${ports[i]}`),
  ];
  const log = openSync(join(folder, 'log'), 'w');
  const server = spawn(weed, args, { cwd: folder, stdio: ['ignore', log, log] });
  const exited = once(server, 'exit');
  const kill = () => void server.kill('SIGKILL');
  process.once('exit', kill);
  async function stop(): Promise<void> {
    kill();
    await exited;
    rmSync(folder, { recursive: true, force: true });
  }

  const port = ports[PORT_FLAGS.indexOf('-s3.port')];
  const env = {
    AWS_ENDPOINT_URL: `http://${HOST}:${port}`,
    AWS_ENDPOINT_URL_S3: `http://${HOST}:${port}`,
    AWS_ACCESS_KEY_ID: credentials.accessKeyId,
    AWS_SECRET_ACCESS_KEY: credentials.secretAccessKey,
    AWS_EC2_METADATA_DISABLED: 'true',
    AWS_CONFIG_FILE: join(folder, 'none'),
    AWS_SHARED_CREDENTIALS_FILE: join(folder, 'none'),
  };
  const s3 = new S3({ endpoint: env.AWS_ENDPOINT_URL, region: 'us-east-1', forcePathStyle: true, credentials });
  for (const deadline = Date.now() + 60_000; ; await setTimeout(200)) {
    try {
      await s3.headBucket({ Bucket }).catch(() => s3.createBucket({ Bucket }));
      await s3.putObject({ Bucket, Key: 'ready', Body: new Uint8Array(2 ** 16) });
      return { s3, env, port, stop };
    } catch (cause) {
      if (server.exitCode === null && Date.now() < deadline) continue;
      const output = readFileSync(join(folder, 'log'), 'utf8').slice(-2000);
      await stop();
      throw new Error(`SeaweedFS did not start:\n${output}`, { cause });
    }
  }
}
