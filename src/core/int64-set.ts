/** A prime, so that values with a common stride still spread over the buckets. */
const bucketCount = 4093n;
const growthFactor = 1.25;

interface Bucket {
  /** The first `length` are in ascending order. */
  values: BigInt64Array;
  length: number;
}

/** A set of signed 64-bit integers in about 10 bytes each, outside the JavaScript heap. */
export class Int64Set {
  private readonly buckets = new Map<number, Bucket>();

  /** Returns false if the set already has `value`. */
  add(value: bigint): boolean {
    const bucket = this.buckets.getOrInsertComputed(Number(value % bucketCount), createBucket);
    const { values, length } = bucket;
    let low = 0;
    for (let high = length; low < high;) {
      const middle = (low + high) >>> 1;
      if (values[middle] < value) low = middle + 1;
      else high = middle;
    }
    if (low < length && values[low] === value) return false;
    if (length === values.length) {
      bucket.values = new BigInt64Array(Math.ceil(length * growthFactor));
      bucket.values.set(values);
    }
    bucket.values.copyWithin(low + 1, low, bucket.length++)[low] = value;
    return true;
  }
}

function createBucket(): Bucket {
  return { values: new BigInt64Array(4), length: 0 };
}
