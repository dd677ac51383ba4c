import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, writeFile } from 'node:fs/promises';
import { type AddressInfo, createServer } from 'node:net';
import { delimiter, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { installKerberos } from './kerberos-setup.js';

export const REALM = 'SEQFILE.TEST';

export interface Kdc {
  /** Holds the keys of the servers and of the user alice. */
  keytab: string;
  /** Points at the realm, and at a cache with alice's ticket. */
  env: { KRB5_CONFIG: string; KRB5CCNAME: string };
  stop(): void;
}

/** MIT's KDC on loopback, with all of its files in `folder`. */
export async function startKdc(folder: string): Promise<Kdc> {
  await installKerberos();
  await mkdir(folder);
  const keytab = join(folder, 'keytab');
  const env = { KRB5_CONFIG: join(folder, 'krb5.conf'), KRB5CCNAME: `FILE:${join(folder, 'tickets')}` };
  await writeFile(env.KRB5_CONFIG, configuration(folder, `127.0.0.1:${await freePort()}`));
  const PATH = [process.env.PATH, '/usr/sbin'].join(delimiter);
  const options = { env: { ...env, PATH, KRB5_KDC_PROFILE: env.KRB5_CONFIG }, timeout: 30_000 };
  const run = (program: string, ...args: string[]) => promisify(execFile)(program, args, options);

  await run('kdb5_util', 'create', '-s', '-P', 'test-only');
  for (const principal of ['alice', 'hdfs/localhost', 'HTTP/localhost', 'HTTP/127.0.0.1']) {
    await run('kadmin.local', '-p', 'admin', 'addprinc', '-randkey', principal);
    await run('kadmin.local', '-p', 'admin', 'ktadd', '-k', keytab, principal);
  }
  const server = spawn('krb5kdc', ['-n'], { env: options.env, stdio: 'ignore' });
  const stop = () => void server.kill();
  process.once('exit', stop);
  for (let attempt = 1; ; attempt++) {
    try {
      await run('kinit', '-k', '-t', keytab, 'alice');
      return { keytab, env, stop };
    } catch (error) {
      if (attempt === 50) throw error;
      await setTimeout(100);
    }
  }
}

function configuration(folder: string, address: string): string {
  return `[libdefaults]
default_realm = ${REALM}
dns_lookup_kdc = false
dns_lookup_realm = false
dns_canonicalize_hostname = false
qualify_shortname = ""
rdns = false
udp_preference_limit = 1
[realms]
${REALM} = {
  kdc = ${address}
  kdc_listen = ${address}
  kdc_tcp_listen = ${address}
  database_name = ${folder}/principals
  key_stash_file = ${folder}/stash
}
[logging]
kdc = FILE:${folder}/log
`;
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}
