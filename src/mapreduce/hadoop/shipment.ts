import { copyFileSync, existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { SequenceFileError } from '../../errors.js';
import { bundleModule } from '../bundle.js';
import { EXIT, SHIPPED, type ShippedSettings } from './protocol.js';

// Trap handlers reserve gigabytes of addresses for each WebAssembly codec, which YARN's memory check would count.
const LAUNCH_SCRIPT = `#!/bin/sh
node=\${SEQFILE_NODE:-node}
[ -f ${SHIPPED}/node ] && node=${SHIPPED}/node
command -v "$node" >/dev/null || { cat >/dev/null; echo "there is no $node on this machine" >&2; exit ${EXIT.noNode}; }
"$node" --enable-source-maps --disable-wasm-trap-handler ${SHIPPED}/task.mjs 3>&1 1>&2 && exit 0
status=$?
cat >/dev/null
"$node" --disable-wasm-trap-handler -e 0 || exit ${EXIT.oldNode}
exit $status
`;

/** The command that Streaming runs for each task. */
export const TASK_COMMAND = `/bin/sh ${SHIPPED}/task.sh`;

/** Fills the folder that Hadoop copies to every task. */
export async function prepareShipment(
  folder: string,
  module: string,
  settings: ShippedSettings,
  { node, usesS3 }: { node: string | undefined; usesS3: boolean },
): Promise<void> {
  mkdirSync(folder, { recursive: true });
  const runtime = fileURLToPath(new URL('./cluster-task.js', import.meta.url));
  const entry = `import { main } from ${JSON.stringify(runtime)}; main(() => import(${JSON.stringify(resolve(module))}));`;
  await bundleModule(module, entry, join(folder, 'task.mjs'), ['kerberos', ...(usesS3 ? [] : ['@aws-sdk/*'])]);
  writeFileSync(join(folder, 'task.sh'), LAUNCH_SCRIPT);
  writeFileSync(
    join(folder, 'settings.json'),
    JSON.stringify({ ...settings, sideFiles: settings.sideFiles.map((path) => basename(path)) }),
  );
  if (settings.sideFiles.length > 0) mkdirSync(join(folder, 'files'));
  for (const path of settings.sideFiles) symlinkSync(path, join(folder, 'files', basename(path)));
  if (node !== undefined) {
    if (!existsSync(node))
      throw new SequenceFileError('NOT_FOUND', 'there is no such Node binary to ship', { file: node });
    symlinkSync(resolve(node), join(folder, 'node'));
  }
  // Tasks then find HDFS as the submitter does. Hadoop gives them the same settings in job.xml.
  const { HADOOP_CONF_DIR, HADOOP_HOME } = process.env;
  const configuration = HADOOP_CONF_DIR ?? (HADOOP_HOME && join(HADOOP_HOME, 'etc', 'hadoop'));
  for (const name of ['core-site.xml', 'hdfs-site.xml']) {
    if (configuration && existsSync(join(configuration, name)))
      copyFileSync(join(configuration, name), join(folder, name));
  }
}
