import {
  Classifier,
  countByClass,
  createLinearClassifier,
  type Estimator,
  type SparseRow,
  type TrainingSet,
} from "./classifier.ts";
import { fitLinearSvm } from "./linear/linear-svm.ts";
import { LogisticRegression } from "./linear/logistic-regression.ts";
import { type Random, shuffle } from "./random.ts";
import { fitRandomForest } from "./trees/random-forest.ts";

const epochCount = 6;

/** The interchangeable estimators, by their name in the `learners` option. */
export const estimators = {
  "logistic-regression": { fit: fitLogisticRegression },
  svm: { fit: fitLinearSvm },
  "naive-bayes": { fit: fitNaiveBayes },
  "random-forest": { fit: fitRandomForest },
} as const satisfies Record<string, Estimator>;

export type EstimatorName = keyof typeof estimators;

function fitLogisticRegression({ rows, values, labels, classCount }: TrainingSet, random: Random): Classifier {
  const biasColumn = values.length;
  const hashBits = Math.ceil(Math.log2(biasColumn + 1));
  const valuesAndBias = new Float32Array(biasColumn + 1).fill(1);
  // The learning rate is tuned for feature values near 1.
  const mean = computeMeanValue(rows, values);
  valuesAndBias.set(values.map((value) => value / mean));
  const model = new LogisticRegression(classCount, hashBits, valuesAndBias);
  const examples = rows.map((row, index) => ({ features: row.concat(biasColumn), label: labels[index] }));
  const probabilityBuffer = model.predictProbabilities([]);
  for (let epoch = 0; epoch < epochCount; epoch++) {
    for (const { features, label } of shuffle(examples, random)) model.fitExample(features, label, probabilityBuffer);
  }
  return new Classifier((row) => model.predictProbabilities(row.concat(biasColumn)));
}

function computeMeanValue(rows: readonly SparseRow[], values: Float32Array): number {
  let sum = 0;
  let count = 0;
  for (const row of rows) {
    for (let entry = 0; entry < row.length; entry++) sum += values[row[entry]];
    count += row.length;
  }
  return sum / count || 1;
}

/** Multinomial naive Bayes with add-one smoothing of each column's count in each class. */
function fitNaiveBayes(examples: TrainingSet): Classifier {
  const { values, classCount, rows } = examples;
  const { counts, classSizes } = countByClass(examples);
  const isObserved = new Uint8Array(values.length);
  for (let cell = 0; cell < counts.length; cell++) if (counts[cell] > 0) isObserved[Math.floor(cell / classCount)] = 1;
  const weights = new Float32Array(counts.length);
  for (let label = 0; label < classCount; label++) {
    const getSmoothedCount = (column: number): number => (counts[column * classCount + label] + 1) * values[column];
    let total = 0;
    for (let column = 0; column < values.length; column++) total += isObserved[column] * getSmoothedCount(column);
    for (let column = 0; column < values.length; column++) {
      if (isObserved[column] === 1)
        weights[column * classCount + label] = values[column] * Math.log(getSmoothedCount(column) / total);
    }
  }
  const priors = Float32Array.from(classSizes, (size) => Math.log(size / rows.length));
  return createLinearClassifier(weights, priors);
}
