import type { Readable } from 'node:stream';
import type { S3 } from '@aws-sdk/client-s3';
import { SequenceFileError } from '../../../errors.js';
import { alreadyExists, fileChanged, notFound, readsDirectory, replacesDirectory } from '../../errors.js';
import { type RemoteOptions, remoteSource, timedBody, timeoutOf } from '../../remote/index.js';
import type { FileStatus, FileSystem, RangeSource, Sink, StorageOptions } from '../../types.js';
import { clientFor, onS3, type Place, placeOf, s3Error, statusOf } from './client.js';
import { deleteObjects, forEach, headObject, listObjects, prefixOf } from './objects.js';
import { publish } from './publish.js';
import { uploadSink } from './upload.js';

/** Objects in S3. A directory is a prefix that some object has. */
export async function s3FileSystem(options: StorageOptions): Promise<FileSystem> {
  return new S3FileSystem(await clientFor(options), options.remote);
}

class S3FileSystem implements FileSystem {
  constructor(
    private readonly s3: S3,
    private readonly policy: RemoteOptions | undefined,
  ) {}

  join(directory: string, name: string): string {
    return prefixOf(directory) + name;
  }

  async canonical(path: string): Promise<string> {
    const { Bucket, Key } = placeOf(path);
    return `s3://${Bucket}/${Key}`;
  }

  stat(path: string): Promise<FileStatus | undefined> {
    return onS3(path, async (place) => {
      const name = /([^/]*)\/?$/.exec(path)?.[1] ?? '';
      const size = (await headObject(this.s3, place))?.size;
      // Some servers pass off a directory as an empty object.
      if (size) return { path, name, isDirectory: false, size };
      const page = await this.s3.listObjectsV2({ Bucket: place.Bucket, Prefix: prefixOf(place.Key), MaxKeys: 1 });
      if (place.Key === '' || page.Contents?.length) return { path, name, isDirectory: true, size: undefined };
      return size === undefined ? undefined : { path, name, isDirectory: false, size };
    });
  }

  list(path: string): Promise<FileStatus[]> {
    return onS3(path, async (place) => {
      const prefix = prefixOf(place.Key);
      const entries = (await listObjects(this.s3, place, '/')).filter(({ key }) => key !== prefix);
      return entries.map(({ key, size }) => {
        const name = key.slice(prefix.length).replace(/\/$/, '');
        const isDirectory = key.endsWith('/');
        // Two slashes in a row make a directory without a name.
        return { path: this.join(path, name || '/'), name, isDirectory, size: isDirectory ? undefined : size };
      });
    });
  }

  open(file: string): Promise<RangeSource> {
    const { s3, policy } = this;
    return onS3(file, async (place) => {
      const object = await headObject(s3, place);
      if (!object?.size && (await this.stat(file))?.isDirectory) throw readsDirectory(file);
      if (!object) throw notFound(file);
      async function openRange(offset: number, length: number) {
        const range = `${offset}-${offset + length - 1}`;
        const query = { ...place, Range: `bytes=${range}`, IfMatch: object?.etag };
        const reply = await s3.getObject(query).catch((error) => {
          throw [404, 412, 416].includes(statusOf(error) ?? 0) ? fileChanged(file) : s3Error(error, file);
        });
        const body = (reply.Body as Readable).on('error', () => {});
        const isSame = (reply.ETag ?? object?.etag) === object?.etag;
        if (isSame && (reply.ContentRange ?? 'bytes 0-').startsWith(`bytes ${offset}-`)) {
          return timedBody(body, timeoutOf(policy), () => body.destroy());
        }
        body.destroy();
        throw isSame ? new SequenceFileError('IO_ERROR', 'the server ignores ranges', { file }) : fileChanged(file);
      }
      return remoteSource({ name: file, size: object.size, policy, openRange });
    });
  }

  async create(file: string, { overwrite = false, live }: { overwrite?: boolean; live?: boolean }): Promise<Sink> {
    if (live) throw new SequenceFileError('UNSUPPORTED', 'an object cannot be read until it is complete', { file });
    const existing = await this.stat(file);
    if (existing?.isDirectory || file.endsWith('/')) throw replacesDirectory(file);
    if (existing && !overwrite) throw alreadyExists(file);
    return uploadSink(this.s3, file, overwrite);
  }

  async makeDirectory(): Promise<void> {}

  async rename(file: string): Promise<void> {
    throw new SequenceFileError('UNSUPPORTED', 'S3 cannot rename', { file });
  }

  publish(staged: string, output: string, overwrite: boolean): Promise<void> {
    return onS3(output, () => publish(this.s3, staged, output, overwrite));
  }

  remove(path: string): Promise<void> {
    return onS3(path, async (place) => {
      // Credentials that can write may still not list uploads.
      await this.abortUploads(place).catch(() => {});
      const keys = (await listObjects(this.s3, place)).map(({ key }) => key);
      await deleteObjects(this.s3, place.Bucket, keys);
      if (await headObject(this.s3, place)) await this.s3.deleteObject(place);
    });
  }

  /** A thread that is stopped cannot abort its own. */
  private async abortUploads({ Bucket, Key }: Place): Promise<void> {
    const Prefix = prefixOf(Key);
    for (let isTruncated = true; isTruncated; ) {
      const page = await this.s3.listMultipartUploads({ Bucket, Prefix });
      const uploads = page.Uploads?.filter((upload) => upload.Key?.startsWith(Prefix)) ?? [];
      await forEach(uploads, ({ Key, UploadId }) => this.s3.abortMultipartUpload({ Bucket, Key, UploadId }));
      isTruncated = page.IsTruncated === true && uploads.length > 0;
    }
  }
}
