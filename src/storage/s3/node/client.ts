import type { S3, S3ClientConfig } from '@aws-sdk/client-s3';
import { messageOf, SequenceFileError } from '../../../errors.js';
import { alreadyExists, notFound } from '../../errors.js';
import { retriesOf, timeoutOf } from '../../remote/index.js';
import type { StorageOptions } from '../../types.js';

/** An object or a prefix, in the SDK's own words. */
export interface Place {
  Bucket: string;
  Key: string;
}

const clients = new Map<string, Promise<S3>>();

/** One client for each set of settings, so that connections and credentials are kept. */
export function clientFor({ s3, remote }: StorageOptions): Promise<S3> {
  const variables = Object.entries(process.env).filter(([name]) => name.startsWith('AWS_'));
  const key = JSON.stringify([s3, remote, variables]);
  const client = clients.get(key) ?? connect({ s3, remote });
  clients.set(key, client);
  return client;
}

async function connect({ s3 = {}, remote }: StorageOptions): Promise<S3> {
  const sdk = await import('@aws-sdk/client-s3').catch((cause) => {
    const reason = 'S3 needs the AWS SDK; install it with `npm install @aws-sdk/client-s3`';
    throw new SequenceFileError('UNSUPPORTED', reason, { cause });
  });
  const timeout = timeoutOf(remote);
  const config: S3ClientConfig = {
    ...s3,
    // The SDK adds a field to the object that it is given.
    credentials: s3.credentials && { ...s3.credentials },
    maxAttempts: retriesOf(remote) + 1,
    followRegionRedirects: true,
    // Many servers lack the newer checksums, and the signature already covers each body.
    requestChecksumCalculation: 'WHEN_REQUIRED',
    responseChecksumValidation: 'WHEN_REQUIRED',
    // Each open reader holds a connection, so with a limit a merge of many files would wait for itself.
    requestHandler: {
      connectionTimeout: timeout,
      socketTimeout: timeout,
      httpAgent: { maxSockets: Infinity },
      httpsAgent: { maxSockets: Infinity },
    },
  };
  const found = new sdk.S3(config).config;
  const endpoint = s3.endpoint ?? (await found.serviceConfiguredEndpoint?.());
  return new sdk.S3({
    ...config,
    region: await found.region().catch(() => 'us-east-1'),
    forcePathStyle: s3.forcePathStyle ?? (endpoint !== undefined && !/\.amazonaws\.com\b/.test(endpoint)),
  });
}

export function placeOf(file: string): Place {
  const [, Bucket, Key = ''] = /^[^/]*\/\/([\w.-]+)(?:\/(.*))?$/s.exec(file) ?? [];
  if (Bucket) return { Bucket, Key };
  const reason = 'expected s3://bucket/key; credentials go in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY';
  throw new SequenceFileError('INVALID_OPTION', reason, { file });
}

export function statusOf(error: unknown): number | undefined {
  return (error as { $metadata?: { httpStatusCode?: number } } | undefined)?.$metadata?.httpStatusCode;
}

/** The SDK's error is not kept as the cause: it can hold the signed request. */
export function s3Error(error: unknown, file: string): SequenceFileError {
  if (error instanceof SequenceFileError) return error;
  const status = statusOf(error);
  const { name, code } = error as Error & { code?: string };
  if (name === 'NoSuchBucket') return new SequenceFileError('NOT_FOUND', 'no such bucket', { file });
  if (status === 404 && name !== 'NoSuchUpload') return notFound(file);
  if (status === 412) return alreadyExists(file);
  let reason = `S3 failed${status ? ` with HTTP ${status}` : ''}: ${messageOf(error) || code}`;
  if (status === 401 || status === 403) reason = 'access is denied; check the AWS credentials and what they allow';
  if (name === 'CredentialsProviderError') {
    reason = `${messageOf(error)}; set AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY`;
  }
  return new SequenceFileError('IO_ERROR', reason, { file });
}

/** Runs calls of the SDK, and reports their failure as one of `file`. */
export async function onS3<T>(file: string, calls: (place: Place) => Promise<T>): Promise<T> {
  try {
    return await calls(placeOf(file));
  } catch (error) {
    throw s3Error(error, file);
  }
}
