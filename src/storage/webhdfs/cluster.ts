import { SequenceFileError } from '../../errors.js';
import type { Configuration } from './options.js';

const RPC_ADDRESS = 'dfs.namenode.rpc-address';
const DEFAULT_RPC_PORT = 8020;

/** The NameNode's ports in Hadoop 3 and in Hadoop 2. */
export const DEFAULT_PORTS = { http: [9870, 50070], https: [9871, 50470] };

/** Where one HDFS namespace answers. */
export interface Cluster {
  /** The same for every spelling that is known to mean this cluster. */
  readonly name: string;
  /** The base URLs to try, in order. */
  readonly addresses: readonly string[];
  /** Where they came from, for messages. */
  readonly source: string;
  /** What its delegation tokens may call it. */
  readonly services: readonly string[];
}

interface Settings {
  http?: string;
  configuration: Configuration;
  ports?: typeof DEFAULT_PORTS;
}

/** Finds the HTTP addresses behind the scheme and authority of a path. */
export function findCluster(scheme: string, authority: string, settings: Settings): Cluster {
  const { http, configuration, ports = DEFAULT_PORTS } = settings;
  const given = scheme === 'hdfs' && http ? http.split(',').map(baseUrl) : undefined;
  const [, defaultScheme, defaultAuthority] =
    /^(s?webhdfs|hdfs):\/\/([^/]+)/.exec(
      configuration.get('fs.defaultFS') ?? configuration.get('fs.default.name') ?? '',
    ) ?? [];
  if (!authority) {
    if (defaultScheme === 'hdfs' && scheme !== 'hdfs') return findCluster(scheme, hostOf(defaultAuthority), settings);
    if (defaultScheme) return findCluster(defaultScheme, defaultAuthority, settings);
    if (given) return { name: 'hdfs://', addresses: given, source: 'as given', services: given.map(authorityOf) };
    const reason =
      'no host is named, and fs.defaultFS names no HDFS; set HADOOP_CONF_DIR, or use hdfs://host:port/path';
    throw new SequenceFileError('INVALID_OPTION', reason);
  }

  const prefersTls = configuration.get('dfs.http.policy') === 'HTTPS_ONLY';
  const isSecure = scheme === 'hdfs' ? prefersTls : scheme === 'swebhdfs';
  const protocol = isSecure ? 'https' : 'http';
  const nodes = nameNodes(configuration, protocol, defaultScheme === 'hdfs' ? defaultAuthority : undefined);
  const members = nodes.filter(({ service }) => service === authority);
  const node = nodes.find(({ rpc, web }) =>
    scheme === 'hdfs' ? same(rpc, withRpcPort(authority)) : same(web, authority),
  );
  const service = members.length > 0 ? authority : node?.service;
  const known = members.length > 0 ? members : node ? [node] : [];
  const host = hostOf(authority);

  let source = 'from the Hadoop configuration';
  let authorities = known.flatMap(({ web, rpc }) => web ?? (rpc ? `${hostOf(rpc)}:${ports[protocol][0]}` : []));
  if (scheme !== 'hdfs' && host !== authority) {
    [source, authorities] = ['as given', [authority]];
  } else if (members.length === 0 && !node?.web) {
    [source, authorities] = ["Hadoop's default ports", ports[protocol].map((port) => `${host}:${port}`)];
  }
  const addresses = given ?? authorities.map((each) => baseUrl(`${protocol}://${each}`));
  const rpc = known.flatMap((each) => each.rpc ?? []);
  if (scheme === 'hdfs' && known.length === 0) rpc.push(withRpcPort(authority));
  const logical = service ? ['hdfs', 'webhdfs', 'swebhdfs'].map((kind) => `ha-${kind}:${service}`) : [];
  const hdfsName = service ?? rpc[0]?.toLowerCase();
  // A name is also a path, so it must lead back to the same servers.
  const leadsBack = scheme === 'hdfs' || (!http && isSecure === prefersTls);
  return {
    name: hdfsName && leadsBack ? `hdfs://${hdfsName}` : `${scheme}://${authority.toLowerCase()}`,
    addresses,
    source: given ? 'as given' : source,
    services: [...logical, ...rpc, ...addresses.map(authorityOf)],
  };
}

/** Every NameNode that the configuration describes, with its name service if it has one. */
function nameNodes(configuration: Configuration, protocol: string, defaultAuthority: string | undefined) {
  const list = (name: string) =>
    configuration
      .get(name)
      ?.split(/\s*,\s*/)
      .filter(Boolean) ?? [];
  const describe = (service: string | undefined, suffix: string, usualRpc?: string) => {
    const rpc = configuration.get(RPC_ADDRESS + suffix) ?? usualRpc;
    const web = configuration.get(`dfs.namenode.${protocol}-address${suffix}`);
    return {
      service,
      rpc: rpc && withRpcPort(rpc),
      // A server that listens on every interface is reached by its RPC host.
      web: rpc ? web?.replace(/^(0\.0\.0\.0|\[::\])(?=:)/, hostOf(rpc)) : web,
    };
  };
  const services = list('dfs.nameservices');
  const nodes = services.flatMap((service) => {
    const ids = list(`dfs.ha.namenodes.${service}`);
    return (ids.length > 0 ? ids.map((id) => `.${service}.${id}`) : [`.${service}`]).map((suffix) =>
      describe(service, suffix),
    );
  });
  const single = describe(undefined, '', services.includes(defaultAuthority ?? '') ? undefined : defaultAuthority);
  return [...nodes, single].filter(({ rpc, web }) => rpc ?? web);
}

function baseUrl(address: string): string {
  const text = address.includes('://') ? address.trim() : `http://${address.trim()}`;
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search) {
    const reason = "a NameNode's HTTP address has the form http://host:port, with no user, password or query";
    throw new SequenceFileError('INVALID_OPTION', reason);
  }
  return url.origin + url.pathname.replace(/(\/webhdfs\/v1)?\/*$/, '');
}

function authorityOf(address: string): string {
  return new URL(address).host;
}

function hostOf(authority: string): string {
  return authority.replace(/:\d+$/, '');
}

function withRpcPort(authority: string): string {
  return hostOf(authority) === authority ? `${authority}:${DEFAULT_RPC_PORT}` : authority;
}

function same(a: string | undefined, b: string): boolean {
  return a?.toLowerCase() === b.toLowerCase();
}
