import { locate, SequenceFileError } from '../../errors.js';
import { notFound } from '../errors.js';
import { redact } from '../remote/index.js';
import type { FileSystem, StorageOptions } from '../types.js';
import { percentDecoded } from './fetch-file.js';
import { openHttp } from './read.js';

async function readOnly(file: string): Promise<never> {
  throw new SequenceFileError('UNSUPPORTED', 'HTTP can only read single files; use a local path, HDFS or S3', { file });
}

/** Files on web servers. It never sends HEAD, which a signed URL does not allow. */
export function httpFileSystem({ remote }: StorageOptions): FileSystem {
  const open = (file: string, headBytes?: number) =>
    openHttp(file, remote, headBytes).catch((error) => {
      throw locate(error, 'IO_ERROR', { file });
    });
  return {
    join: (directory, name) => directory.replace(/\/?(?=[?#]|$)/, () => `/${encodeURIComponent(name)}`),
    canonical: async (path) => redact(path),
    async stat(path) {
      const file = await open(path, 1);
      if (!file) return undefined;
      if (!('size' in file)) file.destroy?.();
      const name = percentDecoded(redact(path).replace(/.*\//s, ''));
      return { path, name, isDirectory: false, size: 'size' in file ? file.size : undefined };
    },
    async open(path) {
      const file = await open(path);
      if (!file) throw notFound(path);
      return file;
    },
    list: readOnly,
    create: readOnly,
    makeDirectory: readOnly,
    rename: readOnly,
    remove: readOnly,
  };
}
