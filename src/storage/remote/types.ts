/** How patient to be with HDFS, S3 and HTTP servers. */
export interface RemoteOptions {
  /** Milliseconds that a server may stay silent. Default 60,000. */
  timeout?: number;
  /** How often a request that made no progress is tried again. Default 4. */
  retries?: number;
}

export interface RequestDetails {
  method?: string;
  headers?: Readonly<Record<string, string>>;
  /** A stream is sent as it comes, in Node only. No time-out runs while the next chunk is awaited. */
  body?: Uint8Array | AsyncIterable<Uint8Array>;
  signal?: AbortSignal;
}

/** A response body. `destroy` gives up the connection, unless the body has been read to its end. */
export interface Body extends AsyncIterable<Uint8Array> {
  destroy?(): unknown;
}

/** A response of any status. Its body must be read or destroyed. */
export interface Reply {
  readonly status: number;
  /** Takes a name in lower case. */
  header(name: string): string | undefined;
  /** With any content encoding undone. It fails with a transient error if it stalls or is cut. */
  readonly body: Body & { destroy(): void };
}
