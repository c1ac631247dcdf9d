import type { Random } from "./random.ts";

/** The distinct columns that are present in one example. */
export type SparseRow = readonly number[];

/** Sparse examples in which a column, wherever it is present, has one value. */
export interface TrainingSet {
  readonly rows: readonly SparseRow[];
  /** By column. */
  readonly values: Float32Array;
  /** By row: its 0-based class index. */
  readonly labels: readonly number[];
  readonly classCount: number;
}

/** Returns one score per class. Scores are comparable only within one call. */
export type DecisionFunction = (row: SparseRow) => ArrayLike<number>;

/** A learning algorithm. `fit` keeps no state, and the same `random` sequence gives the same classifier. */
export interface Estimator {
  fit(examples: TrainingSet, random: Random): Classifier;
}

/** A fitted model. */
export class Classifier {
  readonly decisionFunction: DecisionFunction;

  constructor(decisionFunction: DecisionFunction) {
    this.decisionFunction = decisionFunction;
  }

  /** Returns the index of the class with the highest score. */
  predict(row: SparseRow): number {
    return findBestClass(this.decisionFunction(row));
  }
}

/** Returns the index of the first maximum of `scores`. */
export function findBestClass(scores: ArrayLike<number>): number {
  let bestLabel = 0;
  for (let label = 1; label < scores.length; label++) if (scores[label] > scores[bestLabel]) bestLabel = label;
  return bestLabel;
}

/** Assigns column indices to feature hashes in order of first occurrence, and drops duplicates within a row. */
export function indexFeatures(hashedRows: Iterable<readonly number[]>): { rows: SparseRow[]; width: number } {
  const columnByHash = new Map<number, number>();
  const getColumn = (hash: number): number =>
    columnByHash.get(hash) ?? columnByHash.set(hash, columnByHash.size).size - 1;
  const rows = Array.from(hashedRows, (hashes) => Array.from(new Set(hashes), getColumn));
  return { rows, width: columnByHash.size };
}

/** Returns `counts`, the number of rows by column and then class, and `classSizes`, the number of rows by class. */
export function countByClass({ rows, values, labels, classCount }: TrainingSet): {
  counts: Int32Array;
  classSizes: Int32Array;
} {
  const counts = new Int32Array(values.length * classCount);
  const classSizes = new Int32Array(classCount);
  for (const [index, row] of rows.entries()) {
    const label = labels[index];
    classSizes[label]++;
    for (let entry = 0; entry < row.length; entry++) counts[row[entry] * classCount + label]++;
  }
  return { counts, classSizes };
}

/** `weights` is indexed by column, then by class. */
export function createLinearClassifier(weights: Float32Array, biases: Float32Array): Classifier {
  const classCount = biases.length;
  return new Classifier((row) => {
    const scores = Float64Array.from(biases);
    for (const column of row) {
      for (let label = 0; label < classCount; label++) scores[label] += weights[column * classCount + label];
    }
    return scores;
  });
}

/**
 * Class weighting turns a feature into one copy per class, with the value P(feature | class) in the examples. The
 * copies always occur together, so one column represents them all, which saves a factor of `classCount`.
 */
export interface ClassWeightedSets {
  /** Each column's value is the L2 norm of its copies' values, which preserves every dot product between rows. */
  readonly byNorm: TrainingSet;
  /** Each column's value is the sum of its copies' values, which preserves multinomial likelihood ratios. */
  readonly bySum: TrainingSet;
}

export function computeClassWeightedSets(examples: TrainingSet): ClassWeightedSets {
  const { classCount, values } = examples;
  const { counts, classSizes } = countByClass(examples);
  const squares = new Float32Array(values.length);
  const sums = new Float32Array(values.length);
  for (let column = 0; column < values.length; column++) {
    for (let label = 0; label < classCount; label++) {
      const fraction = counts[column * classCount + label] / Math.max(1, classSizes[label]);
      squares[column] += fraction * fraction;
      sums[column] += fraction;
    }
  }
  return { byNorm: { ...examples, values: squares.map(Math.sqrt) }, bySum: { ...examples, values: sums } };
}
