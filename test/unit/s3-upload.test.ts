import type { S3 } from '@aws-sdk/client-s3';
import { expect, test } from 'vitest';
import { uploadSink } from '../../dist/storage/s3/node/upload.js';
import { discardUnfinished } from '../../dist/storage/unfinished.js';

/** A sink with one part under way, and the requests that end its upload. */
async function started() {
  const endings: string[] = [];
  const s3 = {
    createMultipartUpload: async () => ({ UploadId: 'id' }),
    uploadPart: async () => ({ ETag: 'tag' }),
    putObject: async () => endings.push('put'),
    completeMultipartUpload: async () => endings.push('complete'),
    abortMultipartUpload: async () => endings.push('abort'),
  };
  const sink = uploadSink(s3 as unknown as S3, 's3://bucket/key', false);
  await sink.write(new Uint8Array(9 * 2 ** 20));
  return { sink, endings };
}

test('an interruption aborts a multipart upload', async () => {
  const { sink, endings } = await started();
  await discardUnfinished();
  await expect(sink.commit()).rejects.toMatchObject({ code: 'CLOSED' });
  expect(endings).toEqual(['abort']);
});

test('an interruption lets a commit that has begun store the whole object', async () => {
  const { sink, endings } = await started();
  await Promise.all([sink.commit(), discardUnfinished()]);
  expect(endings).toEqual(['complete']);
});
