import { BytesWritable, named } from 'hadoop-seqfile';

/** The value is of a class that exists nowhere in Java. */
export const blobs = { key: BytesWritable, value: named('example.NotOnTheCluster', BytesWritable) };
