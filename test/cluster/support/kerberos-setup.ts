import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { cached } from '../../hadoop/support/setup.js';
import { outputOf, ROOT, run } from '../../support/process.js';

/** The Debian package of each program. */
const PACKAGES = {
  krb5kdc: 'krb5-kdc',
  'kadmin.local': 'krb5-admin-server',
  kinit: 'krb5-user',
  'krb5-config': 'libkrb5-dev',
  'g++': 'g++',
  make: 'make',
  python3: 'python3',
};

/** Installs what is missing of MIT Kerberos, and of the tools that compile against it. */
export async function installKerberos(): Promise<void> {
  const folders = `${process.env.PATH}:/usr/sbin`.split(':');
  const missing = Object.entries(PACKAGES)
    .filter(([program]) => !folders.some((folder) => existsSync(join(folder, program))))
    .map(([, name]) => name);
  if (missing.length > 0) await outputOf(run(join(ROOT, '.ci/apt-install'), missing));
}

/** A project with the `kerberos` package. It is no dependency of ours, since `npm ci` must work without a compiler. */
export async function kerberosProject(): Promise<string> {
  await installKerberos();
  return cached('kerberos', [fileURLToPath(import.meta.url)], async (cwd) => {
    await writeFile(join(cwd, 'package.json'), '{}');
    // Node's own headers save node-gyp a download.
    const node = join(process.execPath, '../..');
    const headers = existsSync(join(node, 'include/node/node_api.h')) && { npm_config_nodedir: node };
    const env = { npm_config_build_from_source: 'true', ...headers };
    await outputOf(run('npm', ['install', '--prefix', cwd, '--no-audit', '--no-fund', 'kerberos@2.2.2'], { cwd, env }));
  });
}
