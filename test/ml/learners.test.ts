import * as fc from "fast-check";
import { expect, test } from "vitest";
import { LogisticRegression } from "../../src/ml/linear/logistic-regression.ts";
import { createSeededRandom } from "../../src/ml/random.ts";
import { TfIdfIndex } from "../../src/ml/tf-idf.ts";
import { findTopKIndices } from "../../src/ml/top-k.ts";
import { fitBoostedTrees } from "../../src/ml/trees/boosted-trees.ts";
import { predictProbabilities } from "../../src/ml/trees/tree-scorer.ts";

test("boosted trees fit an interaction and a probability, deterministically", () => {
  const random = createSeededRandom(1);
  const rows = Array.from({ length: 4000 }, () => [random(), random(), Math.floor(2 * random())]);
  const examples = {
    width: 3,
    outputCount: 2,
    features: Float32Array.from(rows.flat()),
    labels: Uint8Array.from(rows.flatMap(([x, y, z]) => [+(x > 0.3 !== y > 0.6), +(random() < (z ? 0.8 : 0.1))])),
    weights: new Float32Array(rows.length).fill(1),
  };
  const options = {
    treeCount: 60,
    maxLeafCount: 6,
    learningRate: 0.2,
    rowFraction: 0.8,
    featureFraction: 1,
    l2Penalty: 10,
    seed: 1,
  };
  const model = fitBoostedTrees(examples, options);
  const predictions = predictProbabilities(model, Float32Array.of(0.1, 0.3, 0, 0.7, 0.3, 1, 0.7, 0.8, 0), [0, 3, 6]);
  for (const [index, expected] of [0, 0.1, 1, 0.8, 0, 0.1].entries())
    expect(Math.abs(predictions[index] - expected)).toBeLessThan(0.1);
  expect(fitBoostedTrees(examples, options)).toEqual(model);

  const referencePredictions = rows.slice(0, 75).flatMap((row) =>
    [0, 1].map((output) => {
      let logOdds = model.biases[output];
      for (let node of model.roots) {
        while (node >= 0)
          node = model.branches[2 * node + +(Math.fround(row[model.features[node]]) > model.thresholds[node])];
        logOdds += model.leaves[2 * ~node + output];
      }
      return expect.closeTo(1 / (1 + Math.exp(-logOdds)), 9);
    }),
  );
  const starts = Array.from({ length: 75 }, (_, row) => 3 * row);
  expect([...predictProbabilities(model, examples.features, starts)]).toEqual(referencePredictions);
});

test("logistic regression fits the feature that separates the classes", () => {
  const model = new LogisticRegression(3, 8);
  for (let step = 0; step < 900; step++)
    model.fitExample([99, 10 + (step % 3), 20 + (step % 7)], step % 3, new Float32Array(3));
  for (const label of [0, 1, 2]) expect(model.predictProbabilities([99, 10 + label])[label]).toBeGreaterThan(0.9);
});

test("duplicate documents split one weight in a linear combination", () => {
  const index = new TfIdfIndex([[1, 2], [1, 2], [1, 2], [3, 4], [5]], 6);
  const computeCosines = (terms: number[]) => {
    const sums = new Float32Array(5);
    index.computeDotProducts(terms, sums);
    return Array.from(sums, (sum, document) => sum * index.inverseNorms[document]);
  };
  expect(computeCosines([1, 2]).map(Math.round)).toEqual([1, 1, 1, 0, 0]);
  const cosines = computeCosines([1, 2, 3, 4]);
  const [a, b, c, other] = index.fitRidgeWeights([0, 1, 2, 3], cosines);
  expect(3 * cosines[0]).toBeGreaterThan(1.9 * cosines[3]);
  expect(a + b + c).toBeLessThan(1.1 * other);
});

test("top-k selection agrees with a full sort", async () => {
  await fc.assert(
    fc.property(fc.array(fc.integer({ min: -2, max: 9 })), fc.integer({ min: 1, max: 6 }), (scores, count) => {
      const sorted = [...scores.keys()].filter((index) => scores[index] > 0).sort((a, b) => scores[b] - scores[a]);
      expect(findTopKIndices(Float32Array.from(scores), count)).toEqual(sorted.slice(0, count));
    }),
  );
});
