import { expect, test } from "vitest";
import {
  evaluateAndCrossCheckDataset,
  evaluateAndCrossCheckNestedDataset,
  evaluateDataset,
  getConfidentScores,
} from "../../bench/definer/dev-sets.ts";

// Uberon has the most roles and defined classes, so it is also cross-checked with the reference scorer.
test.each([
  ["ncit", 58, 30, evaluateDataset],
  ["mondo", 48, 28, evaluateDataset],
  ["uberon", 57, 45, evaluateAndCrossCheckDataset],
])(
  "%s reaches F1 %i overall and %i on restrictions, with 90% precision at a score of 0.9",
  (dataset, f1, restrictionsF1, evaluate) => {
    const { all, restrictions, thresholds } = evaluate(dataset);
    const confident = thresholds.find(({ threshold }) => threshold === 0.9);
    expect(all.f1).toBeGreaterThanOrEqual(f1);
    expect(restrictions.f1).toBeGreaterThanOrEqual(restrictionsF1);
    expect(confident?.precision).toBeGreaterThanOrEqual(90);
    expect(confident?.recall).toBeGreaterThanOrEqual(15);
  },
);

test.each([
  ["mp", 80],
  ["maxo", 85],
])("%s reaches an exact F1 of %i on equivalences, as the reference scorer confirms", (dataset, f1) => {
  const scores = evaluateAndCrossCheckNestedDataset(dataset);
  expect(scores.equivalences?.f1).toBeGreaterThanOrEqual(f1);
  expect(getConfidentScores(scores).equivalences?.precision).toBeGreaterThanOrEqual(93);
  expect(scores.foreignParents).toBeLessThanOrEqual(2);
});
