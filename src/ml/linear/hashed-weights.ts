import { buildPostings } from "../postings.ts";
import { type SparseVector, sumRows } from "./sparse-vector.ts";

/** A row of weights for each known feature hash, in the compact form that a model file holds. */
export interface HashedWeights {
  /** A multiple of four. */
  readonly width: number;
  /** The quantization step: a weight is its signed byte times `scale`. */
  readonly scale: number;
  /** The offset in `rows` of each bucket of hashes with the same low bits, then the end offset of the last. */
  readonly buckets: Int32Array;
  /** Each row is its hash, then its weights as signed bytes, four per integer, so a lookup reads one cache line. */
  readonly rows: Int32Array;
}

/** Returns the offset in `rows` of the weights of the feature `hash`, or -1. */
export function findFeature({ width, buckets, rows }: HashedWeights, hash: number): number {
  const bucket = hash & (buckets.length - 2);
  for (let offset = buckets[bucket], end = buckets[bucket + 1]; offset < end; offset += 1 + (width >> 2)) {
    if (rows[offset] === hash) return offset + 1;
  }
  return -1;
}

export function getWeight({ rows, scale }: HashedWeights, rowOffset: number, column: number): number {
  return scale * ((rows[rowOffset + (column >> 2)] << (24 - 8 * (column & 3))) >> 24);
}

const maxFeatureCount = 256;
const matchedOffsets = new Int32Array(maxFeatureCount);
const matchedValues = new Int32Array(maxFeatureCount);
/** Stores the loads of `prefetchFeatures`, so that the compiler does not eliminate them. */
const prefetched = new Int32Array(maxFeatureCount);
/** Feature values are multiplied by this and rounded, so that the sums use integer arithmetic. */
const fixedPointScale = 256;

/** Loads the bucket and the first row of each feature. The loops are short and independent, so cache misses overlap. */
function prefetchFeatures({ buckets, rows }: HashedWeights, { indices, count }: SparseVector): void {
  const mask = buckets.length - 2;
  const lastOffset = (rows.length - 1) | 0;
  for (let feature = 0; feature < count; feature++) prefetched[feature] = buckets[indices[feature] & mask];
  for (let feature = 0; feature < count; feature++)
    prefetched[feature] = rows[Math.min(prefetched[feature], lastOffset)];
}

/** Adds the weights of `features`, whose indices are hashes, to `sums` at `offset`. */
export function addFeatures(weights: HashedWeights, features: SparseVector, sums: Float32Array, offset: number): void {
  prefetchFeatures(weights, features);
  let count = 0;
  for (let feature = 0; feature < features.count; feature++) {
    const rowOffset = findFeature(weights, features.indices[feature]);
    if (rowOffset < 0) continue;
    matchedOffsets[count] = rowOffset;
    matchedValues[count++] = features.values[feature] * fixedPointScale + 0.5;
  }
  const { width, rows } = weights;
  const scale = weights.scale / fixedPointScale;
  for (let column = 0; column < width; column += 4) {
    let a = 0;
    let b = 0;
    let c = 0;
    let d = 0;
    for (let index = 0; index < count; index++) {
      const packedWeights = rows[matchedOffsets[index] + (column >> 2)];
      const value = matchedValues[index];
      a = (a + Math.imul(value, (packedWeights << 24) >> 24)) | 0;
      b = (b + Math.imul(value, (packedWeights << 16) >> 24)) | 0;
      c = (c + Math.imul(value, (packedWeights << 8) >> 24)) | 0;
      d = (d + Math.imul(value, packedWeights >> 24)) | 0;
    }
    sums[offset + column] += scale * a;
    sums[offset + column + 1] += scale * b;
    sums[offset + column + 2] += scale * c;
    sums[offset + column + 3] += scale * d;
  }
}

/**
 * Trains `HashedWeights` by AdaGrad. `internFeature` maps each hash to a row once, so the training loops do no hash
 * lookup.
 */
export class HashedWeightTrainer {
  readonly width: number;
  private readonly rowByHash = new Map<number, number>();
  /** By row. */
  private readonly hashes: number[] = [];
  private weights: Float32Array = new Float32Array(0);
  private squaredGradients: Float32Array = new Float32Array(0);

  constructor(width: number) {
    this.width = width;
  }

  internFeature(hash: number): number {
    let row = this.rowByHash.get(hash);
    if (row === undefined) {
      row = this.hashes.push(hash) - 1;
      this.rowByHash.set(hash, row);
    }
    return row;
  }

  /** Sets every weight to zero. Call it after all features are interned. */
  reset(): void {
    this.weights = new Float32Array(this.rowByHash.size * this.width);
    this.squaredGradients = new Float32Array(this.rowByHash.size).fill(1);
  }

  /** Returns a copy of the weights, for `setWeights`. */
  copyWeights(): Float32Array {
    return this.weights.slice();
  }

  /** Interns the features of `trained`, and returns its weights, for `setWeights`. */
  importWeights(trained: HashedWeights, mapColumn: (trainedColumn: number) => number): Float32Array {
    const rowLength = 1 + trained.width / 4;
    const weights = new Float32Array((this.rowByHash.size + trained.rows.length / rowLength) * this.width);
    for (let offset = 0; offset < trained.rows.length; offset += rowLength) {
      const row = this.internFeature(trained.rows[offset]);
      for (let column = 0; column < trained.width; column++) {
        weights[row * this.width + mapColumn(column)] = getWeight(trained, offset + 1, column);
      }
    }
    return weights.subarray(0, this.rowByHash.size * this.width);
  }

  /** Sets the initial weights. Call it after `reset`. */
  setWeights(weights: Float32Array): void {
    this.weights.set(weights);
  }

  /** Writes the weighted sum of `rows` to `sums` at `offset`. */
  sumRows(rows: SparseVector, sums: Float32Array, offset: number): void {
    sumRows(this.weights, this.width, rows, sums, offset);
  }

  /** Applies one AdaGrad step to each of `rows`. The gradient of their sum is in `gradient` at `offset`. */
  update(rows: SparseVector, gradient: Float32Array, offset: number, rate: number): void {
    const { width, weights, squaredGradients } = this;
    const { indices, values, count } = rows;
    let squaredNorm = 0;
    for (let column = offset; column < offset + width; column++) squaredNorm += gradient[column] * gradient[column];
    if (squaredNorm < minGradientNorm * minGradientNorm) return;
    for (let entry = 0; entry < count; entry++) {
      const row = indices[entry];
      const squared = squaredGradients[row] + values[entry] * values[entry] * squaredNorm;
      squaredGradients[row] = squared;
      stepSizes[entry] = (rate * values[entry]) / Math.sqrt(squared);
    }
    for (let column = 0; column < width; column += 4) {
      const a = gradient[offset + column];
      const b = gradient[offset + column + 1];
      const c = gradient[offset + column + 2];
      const d = gradient[offset + column + 3];
      if (a * a + b * b + c * c + d * d < minBlockGradientNorm * minBlockGradientNorm) continue;
      for (let entry = 0; entry < count; entry++) {
        // The mask tells the compiler that the additions below cannot overflow.
        const cell = (Math.imul(indices[entry], width) + column) & 0x3fffffff;
        const step = stepSizes[entry];
        weights[cell] -= step * a;
        weights[cell + 1] -= step * b;
        weights[cell + 2] -= step * c;
        weights[cell + 3] -= step * d;
      }
    }
  }

  /** Zeroes all but the `maxRowCount` rows with the largest norms. Returns, by row, whether it was retained. */
  pruneRows(maxRowCount: number): Uint8Array {
    const { width, weights } = this;
    const squaredNorms = new Float32Array(this.rowByHash.size);
    for (let row = 0; row < squaredNorms.length; row++) {
      for (let cell = row * width; cell < (row + 1) * width; cell++) squaredNorms[row] += weights[cell] * weights[cell];
    }
    const threshold = squaredNorms.toSorted().at(-maxRowCount - 1) ?? 0;
    const isRetained = new Uint8Array(squaredNorms.length);
    for (let row = 0; row < squaredNorms.length; row++) {
      if (squaredNorms[row] > threshold) isRetained[row] = 1;
      else if (squaredNorms[row] > 0) weights.fill(0, row * width, (row + 1) * width);
    }
    return isRetained;
  }

  /** Returns the weights as signed bytes, pruned to at most `maxRowCount` features. */
  quantize(maxRowCount: number): HashedWeights {
    const { width, weights } = this;
    const isRetained = this.pruneRows(maxRowCount);
    const { hashes } = this;
    let maxMagnitude = 1e-6;
    for (let cell = 0; cell < weights.length; cell++) maxMagnitude = Math.max(maxMagnitude, Math.abs(weights[cell]));
    const mask = 2 ** Math.floor(Math.log2(isRetained.reduce((sum, flag) => sum + flag, 1))) - 1;
    const { starts, items: retainedRows } = buildPostings(mask + 1, (add) => {
      for (let row = 0; row < hashes.length; row++) if (isRetained[row]) add(hashes[row] & mask, row);
    });
    const scale = maxMagnitude / 127;
    const rowLength = 1 + width / 4;
    const buckets = starts.map((start) => start * rowLength);
    const rows = new Int32Array(retainedRows.length * rowLength);
    for (let index = 0; index < retainedRows.length; index++) {
      rows[index * rowLength] = hashes[retainedRows[index]];
      for (let column = 0; column < width; column++) {
        const byte = Math.round(weights[retainedRows[index] * width + column] / scale) & 0xff;
        rows[index * rowLength + 1 + (column >> 2)] |= byte << (8 * (column & 3));
      }
    }
    return { width, scale, buckets, rows };
  }
}

const stepSizes = new Float64Array(maxFeatureCount);
/**
 * Smaller gradients are skipped. Most words and labels are already correct, and updating them would dominate the run
 * time.
 */
const minGradientNorm = 0.02;
const minBlockGradientNorm = minGradientNorm / 4;
