import { findToken, loadConfiguration, withDefaults } from '#hdfs-environment';
import { SequenceFileError } from '../../errors.js';
import type { RemoteOptions } from '../remote/index.js';
import type { FileStatus, FileSystem } from '../types.js';
import { Client, type HdfsStatus } from './client.js';
import { type DEFAULT_PORTS, findCluster } from './cluster.js';
import type { HdfsOptions } from './options.js';
import { type HdfsPath, nameOf, parsePath } from './paths.js';
import { appendSink, createSink } from './sink.js';
import { openSource } from './source.js';

export type { HdfsOptions };

interface Statuses {
  FileStatuses: { FileStatus: HdfsStatus[] };
}

interface Page {
  DirectoryListing: { partialListing: Statuses; remainingEntries: number };
}

/** The file system of `hdfs://`, `webhdfs://` and `swebhdfs://` paths. */
export function webHdfsFileSystem(
  options: { hdfs?: HdfsOptions; remote?: RemoteOptions } = {},
  ports?: typeof DEFAULT_PORTS,
): FileSystem {
  const { http, user, token, configDirectory } = withDefaults(options.hdfs ?? {});
  const clients = new Map<string, Promise<Client>>();

  async function connect({ scheme, authority }: HdfsPath): Promise<Client> {
    const configuration = await loadConfiguration(configDirectory);
    const cluster = findCluster(scheme, authority, { http, configuration, ports });
    const identity = { user, token: token || (await findToken(cluster.services)) };
    const umask = /^[0-7]{1,4}$/.exec(configuration.get('fs.permissions.umask-mode') ?? '')?.[0] ?? '022';
    return new Client(cluster, identity, options.remote, Number.parseInt(umask, 8));
  }

  async function resolve(text: string): Promise<[Client, HdfsPath]> {
    const file = parsePath(text);
    const key = `${file.scheme}://${file.authority}`;
    const client = clients.get(key) ?? connect(file);
    clients.set(key, client);
    return [await client, file];
  }

  return {
    join,
    async canonical(path) {
      const [client, file] = await resolve(path);
      return `${client.cluster.name}${file.path}`;
    },
    async stat(path) {
      const [client, file] = await resolve(path);
      const status = await client.status(file);
      return status && describe(path, nameOf(file), status);
    },
    async list(path) {
      const children = await listAll(...(await resolve(path)));
      return children.map((child) => describe(join(path, child.pathSuffix), child.pathSuffix, child));
    },
    open: async (path) => openSource(...(await resolve(path))),
    create: async (path, { overwrite = false, live = false }) => createSink(...(await resolve(path)), overwrite, live),
    append: async (path) => appendSink(...(await resolve(path))),
    async makeDirectory(path, like) {
      const [client, file] = await resolve(path);
      const model = like === undefined ? undefined : await client.status(parsePath(like));
      const mode = model ? Number.parseInt(model.permission, 8) | 0o700 : 0o777 & ~client.umask;
      await client.call('PUT', 'MKDIRS', file, { permission: mode.toString(8) });
    },
    async rename(from, to) {
      const [[client, source], [other, target]] = await Promise.all([resolve(from), resolve(to)]);
      if (client.cluster.name !== other.cluster.name) {
        throw new SequenceFileError('UNSUPPORTED', `cannot rename it to another cluster: ${to}`, { file: from });
      }
      await client.rename(source, target, false);
    },
    async remove(path) {
      const [client, file] = await resolve(path);
      await client.remove(file);
    },
  };
}

function join(directory: string, name: string): string {
  return directory.endsWith('/') && !directory.endsWith('://') ? directory + name : `${directory}/${name}`;
}

function describe(path: string, name: string, { type, length }: HdfsStatus): FileStatus {
  return { path, name, isDirectory: type === 'DIRECTORY', size: type === 'DIRECTORY' ? undefined : length };
}

async function listAll(client: Client, directory: HdfsPath): Promise<HdfsStatus[]> {
  const children: HdfsStatus[] = [];
  for (let startAfter: string | undefined; ; ) {
    let page: Page;
    try {
      page = await client.call<Page>('GET', 'LISTSTATUS_BATCH', directory, { startAfter });
    } catch (error) {
      // Servers before Hadoop 2.8 have no pages.
      if (startAfter !== undefined || !/LISTSTATUS_BATCH|UnsupportedOperation/.test(String(error))) throw error;
      return (await client.call<Statuses>('GET', 'LISTSTATUS', directory)).FileStatuses.FileStatus;
    }
    const { partialListing, remainingEntries } = page.DirectoryListing;
    for (const child of partialListing.FileStatuses.FileStatus) children.push(child);
    if (!(remainingEntries > 0)) return children;
    if (children.at(-1)?.pathSuffix === startAfter) {
      throw new SequenceFileError('IO_ERROR', 'the server repeats a page of the listing', { file: directory.text });
    }
    startAfter = children.at(-1)?.pathSuffix;
  }
}
