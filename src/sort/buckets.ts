/** Bucket `b` holds `members[starts[b]]` up to `members[starts[b + 1]]`, in ascending order. */
export interface Buckets {
  readonly starts: Int32Array;
  readonly members: Int32Array;
}

/** Groups the indexes below `count` by `bucketOf[index]`. */
export function bucketize(bucketOf: Int32Array, count: number, buckets: number): Buckets {
  const starts = new Int32Array(buckets + 2);
  for (let i = 0; i < count; i++) starts[bucketOf[i] + 2]++;
  for (let bucket = 2; bucket < starts.length; bucket++) starts[bucket] += starts[bucket - 1];
  const members = new Int32Array(count);
  for (let i = 0; i < count; i++) members[starts[bucketOf[i] + 1]++] = i;
  return { starts, members };
}
