import { prefetchQueue } from "../../core/prefetch.ts";
import { softmax } from "./softmax.ts";

const learningRate = 0.25;
/** The weights of a class with a smaller gradient are not updated, which skips most of the work. */
const minGradient = 0.005;

/** Multinomial logistic regression over hashed boolean features, trained online with AdaGrad. */
export class LogisticRegression {
  readonly classCount: number;
  /** For each slot: a weight for each class, then the slot's sum of squared gradients. */
  private readonly weights: Float32Array;
  /** The same memory, as the type that `prefetchQueue` reads. */
  private readonly weightBits: Int32Array;
  private readonly mask: number;
  private readonly values: Float32Array | undefined;

  /**
   * Features with the same low `hashBits` bits share their weights. `values` gives each feature's value, by default 1.
   */
  constructor(classCount: number, hashBits: number, values?: Float32Array) {
    this.values = values;
    this.classCount = classCount;
    this.mask = (1 << hashBits) - 1;
    this.weights = new Float32Array((classCount + 1) << hashBits);
    this.weightBits = new Int32Array(this.weights.buffer);
  }

  predictProbabilities(
    features: readonly number[],
    output: Float32Array = new Float32Array(this.classCount),
  ): Float32Array {
    const { classCount, weights, mask } = this;
    for (let entry = 0; entry < features.length; entry++)
      prefetchQueue.addRow((features[entry] & mask) * (classCount + 1), classCount + 1);
    prefetchQueue.flush(this.weightBits);
    output.fill(0);
    for (let entry = 0; entry < features.length; entry++) {
      const start = (features[entry] & mask) * (classCount + 1);
      const value = this.values?.[features[entry]] ?? 1;
      for (let label = 0; label < classCount; label++) output[label] += value * weights[start + label];
    }
    softmax(output, 0, classCount);
    return output;
  }

  /** Applies one update. `scratch` has length `classCount`. */
  fitExample(features: readonly number[], trueLabel: number, scratch: Float32Array): void {
    const { classCount, weights, mask } = this;
    const gradients = this.predictProbabilities(features, scratch);
    gradients[trueLabel] -= 1;
    const updatedLabels: number[] = [];
    for (let label = 0; label < classCount; label++)
      if (Math.abs(gradients[label]) > minGradient) updatedLabels.push(label);
    for (let entry = 0; entry < features.length; entry++) {
      const start = (features[entry] & mask) * (classCount + 1);
      const value = this.values?.[features[entry]] ?? 1;
      weights[start + classCount] += value * value * gradients[trueLabel] * gradients[trueLabel];
      const step = (learningRate * value) / Math.sqrt(0.5 + weights[start + classCount]);
      for (let index = 0; index < updatedLabels.length; index++) {
        weights[start + updatedLabels[index]] -= step * gradients[updatedLabels[index]];
      }
    }
  }
}
