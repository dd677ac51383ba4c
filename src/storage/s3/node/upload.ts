import type { CompletedPart, S3 } from '@aws-sdk/client-s3';
import { concat } from '../../../bytes/arrays.js';
import { SequenceFileError } from '../../../errors.js';
import type { Sink } from '../../types.js';
import { guardUnfinished } from '../../unfinished.js';
import { onS3, type Place, placeOf, statusOf } from './client.js';

const FIRST_PART_BYTES = 8 * 2 ** 20;
/** Parts double in size this often, so that the 10,000 that S3 allows hold its largest object. */
const PARTS_PER_DOUBLING = 1000;
const PARTS_AT_ONCE = 3;
const COPY_BYTES = 2 ** 30;

/** An object in the making. Nobody sees it before `complete`. */
export class Upload {
  private id: Promise<string | undefined> | undefined;
  private readonly parts: Promise<CompletedPart>[] = [];

  constructor(
    private readonly s3: S3,
    readonly place: Place,
  ) {}

  get partCount(): number {
    return this.parts.length;
  }

  /** Starts to send a part, and waits until few enough are under way. */
  async add(Body: Uint8Array): Promise<void> {
    this.addPart(async (part) => (await this.s3.uploadPart({ ...part, Body })).ETag);
    await this.parts.at(-PARTS_AT_ONCE);
  }

  /** Has the server take the parts from another object. */
  async copy({ Bucket, Key }: Place, size: number): Promise<void> {
    const CopySource = `${Bucket}/${Key.split('/').map(encodeURIComponent).join('/')}`;
    for (let at = 0; at < size; at += COPY_BYTES) {
      const CopySourceRange = size > COPY_BYTES ? `bytes=${at}-${Math.min(at + COPY_BYTES, size) - 1}` : undefined;
      await this.addPart(
        async (part) => (await this.s3.uploadPartCopy({ ...part, CopySource, CopySourceRange })).CopyPartResult?.ETag,
      );
    }
  }

  /** Ends the object with `rest`. Without `overwrite` the server refuses a key that has been taken meanwhile. */
  async complete(overwrite: boolean, rest: Uint8Array = new Uint8Array()): Promise<void> {
    if (this.id && rest.length > 0) await this.add(rest);
    const [UploadId, Parts] = await Promise.all([this.id, Promise.all(this.parts)]);
    const finish = (IfNoneMatch?: string) =>
      this.id
        ? this.s3.completeMultipartUpload({ ...this.place, UploadId, MultipartUpload: { Parts }, IfNoneMatch })
        : this.s3.putObject({ ...this.place, Body: rest, IfNoneMatch });
    await finish(overwrite ? undefined : '*').catch((error) => {
      // A server without conditional writes leaves only the check that was made at the start.
      if (statusOf(error) === 501) return finish();
      throw error;
    });
    this.id = undefined;
  }

  async abort(): Promise<void> {
    // A part that arrived after the abort would be kept.
    await Promise.allSettled(this.parts);
    const UploadId = await this.id?.catch(() => undefined);
    this.id = undefined;
    if (UploadId) await this.s3.abortMultipartUpload({ ...this.place, UploadId });
  }

  private addPart(
    send: (part: Place & { UploadId: string | undefined; PartNumber: number }) => Promise<string | undefined>,
  ): Promise<CompletedPart> {
    this.id ??= this.s3.createMultipartUpload(this.place).then(({ UploadId }) => UploadId);
    const PartNumber = this.parts.length + 1;
    const part = this.id.then(async (UploadId) => ({
      PartNumber,
      ETag: await send({ ...this.place, UploadId, PartNumber }),
    }));
    part.catch(() => {});
    this.parts.push(part);
    return part;
  }
}

/** Writes a small object in one request, and a large one in parts. */
export function uploadSink(s3: S3, file: string, overwrite: boolean): Sink {
  const upload = new Upload(s3, placeOf(file));
  let chunks: Uint8Array[] = [];
  let size = 0;
  let isClosed = false;
  const partBytes = () => FIRST_PART_BYTES * 2 ** Math.floor(upload.partCount / PARTS_PER_DOUBLING);
  let completing: Promise<void> | undefined;
  let aborting: Promise<void> | undefined;
  const unguard = guardUnfinished(() => abort());
  const abort = (): Promise<void> => {
    isClosed = true;
    chunks = [];
    aborting ??= onS3(file, async () => {
      // A signal may come in the middle of a commit, which must not lose its earlier parts.
      await completing?.catch(() => {});
      await upload.abort();
    }).finally(() => {
      aborting = undefined;
      unguard();
    });
    return aborting;
  };
  async function orAbort(step: () => Promise<void>): Promise<void> {
    if (isClosed) throw new SequenceFileError('CLOSED', 'the file is closed', { file });
    try {
      await onS3(file, step);
    } catch (error) {
      await abort().catch(() => {});
      throw error;
    }
  }
  return {
    write: (bytes) =>
      orAbort(async () => {
        // Parts are of equal size, which some servers insist on.
        for (let at = 0; at < bytes.length && !isClosed; ) {
          const piece = bytes.subarray(at, at + partBytes() - size);
          chunks.push(piece);
          at += piece.length;
          size += piece.length;
          if (size < partBytes()) break;
          size = 0;
          await upload.add(concat(chunks.splice(0)));
        }
      }),
    commit: () =>
      orAbort(() => {
        isClosed = true;
        completing = upload.complete(overwrite, concat(chunks.splice(0))).then(unguard);
        return completing;
      }),
    abort,
  };
}
