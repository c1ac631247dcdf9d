import * as fc from "fast-check";
import { expect, test } from "vitest";
import { computePercent } from "../../src/ml/evaluation/metrics.ts";
import { addFeatures } from "../../src/ml/linear/hashed-weights.ts";
import { fitSoftmax, softmax } from "../../src/ml/linear/softmax.ts";
import { SparseVector } from "../../src/ml/linear/sparse-vector.ts";
import { computeLogit, fitNetwork, NetworkExamples, sigmoid } from "../../src/ml/network.ts";
import { createSeededRandom } from "../../src/ml/random.ts";

function createSparseVector(...indices: number[]) {
  const vector = new SparseVector(indices.length);
  for (const index of indices) vector.add(index, 1);
  return vector;
}

test("softmax is accurate to three decimal places", async () => {
  await fc.assert(
    fc.property(fc.array(fc.float({ min: -30, max: 30, noNaN: true }), { minLength: 1, maxLength: 12 }), (scores) => {
      const probabilities = Float32Array.from(scores);
      softmax(probabilities, 0, scores.length);
      const total = scores.reduce((sum, score) => sum + Math.exp(score), 0);
      for (const [index, score] of scores.entries())
        expect(probabilities[index]).toBeCloseTo(Math.exp(score) / total, 3);
    }),
  );
});

test("quantized softmax weights reproduce the training frequencies, and are uniform for an unknown feature", () => {
  const examples = [
    { features: [-7], counts: Float32Array.of(90, 10) },
    { features: [2 ** 31 - 1], counts: Float32Array.of(25, 75) },
  ];
  const settings = { headCount: 1, classCount: 2, epochCount: 200, learningRate: 0.5, dropout: 0, maxFeatureCount: 10 };
  const weights = fitSoftmax(examples, settings, createSeededRandom(1));
  const probabilities = [-7, 2 ** 31 - 1, 5].map((hash) => {
    const scores = new Float32Array(weights.width);
    addFeatures(weights, createSparseVector(hash), scores, 0);
    softmax(scores, 0, 2);
    return scores[0];
  });
  expect(probabilities).toEqual([0.9, 0.25, 0.5].map((probability) => expect.closeTo(probability, 2)));
});

test("the network fits the probabilities of a noisy XOR", () => {
  const cases = [
    [createSparseVector(0), 0.1],
    [createSparseVector(0, 1), 0.8],
    [createSparseVector(0, 2), 0.8],
    [createSparseVector(0, 1, 2), 0.3],
  ] as const;
  const examples = new NetworkExamples();
  for (const [input, probability] of cases)
    for (let copy = 0; copy < 10; copy++) examples.add(input, copy < 10 * probability);
  const network = fitNetwork(
    examples,
    { inputCount: 3, unitCount: 16, stepCount: 200_000, learningRate: 0.01, weightDecay: 0 },
    createSeededRandom(1),
  );
  for (const [input, probability] of cases)
    expect(sigmoid(computeLogit(network, input, new Float32Array(16)))).toBeCloseTo(probability, 1);
});

test("percentages are rounded half to even", () => {
  expect([computePercent(1, 16), computePercent(3, 16), computePercent(2, 3), computePercent(0, 0)]).toEqual([
    6.2, 18.8, 66.7, 0,
  ]);
});
