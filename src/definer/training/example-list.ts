import { ensureCapacity } from "../../core/collections.ts";
import type { DenseTrainingSet } from "../../ml/trees/boosted-trees.ts";

/** A growable training set. */
export class ExampleList {
  private readonly width: number;
  private readonly outputCount: number;
  private features = new Float32Array(0);
  private labels = new Uint8Array(0);
  private weights = new Float32Array(0);
  private count = 0;

  constructor(width: number, outputCount: number) {
    this.width = width;
    this.outputCount = outputCount;
  }

  /** Copies the first `width` cells of `row`. */
  add(row: Float32Array, labels: readonly boolean[], weight: number): void {
    const { width, outputCount } = this;
    const index = this.count++;
    this.features = ensureCapacity(this.features, this.count * width);
    this.labels = ensureCapacity(this.labels, this.count * outputCount);
    this.weights = ensureCapacity(this.weights, this.count);
    this.features.set(row.subarray(0, width), index * width);
    this.labels.set(labels.map(Number), index * outputCount);
    this.weights[index] = weight;
  }

  get examples(): DenseTrainingSet {
    const { width, outputCount, count } = this;
    return {
      width,
      outputCount,
      features: this.features.subarray(0, count * width),
      labels: this.labels.subarray(0, count * outputCount),
      weights: this.weights.subarray(0, count),
    };
  }
}
