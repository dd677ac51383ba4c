import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { outputOf, run } from '../../support/process.js';
import { writeProperties } from './hadoop-home.js';

const PASSWORD = 'test-only';

/** Gives a cluster's servers a self-signed certificate for loopback, and returns the path of its PEM file. */
export async function installCertificate(home: string, conf: string): Promise<string> {
  await mkdir(join(home, 'tls'));
  const [store, certificate] = ['server.p12', 'server.pem'].map((name) => join(home, 'tls', name));
  const keytool = (words: string, ...more: string[]) =>
    outputOf(run('keytool', [...words.split(' '), ...more, '-keystore', store, '-storepass', PASSWORD]));
  await keytool('-genkeypair -keyalg RSA -dname CN=localhost -ext SAN=dns:localhost,ip:127.0.0.1');
  await keytool('-exportcert -rfc -file', certificate);
  await writeProperties(join(conf, 'ssl-server.xml'), {
    'ssl.server.keystore.location': store,
    'ssl.server.keystore.password': PASSWORD,
    'ssl.server.keystore.keypassword': PASSWORD,
  });
  return certificate;
}
