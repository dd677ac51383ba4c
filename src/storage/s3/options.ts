/** How to reach S3. What is left out comes from the AWS SDK's usual variables, files and roles. */
export interface S3Options {
  /** The URL of a server other than Amazon's. */
  endpoint?: string;
  region?: string;
  /** A profile in the AWS configuration files. */
  profile?: string;
  credentials?: { accessKeyId: string; secretAccessKey: string; sessionToken?: string };
  /** Whether the bucket goes in the path and not in the host name. Default: true for endpoints other than Amazon's. */
  forcePathStyle?: boolean;
}
