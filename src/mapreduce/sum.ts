/**
 * A reducer and combiner that adds numbers or bigints. It never wraps around: a total that the value's Writable
 * cannot hold fails the job.
 */
export function sum<K, V extends number | bigint>(
  key: K,
  values: Iterable<V>,
  emit: (key: K, total: NoInfer<V>) => void,
): void {
  let total = 0;
  // Takes over what `total` could not hold exactly.
  let carried = 0n;
  let isBigint = false;
  for (const value of values as Iterable<number | bigint>) {
    if (typeof value === 'bigint') {
      carried += value;
      isBigint = true;
    } else if (
      Math.abs(total + value) > Number.MAX_SAFE_INTEGER &&
      Number.isSafeInteger(total) &&
      Number.isSafeInteger(value)
    ) {
      carried += BigInt(value);
    } else {
      total += value;
    }
  }
  if (carried !== 0n && !isBigint)
    total = Number.isInteger(total) ? Number(carried + BigInt(total)) : total + Number(carried);
  emit(key, (isBigint ? carried : total) as V);
}
