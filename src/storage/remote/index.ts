// What the HDFS, S3 and HTTP file systems share.

export { request } from '#request';
export { redact } from '../../redact.js';
export { readBody, readText, timedBody } from './body.js';
export { isTransientStatus, retriesOf, TransientError, timeoutOf, withRetries } from './retry.js';
export { FIRST_RANGE, remoteSource } from './source.js';
export type { Body, RemoteOptions, Reply, RequestDetails } from './types.js';
