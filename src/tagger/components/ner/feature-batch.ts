import { prefetchQueue } from "../../../core/prefetch.ts";
import type { HashedWeights } from "../../../ml/linear/hashed-weights.ts";
import type { SparseVector } from "../../../ml/linear/sparse-vector.ts";

const capacity = 2048;

/** The feature hashes of many spans, whose weights are prefetched together. It ignores any past `capacity`. */
export class FeatureBatch {
  private readonly hashes = new Int32Array(capacity);
  private count = 0;

  clear(): void {
    this.count = 0;
  }

  add({ indices, count }: SparseVector): void {
    const { hashes } = this;
    const start = this.count;
    const addedCount = Math.min(count, capacity - start);
    for (let index = 0; index < addedCount; index++) hashes[start + index] = indices[index];
    this.count += addedCount;
  }

  /** Loads the bucket of each feature, and then the rows in it. */
  prefetch({ buckets, rows }: HashedWeights): void {
    const { hashes, count } = this;
    if (rows.length === 0) return;
    const mask = buckets.length - 2;
    for (let index = 0; index < count; index++) prefetchQueue.add(hashes[index] & mask);
    prefetchQueue.flush(buckets);
    const lastOffset = (rows.length - 1) | 0;
    for (let index = 0; index < count; index++) {
      const bucket = hashes[index] & mask;
      const start = Math.min(buckets[bucket], lastOffset);
      const last = Math.max(start, (buckets[bucket + 1] - 1) | 0);
      // Three loads cover most buckets, without a loop whose exit would be mispredicted.
      prefetchQueue.add(start);
      prefetchQueue.add((start + last) >> 1);
      prefetchQueue.add(last);
    }
    prefetchQueue.flush(rows);
  }
}
