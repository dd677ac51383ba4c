import type { S3 } from '@aws-sdk/client-s3';
import { SequenceFileError } from '../../../errors.js';
import { type Place, statusOf } from './client.js';

const AT_ONCE = 16;

/** An object, or a prefix if it has no size. */
export interface Entry {
  key: string;
  size?: number;
}

export function prefixOf(key: string): string {
  return key === '' || key.endsWith('/') ? key : `${key}/`;
}

/** What lies under a directory: all objects, or with a delimiter its children. */
export async function listObjects(s3: S3, { Bucket, Key }: Place, Delimiter?: '/'): Promise<Entry[]> {
  const entries: Entry[] = [];
  let ContinuationToken: string | undefined;
  do {
    // XML cannot carry every character of a key.
    const query = { Bucket, Prefix: prefixOf(Key), Delimiter, ContinuationToken, EncodingType: 'url' as const };
    const page = await s3.listObjectsV2(query);
    const decoded = (key = '') => (page.EncodingType === 'url' ? decodeURIComponent(key.replaceAll('+', ' ')) : key);
    for (const object of page.Contents ?? []) entries.push({ key: decoded(object.Key), size: object.Size ?? 0 });
    for (const { Prefix } of page.CommonPrefixes ?? []) entries.push({ key: decoded(Prefix) });
    if (page.IsTruncated && (page.NextContinuationToken ?? ContinuationToken) === ContinuationToken) {
      throw new Error('the server cut a listing short without saying how to continue it');
    }
    ContinuationToken = page.IsTruncated ? page.NextContinuationToken : undefined;
  } while (ContinuationToken);
  return entries;
}

export async function headObject(s3: S3, place: Place): Promise<{ size: number; etag?: string } | undefined> {
  if (prefixOf(place.Key) === place.Key) return undefined;
  try {
    const { ContentLength: size, ETag: etag, ContentType } = await s3.headObject(place);
    if (size === undefined) throw new SequenceFileError('IO_ERROR', `the server gave no size for ${place.Key}`);
    // Servers that keep real directories answer for those too.
    return size === 0 && ContentType?.includes('directory') ? undefined : { size, etag };
  } catch (error) {
    if (statusOf(error) === 404) return undefined;
    throw error;
  }
}

export function deleteObjects(s3: S3, Bucket: string, keys: readonly string[]): Promise<void> {
  return forEach(keys, (Key) => s3.deleteObject({ Bucket, Key }));
}

/** Works on several items at once. After a failure it starts no more, and waits for those under way. */
export async function forEach<T>(items: readonly T[], work: (item: T) => Promise<unknown>): Promise<void> {
  const failures: unknown[] = [];
  let next = 0;
  const worker = async () => {
    while (next < items.length && failures.length === 0) {
      await work(items[next++]).catch((error) => failures.push(error));
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, worker));
  if (failures.length > 0) throw failures[0];
}
