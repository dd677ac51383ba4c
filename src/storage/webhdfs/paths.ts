import { SequenceFileError } from '../../errors.js';
import { draftName } from '../list.js';

/** A path on HDFS, taken apart. Every character of it is literal, as in Hadoop. */
export interface HdfsPath {
  /** As it was given, for messages. */
  readonly text: string;
  readonly scheme: string;
  /** Empty for the default file system. */
  readonly authority: string;
  /** Absolute, without `.`, `..` or a final slash. */
  readonly path: string;
}

export function parsePath(text: string): HdfsPath {
  const [, scheme, authority, rest] = /^([a-z]+):\/\/([^/]*)(.*)$/is.exec(text) ?? [];
  // Neither is quoted, since either may hold a secret.
  if (!scheme || !/^(?:[\w.-]*|\[[\da-f:]+\])(?::\d+)?$/i.test(authority)) {
    throw invalid('an HDFS path has the form hdfs://host:port/path; the user goes in `hdfs.user` or --hdfs-user');
  }
  if (/[?&]delegation=/i.test(rest)) {
    throw invalid('an HDFS path has no query; the token goes in `hdfs.token` or HADOOP_TOKEN_FILE_LOCATION');
  }
  if (!rest.isWellFormed()) throw invalid('an HDFS path must be valid Unicode');
  const parts: string[] = [];
  for (const part of rest.split('/')) {
    if (part === '..') parts.pop();
    else if (part !== '' && part !== '.') parts.push(part);
  }
  return { text, scheme: scheme.toLowerCase(), authority, path: `/${parts.join('/')}` };
}

function invalid(reason: string): SequenceFileError {
  return new SequenceFileError('INVALID_OPTION', reason);
}

export function nameOf({ path }: HdfsPath): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** A new hidden name beside `file`. Messages still speak of `file`. */
export function hiddenSibling(file: HdfsPath): HdfsPath {
  const parent = file.path.slice(0, file.path.lastIndexOf('/'));
  return { ...file, path: `${parent}/${draftName(nameOf(file))}` };
}
