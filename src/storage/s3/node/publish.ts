import type { S3 } from '@aws-sdk/client-s3';
import { alreadyExists, PartlyReplaced } from '../../errors.js';
import { placeOf, s3Error } from './client.js';
import { deleteObjects, forEach, headObject, listObjects, prefixOf } from './objects.js';
import { Upload } from './upload.js';

/**
 * Makes the objects under `staged` the content of `output`. The slow part, in which the server copies them into
 * unfinished uploads, changes nothing that can be seen. Then each takes one small request, and `_SUCCESS` the last.
 */
export async function publish(s3: S3, staged: string, output: string, overwrite: boolean): Promise<void> {
  const from = placeOf(staged);
  const to = placeOf(output);
  const { Bucket } = to;
  const marker = `${prefixOf(to.Key)}_SUCCESS`;
  const files = (await listObjects(s3, from))
    .filter(({ key }) => !key.endsWith('/'))
    .map(({ key, size = 0 }) => {
      const Key = prefixOf(to.Key) + key.slice(prefixOf(from.Key).length);
      return { source: { Bucket: from.Bucket, Key: key }, size, Key, upload: new Upload(s3, { Bucket, Key }) };
    });
  const added: string[] = [];
  let isTouched = false;
  try {
    await forEach(files, ({ upload, source, size }) => upload.copy(source, size));
    const old = new Set((await listObjects(s3, to)).map(({ key }) => key).filter((key) => !key.endsWith('/')));
    const isFile = (await headObject(s3, to)) !== undefined;
    if ((isFile || old.size > 0) && !overwrite) throw alreadyExists(output);
    isTouched = isFile || old.size > 0;
    if (isFile) await s3.deleteObject(to);
    if (old.delete(marker)) await s3.deleteObject({ Bucket, Key: marker });
    const complete = async ({ upload, Key }: (typeof files)[number]) => {
      await upload.complete(overwrite);
      if (!old.delete(Key)) added.push(Key);
    };
    const isMarker = ({ Key }: { Key: string }) => Key === marker;
    await forEach(
      files.filter((file) => !isMarker(file)),
      complete,
    );
    await deleteObjects(s3, Bucket, [...old]);
    await forEach(files.filter(isMarker), complete);
  } catch (error) {
    await forEach(files, ({ upload }) => upload.abort().catch(() => {}));
    await deleteObjects(s3, Bucket, added).catch(() => {});
    throw isTouched ? new PartlyReplaced(output, staged, s3Error(error, output)) : error;
  }
}
