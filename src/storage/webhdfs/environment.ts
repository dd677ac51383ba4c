// The portable half of `#hdfs-environment`: a browser has no files, and answers Kerberos challenges itself.

import { SequenceFileError } from '../../errors.js';
import type { Configuration, HdfsOptions } from './options.js';

export function withDefaults(options: HdfsOptions): HdfsOptions {
  return options;
}

export async function loadConfiguration(_directory: string | undefined): Promise<Configuration> {
  return { get: () => undefined };
}

export async function findToken(_services: readonly string[]): Promise<string | undefined> {
  return undefined;
}

export async function negotiate(_host: string): Promise<string> {
  throw new SequenceFileError('IO_ERROR', 'the cluster asks for Kerberos; pass a delegation token as `hdfs.token`');
}

/** `fetch` sends a stream only over HTTP/2, which Hadoop does not speak. */
export const streamsUploads: boolean = false;

export function letEventsRun(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve));
}
