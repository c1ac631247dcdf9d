import { type Classifier, createLinearClassifier, type TrainingSet } from "../classifier.ts";
import { type Random, shuffle } from "../random.ts";

/** The C parameter for rows of mean squared norm 1. It is rescaled, so it suits features of any number and scale. */
const unitCost = 8;
const maxEpochCount = 25;
/** Training stops when no example's projected gradient is larger. */
const tolerance = 0.1;

/** One-vs-rest linear SVMs with the squared hinge loss, fitted by dual coordinate descent. */
export function fitLinearSvm(examples: TrainingSet, random: Random): Classifier {
  const { rows, values, classCount } = examples;
  const squaredValues = values.map((value) => value * value);
  const squaredNorms = Float64Array.from(rows, (row) => row.reduce((sum, column) => sum + squaredValues[column], 0));
  const meanSquaredNorm = squaredNorms.reduce((sum, squaredNorm) => sum + squaredNorm, 0) / rows.length || 1;
  const weights = new Float32Array(values.length * classCount);
  const biases = new Float32Array(classCount);
  for (let label = 0; label < classCount; label++) {
    const hyperplane = fitOneVsRest(examples, label, { squaredValues, squaredNorms, meanSquaredNorm }, random);
    biases[label] = hyperplane.bias;
    for (let column = 0; column < values.length; column++)
      weights[column * classCount + label] = hyperplane.weights[column];
  }
  return createLinearClassifier(weights, biases);
}

interface FeatureScale {
  /** By column. */
  readonly squaredValues: Float32Array;
  /** By row. */
  readonly squaredNorms: Float64Array;
  readonly meanSquaredNorm: number;
}

/** Each weight is stored premultiplied by its column's value, so that a score is a plain sum. */
function fitOneVsRest(
  { rows, labels: answers }: TrainingSet,
  label: number,
  { squaredValues, squaredNorms, meanSquaredNorm }: FeatureScale,
  random: Random,
): { weights: Float32Array; bias: number } {
  const ridge = meanSquaredNorm / (2 * unitCost);
  const biasSquare = meanSquaredNorm / 10;
  const weights = new Float32Array(squaredValues.length);
  const duals = new Float64Array(rows.length);
  const order = Int32Array.from(rows.keys());
  let bias = 0;
  for (let epoch = 0, maxGradient = Infinity; epoch < maxEpochCount && maxGradient > tolerance; epoch++) {
    maxGradient = 0;
    for (const index of shuffle(order, random)) {
      const row = rows[index];
      const sign = answers[index] === label ? 1 : -1;
      let score = bias;
      for (let entry = 0; entry < row.length; entry++) score += weights[row[entry]];
      const gradient = sign * score - 1 + ridge * duals[index];
      if (duals[index] === 0 && gradient >= 0) continue;
      maxGradient = Math.max(maxGradient, Math.abs(gradient));
      const dualDelta = Math.max(-duals[index], -gradient / (squaredNorms[index] + biasSquare + ridge));
      duals[index] += dualDelta;
      bias += sign * dualDelta * biasSquare;
      for (let entry = 0; entry < row.length; entry++)
        weights[row[entry]] += sign * dualDelta * squaredValues[row[entry]];
    }
  }
  return { weights, bias };
}
