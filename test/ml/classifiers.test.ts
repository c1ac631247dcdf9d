import * as fc from "fast-check";
import { expect, test } from "vitest";
import { computeClassWeightedSets, indexFeatures } from "../../src/ml/classifier.ts";
import { estimators } from "../../src/ml/estimators.ts";
import { computeScoreIntervals } from "../../src/ml/evaluation/bootstrap.ts";
import { scoreClasses } from "../../src/ml/evaluation/class-scores.ts";
import { assignGroupedFolds, crossValidate } from "../../src/ml/evaluation/folds.ts";
import { createSeededRandom } from "../../src/ml/random.ts";

function createTrainingSet(rows: number[][], labels: number[], width: number) {
  return { rows, labels, classCount: 1 + Math.max(...labels), values: new Float32Array(width).fill(1) };
}

/** Each class has five informative features, and a row has two of them and two noise features. */
function createNoisySet(rowCount: number, seed: number) {
  const random = createSeededRandom(seed);
  const drawInteger = (limit: number) => Math.floor(random() * limit);
  const labels = Array.from({ length: rowCount }, () => drawInteger(3));
  const createRow = (label: number) => [
    5 * label + drawInteger(5),
    5 * label + drawInteger(5),
    15 + drawInteger(40),
    15 + drawInteger(40),
  ];
  const rows = labels.map((label) => [...new Set(createRow(label))]);
  return createTrainingSet(rows, labels, 56);
}

test.each(Object.entries(estimators))(
  "%s fits informative features among noise, boolean or weighted, deterministically",
  (_, estimator) => {
    const [training, testSet] = [createNoisySet(300, 1), createNoisySet(50, 2)];
    const classifier = estimator.fit(training, createSeededRandom(1));
    expect(testSet.rows.map((row) => classifier.predict(row))).toEqual(testSet.labels);
    expect(estimator.fit(training, createSeededRandom(1)).decisionFunction(testSet.rows[0])).toEqual(
      classifier.decisionFunction(testSet.rows[0]),
    );
    const weighted = estimator.fit(computeClassWeightedSets(training).byNorm, createSeededRandom(1));
    expect(testSet.rows.map((row) => weighted.predict(row))).toEqual(testSet.labels);
  },
);

test.each(Object.entries(estimators))(
  "%s predicts the majority class for a row with no known feature",
  (_, estimator) => {
    const labels = Array.from({ length: 60 }, (_, index) => Number(index % 6 > 0));
    const examples = {
      ...createTrainingSet(
        labels.map(() => []),
        labels,
        1,
      ),
      classCount: 3,
    };
    const classifier = estimator.fit(examples, createSeededRandom(1));
    expect([[], [0]].map((row) => classifier.predict(row))).toEqual([1, 1]);
  },
);

test("the random forest fits XOR", () => {
  const rows = [[], [0], [1], [0, 1]];
  const repeatedRows = Array.from({ length: 40 }, () => rows).flat();
  const classifier = estimators["random-forest"].fit(
    createTrainingSet(
      repeatedRows,
      repeatedRows.map(({ length }) => length % 2),
      2,
    ),
    createSeededRandom(1),
  );
  expect(rows.map((row) => classifier.predict(row))).toEqual([0, 1, 1, 0]);
});

test("naive Bayes applies Laplace smoothing over the columns seen in training", () => {
  const scores = estimators["naive-bayes"]
    .fit(createTrainingSet([[0], [0, 1], [1]], [0, 0, 1], 3))
    .decisionFunction([0, 2]);
  expect(Math.exp(scores[0])).toBeCloseTo((2 / 3) * (3 / 5));
  expect(Math.exp(scores[1])).toBeCloseTo((1 / 3) * (1 / 3));
});

test("one weighted column gives the same scores as one copy for each class", () => {
  const training = createNoisySet(90, 1);
  const expandColumns = (row: readonly number[]) =>
    row.flatMap((column) => [0, 1, 2].map((label) => 3 * column + label));
  const values = Float32Array.from({ length: 3 * training.values.length }, (_, copy) => {
    const classRows = training.rows.filter((_, index) => training.labels[index] === copy % 3);
    return classRows.filter((row) => row.includes(Math.floor(copy / 3))).length / classRows.length;
  });
  const rows = training.rows.map((row) => expandColumns(row).filter((copy) => values[copy] > 0));
  const { byNorm, bySum } = computeClassWeightedSets(training);
  for (const [estimator, collapsedSet] of [
    [estimators.svm, byNorm],
    [estimators["naive-bayes"], bySum],
  ] as const) {
    const expandedScores = estimator
      .fit({ ...training, rows, values }, createSeededRandom(1))
      .decisionFunction(rows[0]);
    const collapsedScores = estimator.fit(collapsedSet, createSeededRandom(1)).decisionFunction(training.rows[0]);
    expect(collapsedScores[0] - collapsedScores[1]).toBeCloseTo(expandedScores[0] - expandedScores[1], 3);
  }
});

test("hashes are mapped to columns, deduplicated within a row", () => {
  expect(
    indexFeatures([
      [-7, 9, -7],
      [9, 4],
    ]),
  ).toEqual({
    rows: [
      [0, 1],
      [1, 2],
    ],
    width: 3,
  });
});

test("grouped cross-validation never trains on a test item's group", async () => {
  const property = fc.property(
    fc.array(fc.nat(20)),
    fc.integer({ min: 2, max: 10 }),
    fc.nat(),
    (groups, foldCount, seed) => {
      const folds = assignGroupedFolds(groups, foldCount, createSeededRandom(seed));
      expect(new Set(folds).size).toBe(Math.min(foldCount, new Set(groups).size));
      const leaks = crossValidate(
        folds,
        (training) => (item) => training.some((other) => groups[other] === groups[item]),
      );
      expect(leaks).toEqual(groups.map(() => false));
    },
  );
  await fc.assert(property, { seed: 1 });
});

test("scores are computed per class and macro-averaged", () => {
  const gold = { classCount: 2, labels: [0, 0, 0, 1], groups: [0, 1, 2, 3] };
  expect(scoreClasses(gold, [0, 0, 1, 1], 1)).toMatchObject({
    accuracy: 75,
    macroPrecision: 75,
    macroRecall: 83.3,
    macroF: 73.3,
    classes: [
      { gold: 3, precision: 100, recall: 66.7, f1: 80 },
      { gold: 1, precision: 50, recall: 100, f1: 66.7 },
    ],
    confusion: [
      [2, 1],
      [0, 1],
    ],
  });
});

test("a bootstrap interval has the binomial width, and is wider for clustered outcomes", () => {
  const createClusters = (clusterCount: number, clusterSize: number) =>
    Array.from({ length: clusterCount }, (_, index) => ({
      truePositives: clusterSize * (index % 2),
      falseNegatives: clusterSize * (1 - (index % 2)),
      falsePositives: 0,
    }));
  const [low, high] = computeScoreIntervals(createClusters(400, 1)).recall;
  expect(Math.abs(low - 45.1) + Math.abs(high - 54.9)).toBeLessThan(1);
  const clustered = computeScoreIntervals(createClusters(40, 10)).recall;
  expect(clustered[1] - clustered[0]).toBeGreaterThan(25);
});
