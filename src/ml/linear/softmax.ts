import { type Random, shuffle } from "../random.ts";
import { type HashedWeights, HashedWeightTrainer } from "./hashed-weights.ts";
import { getPaddedWidth, SparseVector } from "./sparse-vector.ts";

/** Converts the `length` scores at `offset` to probabilities, in place. */
export function softmax(scores: Float32Array, offset: number, length: number): void {
  let maxScore = scores[offset];
  for (let index = offset + 1; index < offset + length; index++) if (scores[index] > maxScore) maxScore = scores[index];
  let sum = 0;
  for (let index = offset; index < offset + length; index++) {
    const odds = approximateExp(scores[index] - maxScore);
    scores[index] = odds;
    sum += odds;
  }
  for (let index = offset; index < offset + length; index++) scores[index] /= sum;
}

/** Returns e to the power of `exponent` <= 0, to three digits. It is several times faster than `Math.exp`. */
function approximateExp(exponent: number): number {
  if (exponent < -12) return 0;
  const x = exponent / 16;
  let power = 1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x * (1 / 24 + x / 120))));
  power *= power;
  power *= power;
  power *= power;
  return power * power;
}

export interface CountedExample {
  /** Hashes. */
  readonly features: ArrayLike<number>;
  /** The count of each class, by output head and then by class. A head's counts may all be zero. */
  readonly counts: Float32Array;
}

export interface SoftmaxOptions {
  /** Output heads over the same features share one weight table, and so one lookup. */
  readonly headCount: number;
  readonly classCount: number;
  readonly epochCount: number;
  readonly learningRate: number;
  /** The fraction of features dropped at each step. */
  readonly dropout: number;
  /** The weights are pruned to this many features halfway through, and training continues on those. */
  readonly maxFeatureCount: number;
}

/** Fits class distributions to hashed features. An example's weight is the logarithm of its total count. */
export function fitSoftmax(examples: Iterable<CountedExample>, options: SoftmaxOptions, random: Random): HashedWeights {
  const { headCount, classCount, epochCount, learningRate, dropout, maxFeatureCount } = options;
  const trainer = new HashedWeightTrainer(getPaddedWidth(headCount * classCount));
  const internedExamples = Array.from(examples, ({ features, counts }) => ({
    rows: Int32Array.from(features, (hash) => trainer.internFeature(hash)),
    counts,
  }));
  trainer.reset();
  const gradient = new Float32Array(trainer.width);
  const activeRows = new SparseVector(256);
  for (let epoch = 0; epoch < epochCount; epoch++) {
    if (epoch === epochCount >> 1) {
      const isRetained = trainer.pruneRows(maxFeatureCount);
      for (const example of internedExamples) example.rows = example.rows.filter((row) => isRetained[row]);
    }
    for (const { rows, counts } of shuffle(internedExamples, random)) {
      activeRows.count = 0;
      for (const row of rows) if (random() >= dropout) activeRows.add(row, 1 / (1 - dropout));
      trainer.sumRows(activeRows, gradient, 0);
      for (let offset = 0; offset < headCount * classCount; offset += classCount)
        convertScoresToGradient(gradient, counts, offset, classCount);
      trainer.update(activeRows, gradient, 0, learningRate);
    }
  }
  return trainer.quantize(maxFeatureCount);
}

function convertScoresToGradient(scores: Float32Array, counts: Float32Array, offset: number, classCount: number): void {
  let total = 0;
  for (let label = offset; label < offset + classCount; label++) total += counts[label];
  softmax(scores, offset, classCount);
  const exampleWeight = Math.log2(1 + total);
  for (let label = offset; label < offset + classCount; label++) {
    scores[label] = total === 0 ? 0 : exampleWeight * (scores[label] - counts[label] / total);
  }
}
