import { existsSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { expandVariables, readHadoopXml } from '../../node/hadoop-xml.js';
import type { Configuration, HdfsOptions } from '../options.js';

// A timer will not do: Node runs one after another, and reads no signal, for as long as each is already due.
export { setImmediate as letEventsRun } from 'node:timers/promises';
export { negotiate } from './spnego.js';
export { findToken } from './token-file.js';

export function withDefaults({ http, user, token, configDirectory }: HdfsOptions): HdfsOptions {
  const { SEQFILE_HDFS_HTTP, HADOOP_USER_NAME, HADOOP_CONF_DIR, HADOOP_HOME } = process.env;
  return {
    http: http || SEQFILE_HDFS_HTTP,
    user: user || HADOOP_USER_NAME || loginName(),
    token,
    configDirectory: configDirectory || HADOOP_CONF_DIR || (HADOOP_HOME && join(HADOOP_HOME, 'etc', 'hadoop')),
  };
}

function loginName(): string | undefined {
  try {
    return userInfo().username;
  } catch {
    // A container may run under a number that has no name.
    return process.env.USER;
  }
}

export async function loadConfiguration(directory: string | undefined): Promise<Configuration> {
  const files = directory ? ['core-site.xml', 'hdfs-site.xml'].map((name) => join(directory, name)) : [];
  const parts = await Promise.all(files.filter((file) => existsSync(file)).map(readHadoopXml));
  const properties = new Map(parts.flatMap((part) => Object.entries(part)));
  return {
    get(name) {
      const value = properties.get(name);
      return value && expandVariables(value, (variable) => properties.get(variable)).trim();
    },
  };
}

export const streamsUploads: boolean = true;
