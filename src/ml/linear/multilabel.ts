// One logistic regression per label, over shared hashed features.

import { sigmoid } from "../network.ts";
import { createSeededRandom, shuffle } from "../random.ts";
import { addFeatures, type HashedWeights, HashedWeightTrainer } from "./hashed-weights.ts";
import { getPaddedWidth, SparseVector } from "./sparse-vector.ts";

export interface MultilabelExample {
  /** Hashes. */
  readonly features: Int32Array;
  /** By label: 1, 0, or undefined if it is not annotated. */
  readonly labels: readonly (0 | 1 | undefined)[];
}

export interface MultilabelOptions {
  readonly labelCount: number;
  readonly epochCount: number;
  readonly learningRate: number;
  /** The probability that a feature is omitted from one update. */
  readonly dropout: number;
  /** The weights are pruned to this many features halfway through, and training continues on those. */
  readonly maxFeatureCount: number;
  readonly seed: number;
  /** The initial weights. Default: zero. */
  readonly base?: HashedWeights;
}

const maxExampleLength = 256;

/** Minimizes the logistic loss by AdaGrad. */
export function fitMultilabel(examples: readonly MultilabelExample[], options: MultilabelOptions): HashedWeights {
  const { labelCount, epochCount, learningRate, dropout, maxFeatureCount, seed, base } = options;
  const trainer = new HashedWeightTrainer(getPaddedWidth(labelCount));
  const interned = examples.map(({ features, labels }) => ({
    rows: features.map((hash) => trainer.internFeature(hash)),
    labels,
  }));
  const initialWeights = base && trainer.importWeights(base, (column) => column);
  trainer.reset();
  if (initialWeights !== undefined) trainer.setWeights(initialWeights);
  const random = createSeededRandom(seed);
  const gradient = new Float32Array(trainer.width);
  const activeRows = new SparseVector(maxExampleLength);
  for (let epoch = 0; epoch < epochCount; epoch++) {
    if (epoch === epochCount >> 1) {
      const isRetained = trainer.pruneRows(maxFeatureCount);
      for (const example of interned) example.rows = example.rows.filter((row) => isRetained[row]);
    }
    for (const { rows, labels } of shuffle(interned, random)) {
      activeRows.count = 0;
      for (const row of rows) if (random() >= dropout) activeRows.add(row, 1 / (1 - dropout));
      trainer.sumRows(activeRows, gradient, 0);
      convertLogitsToGradient(gradient, labels);
      trainer.update(activeRows, gradient, 0, learningRate);
    }
  }
  return trainer.quantize(maxFeatureCount);
}

function convertLogitsToGradient(logits: Float32Array, labels: MultilabelExample["labels"]): void {
  for (let column = 0; column < logits.length; column++) {
    const label = labels[column];
    logits[column] = label === undefined ? 0 : sigmoid(logits[column]) - label;
  }
}

/** One annotated label of an example, with the logit that a model gives it. */
export interface ScoredLabel {
  readonly column: number;
  readonly logit: number;
  readonly label: 0 | 1;
}

/** Returns out-of-fold logits. Each of `folds` is scored by weights that were fitted to the others. */
export function crossValidateMultilabel(
  folds: readonly (readonly MultilabelExample[])[],
  options: MultilabelOptions,
): ScoredLabel[] {
  const vector = new SparseVector(maxExampleLength);
  return folds.flatMap((examples, fold) => {
    const weights = fitMultilabel(folds.toSpliced(fold, 1).flat(), options);
    return examples.flatMap(({ features, labels }) => {
      const logits = new Float32Array(weights.width);
      vector.count = 0;
      for (const hash of features) vector.add(hash, 1);
      addFeatures(weights, vector, logits, 0);
      return labels.flatMap((label, column) => (label === undefined ? [] : { column, logit: logits[column], label }));
    });
  });
}

const newtonStepCount = 20;

/** Temperature scaling: returns the factor of the logits that minimizes the logistic loss of `heldOut`. */
export function fitInverseTemperature(heldOut: readonly ScoredLabel[]): number {
  let factor = 0;
  for (let step = 0; step < newtonStepCount; step++) {
    // A Gaussian prior at 1 keeps the factor finite if the labels are separable.
    let gradient = factor - 1;
    let curvature = 1;
    for (const { logit, label } of heldOut) {
      const probability = sigmoid(factor * logit);
      gradient += (probability - label) * logit;
      curvature += probability * (1 - probability) * logit * logit;
    }
    factor -= gradient / curvature;
  }
  return factor;
}
