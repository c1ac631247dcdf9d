import { sumBy } from "../../src/core/collections.ts";
import type { DefinerScores } from "../../src/definer/evaluation/scores.ts";
import {
  definerDatasets,
  evaluateAndCrossCheckDataset,
  evaluateAndCrossCheckNestedDataset,
  formatScoreCells,
  getConfidentScores,
  nestedDatasets,
  scoreColumns,
} from "../definer/dev-sets.ts";
import { printTable } from "../measure.ts";

const scoreBins = [
  [0.3, 0.5],
  [0.5, 0.7],
  [0.7, 0.9],
  [0.9, 1],
];

/** Counts the conjuncts with a score of at least `minScore` over all datasets, and the correct ones among them. */
function countConjunctsAbove(minScore: number, results: readonly DefinerScores[]): { total: number; correct: number } {
  const rows = results.flatMap(({ thresholds }) => thresholds.filter(({ threshold }) => threshold === minScore));
  return {
    total: sumBy(rows, (row) => row.conjuncts),
    correct: sumBy(rows, (row) => (row.conjuncts * row.right) / 100),
  };
}

export async function measurePatternAccuracy(): Promise<void> {
  printTable(
    ["equivalences", "gold", "precision", "recall", "F1", "precision at 0.9", "recall at 0.9", "foreign parents"],
    nestedDatasets.map((set) => {
      const scores = evaluateAndCrossCheckNestedDataset(set);
      const [all, confident] = [scores.equivalences, getConfidentScores(scores).equivalences];
      const metrics = [all?.precision, all?.recall, all?.f1, confident?.precision, confident?.recall];
      return [set, all?.gold ?? 0, ...metrics.map((metric) => metric?.toFixed(1) ?? ""), scores.foreignParents];
    }),
  );
}

export async function measureDefinerAccuracy(): Promise<void> {
  const results = definerDatasets.map(evaluateAndCrossCheckDataset);
  printTable(
    ["define", ...scoreColumns],
    definerDatasets.map((set, index) => [set, ...formatScoreCells(results[index])]),
  );
  printTable(
    ["score", "conjuncts", "right"],
    scoreBins.map((bin) => {
      const [lower, upper] = bin.map((score) => countConjunctsAbove(score, results));
      const count = lower.total - upper.total;
      return [bin.join(" to "), count, ((100 * (lower.correct - upper.correct)) / count).toFixed(0)];
    }),
  );
}
