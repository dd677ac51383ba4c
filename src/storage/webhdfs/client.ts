import { negotiate } from '#hdfs-environment';
import { locate, SequenceFileError } from '../../errors.js';
import {
  type RemoteOptions,
  type Reply,
  type RequestDetails,
  readText,
  request,
  TransientError,
  withRetries,
} from '../remote/index.js';
import type { Cluster } from './cluster.js';
import { failureOf, hasCode, WrongServer } from './failure.js';
import { type HdfsPath, nameOf } from './paths.js';

const PREFIX = '/webhdfs/v1';

export type Parameters = Readonly<Record<string, string | number | boolean | undefined>>;

/** The part of WebHDFS's `FileStatus` that is used here. */
export interface HdfsStatus {
  type: 'FILE' | 'DIRECTORY' | 'SYMLINK';
  pathSuffix: string;
  length: number;
  fileId?: number;
  modificationTime: number;
  permission: string;
}

/** The address that answered last, by cluster, so that each file does not ask the standby again. */
const lastActive = new Map<string, string>();

/** Talks to one cluster as one user. */
export class Client {
  private readonly cookies = new Map<string, string>();
  private usesKerberos = false;

  constructor(
    readonly cluster: Cluster,
    private readonly identity: { user?: string; token?: string },
    readonly policy: RemoteOptions | undefined,
    /** The permissions that new files and directories go without. */
    readonly umask: number,
  ) {}

  /** An operation of the NameNode alone, with retries. */
  call<T>(method: string, op: string, file: HdfsPath, parameters: Parameters = {}): Promise<T> {
    return withRetries(this.policy, () =>
      this.askActive(method, file, { op, ...parameters }, (reply) => readJson<T>(reply)),
    );
  }

  async status(file: HdfsPath): Promise<HdfsStatus | undefined> {
    try {
      const { FileStatus } = await this.call<{ FileStatus?: HdfsStatus }>('GET', 'GETFILESTATUS', file);
      if (FileStatus && Number.isSafeInteger(FileStatus.length)) return FileStatus;
      throw new SequenceFileError('IO_ERROR', 'the server did not answer as WebHDFS does', { file: file.text });
    } catch (error) {
      if (hasCode(error, 'NOT_FOUND')) return undefined;
      throw error;
    }
  }

  async remove(file: HdfsPath): Promise<void> {
    await this.call('DELETE', 'DELETE', file, { recursive: true });
  }

  /** Moves atomically. An attempt whose reply was lost may have succeeded, which the file's id then shows. */
  async rename(from: HdfsPath, to: HdfsPath, overwrite: boolean): Promise<void> {
    const source = await this.status(from);
    if (!source) throw new SequenceFileError('NOT_FOUND', 'no such file or directory', { file: from.text });
    try {
      // With options, HDFS explains a refusal, and never moves the source into a directory of that name.
      const parameters = { destination: to.path, renameoptions: overwrite ? 'OVERWRITE' : 'NONE' };
      const result = await this.call<{ boolean?: boolean }>('PUT', 'RENAME', from, parameters);
      if (result.boolean !== false) return;
      throw new SequenceFileError('IO_ERROR', `the server refused to rename it to ${nameOf(to)}`, { file: from.text });
    } catch (error) {
      const target = await this.status(to).catch(() => undefined);
      if (!target || target.fileId !== source.fileId || (!source.fileId && (await this.status(from)))) throw error;
    }
  }

  /** One attempt at an operation whose data comes from or goes to the DataNode that the NameNode names. */
  async transfer(method: string, op: string, file: HdfsPath, parameters: Parameters, body?: RequestDetails['body']) {
    const query = { op, ...parameters, noredirect: true };
    const next = await this.askActive(method, file, query, async (reply, address) => {
      const isJson = reply.header('content-type')?.includes('json');
      // A gateway may send the data itself.
      if (op === 'OPEN' && reply.status === 200 && !isJson) return reply;
      const answer = await readJson<{ Location?: string }>(reply);
      return {
        address,
        url: dataUrl(reply.status === 307 ? reply.header('location') : answer.Location, address, file),
      };
    });
    if ('status' in next) return next;
    const { url, address } = next;
    const isGateway = url.origin === new URL(address).origin;
    const headers = {
      ...(body && { 'content-type': 'application/octet-stream' }),
      ...(isGateway && (await this.credentials(address))),
    };
    try {
      const reply = await request(url, { method, headers, body }, this.policy);
      if (reply.status < 300) return reply;
      throw await failureOf(reply, file.text, url.searchParams.get('delegation') ?? this.identity.token);
    } catch (error) {
      const details = { file: file.text, subject: `by way of the DataNode ${url.host}` };
      if (!(error instanceof TransientError)) throw locate(error, 'IO_ERROR', details);
      // A standby names a DataNode for a new file too, so find the active one with a request that it would refuse.
      if (op === 'CREATE') await this.askActive('GET', file, { op: 'GETFILESTATUS' }, readJson).catch(() => {});
      throw new TransientError(`${details.subject}: ${error.reason}`, file.text);
    }
  }

  /** Tries each NameNode once. */
  private async askActive<T>(
    method: string,
    file: HdfsPath,
    parameters: Parameters,
    read: (reply: Reply, address: string) => Promise<T>,
  ): Promise<T> {
    const { addresses, source } = this.cluster;
    const active = lastActive.get(addresses.join());
    const tried: string[] = [];
    let mayPass = false;
    for (const address of active ? new Set([active, ...addresses]) : addresses) {
      let reply: Reply | undefined;
      try {
        reply = await this.send(method, address, file, parameters);
        if (reply.status >= 300 && reply.status !== 307) throw await failureOf(reply, file.text, this.identity.token);
        const result = await read(reply, address);
        lastActive.set(addresses.join(), address);
        return result;
      } catch (error) {
        const failure = locate(error, 'IO_ERROR', { file: file.text });
        if (failure.code === 'NOT_FOUND') lastActive.set(addresses.join(), address);
        const isUnreachable = !reply && failure.reason.startsWith('the connection failed');
        if (!(error instanceof TransientError || isUnreachable)) throw failure;
        mayPass ||= error instanceof TransientError;
        tried.push(`${address} (${failure.reason})`);
      }
    }
    const advice = active ? '' : '; HADOOP_CONF_DIR, SEQFILE_HDFS_HTTP or --hdfs-http can give the HTTP address';
    const reason = `no NameNode served the request; tried, ${source}: ${tried.join(', ')}${advice}`;
    throw mayPass
      ? new TransientError(reason, file.text)
      : new SequenceFileError('IO_ERROR', reason, { file: file.text });
  }

  private async send(method: string, address: string, file: HdfsPath, parameters: Parameters): Promise<Reply> {
    const { user, token } = this.identity;
    for (;;) {
      // Hadoop refuses a user name that differs from a ticket's.
      const who = token ? { delegation: token } : this.usesKerberos ? {} : { 'user.name': user };
      const query = Object.entries({ ...parameters, ...who }).flatMap(([name, value]) =>
        value === undefined ? [] : `${name}=${encodeURIComponent(value)}`,
      );
      const headers = await this.credentials(address);
      const url = `${address}${urlPath(file)}?${query.join('&')}`;
      const reply = await request(url, { method, headers }, this.policy);
      const cookie = /hadoop\.auth=(?:"[^"]+"|[^;",]+)/.exec(reply.header('set-cookie') ?? '')?.[0];
      if (cookie && this.usesKerberos) this.cookies.set(address, cookie);
      const isChallenge = reply.status === 401 && /negotiate/i.test(reply.header('www-authenticate') ?? '');
      if (!isChallenge || token || headers.authorization) return reply;
      await readText(reply.body);
      this.usesKerberos = true;
      this.cookies.delete(address);
    }
  }

  private async credentials(address: string): Promise<Record<string, string>> {
    if (!this.usesKerberos) return {};
    const cookie = this.cookies.get(address);
    return cookie ? { cookie } : { authorization: await negotiate(new URL(address).hostname) };
  }
}

function urlPath({ path }: HdfsPath): string {
  return PREFIX + path.split('/').map(encodeURIComponent).join('/');
}

function dataUrl(location: string | undefined, address: string, file: HdfsPath): URL {
  const url = location && URL.canParse(location) ? new URL(location) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) throw new WrongServer('it named no DataNode');
  if (address.startsWith('https:') && url.protocol !== 'https:') {
    throw new SequenceFileError('IO_ERROR', `the NameNode uses TLS, but named a DataNode without it: ${url.host}`);
  }
  // Hadoop leaves + and ; unescaped here, and some versions then misread them.
  if (url.pathname.startsWith(`${PREFIX}/`)) url.pathname = urlPath(file);
  return url;
}

async function readJson<T>(reply: Reply): Promise<T> {
  const text = await readText(reply.body);
  try {
    return { ...JSON.parse(reply.status === 307 ? '{}' : text || '{}') };
  } catch {
    throw new WrongServer('it did not answer as WebHDFS does');
  }
}
