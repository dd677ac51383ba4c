// What the HDFS, S3 and HTTP file systems share.

export { request } from '#request';
export { redact, redactWithin } from '../../redact.js';
export { connectionError, readBody, readText, timedBody, within } from './body.js';
export { isTransientStatus, retriesOf, TransientError, timeoutOf, withRetries } from './retry.js';
export { FIRST_RANGE, type RemoteFile, remoteSource } from './source.js';
export type { Body, RemoteOptions, Reply, RequestDetails } from './types.js';
