import { combineHashes } from "../../core/hash.ts";
import { SparseVector } from "../../ml/linear/sparse-vector.ts";

/**
 * Collects binary features, each a seed and a hash. `build` combines the two in one loop, which is faster to run and to
 * compile than a copy of `combineHashes` at each call of `add`.
 */
export class FeatureBuilder {
  private readonly seeds: Int32Array;
  private readonly hashes: Int32Array;
  private readonly vector: SparseVector;
  private count = 0;

  constructor(capacity: number) {
    this.seeds = new Int32Array(capacity);
    this.hashes = new Int32Array(capacity);
    this.vector = new SparseVector(capacity);
    this.vector.values.fill(1);
  }

  add(seed: number, hash: number): void {
    this.seeds[this.count] = seed;
    this.hashes[this.count++] = hash;
  }

  /** Returns the features that were added since the previous call. The next call overwrites the result. */
  build(): SparseVector {
    const { seeds, hashes, vector, count } = this;
    const { indices } = vector;
    for (let index = 0; index < count; index++) indices[index] = combineHashes(seeds[index], hashes[index]);
    vector.count = count;
    this.count = 0;
    return vector;
  }
}
