import { sumBy } from "../../core/collections.ts";
import { alignColumns } from "../../io/terminal.ts";
import { computeScoreIntervals, type ScoreIntervals } from "../../ml/evaluation/bootstrap.ts";
import { formatIntervals } from "../../ml/evaluation/format.ts";
import { type ConfusionCounts, computePercent, computeScores, type Scores } from "../../ml/evaluation/metrics.ts";
import type { OmittedTermCounts } from "../training/holdout.ts";
import { type ConjunctOutcomes, type TermResult, thresholds } from "./term-result.ts";

export interface ConjunctScores {
  readonly parents: Scores;
  readonly restrictions: Scores;
  readonly all: Scores;
}

/** An equivalence is correct only if it equals the gold's, after sorting and flattening intersections. */
export interface EquivalenceScores extends Scores {
  readonly proposed: number;
  readonly correct: number;
}

export interface ThresholdScores extends Scores {
  /** The minimum score of the proposed conjuncts that this row counts. */
  readonly threshold: number;
  readonly conjuncts: number;
  /** The percentage of them that the gold entails. */
  readonly right: number;
  /** The number of terms whose conjuncts all have that score, as bulk acceptance requires. */
  readonly terms: number;
  /** The percentage of them whose conjuncts are all right, and whose equivalence, if any, is correct. */
  readonly termsRight: number;
  readonly equivalences?: EquivalenceScores;
}

/** The result of `evaluateDefiner`: precision, recall and F1 over conjuncts, and over whole equivalences. */
export interface DefinerScores extends ConjunctScores {
  readonly terms: number;
  /** Omitted if the gold has no equivalence. */
  readonly equivalences?: EquivalenceScores;
  /** The number of terms with a plain parent from another namespace than their own and their gold parents'. */
  readonly foreignParents: number;
  /** The confidence intervals of `all`, from a bootstrap over terms. */
  readonly intervals: ScoreIntervals;
  readonly thresholds: readonly ThresholdScores[];
  /**
   * The scores of the third of the terms that are least similar to any existing term. Only for proposals that have
   * `similar`.
   */
  readonly leastSimilar?: ConjunctScores;
  /** The number of classes that a backtest did not test, by reason. */
  readonly omitted?: OmittedTermCounts & { readonly notSampled: number };
}

export function computeDefinerScores(results: readonly TermResult[], seed?: number): DefinerScores {
  const leastSimilarResults = results
    .toSorted((a, b) => (a.nearestSimilarity ?? 0) - (b.nearestSimilarity ?? 0))
    .slice(0, Math.ceil(results.length / 3));
  const countsPerTerm = getOutcomes(results, 0).map(({ parents, restrictions }) => sumCounts([parents, restrictions]));
  return {
    terms: results.length,
    ...computeConjunctScores(getOutcomes(results, 0)),
    equivalences: computeEquivalenceScores(results, 0),
    foreignParents: sumBy(results, ({ hasForeignParent }) => Number(hasForeignParent)),
    intervals: computeScoreIntervals(countsPerTerm, seed),
    thresholds: thresholds.map((threshold) => computeThresholdScores(results, threshold)),
    ...(results.some(({ nearestSimilarity }) => nearestSimilarity !== undefined) && {
      leastSimilar: computeConjunctScores(getOutcomes(leastSimilarResults, 0)),
    }),
  };
}

function getOutcomes(results: readonly TermResult[], threshold: number): ConjunctOutcomes[] {
  return results.map(({ outcomesByThreshold }) => outcomesByThreshold.get(threshold) as ConjunctOutcomes);
}

function sumCounts(counts: readonly ConfusionCounts[]): ConfusionCounts {
  return {
    truePositives: sumBy(counts, ({ truePositives }) => truePositives),
    falseNegatives: sumBy(counts, ({ falseNegatives }) => falseNegatives),
    falsePositives: sumBy(counts, ({ falsePositives }) => falsePositives),
  };
}

function computeConjunctScores(outcomes: readonly ConjunctOutcomes[]): ConjunctScores {
  const parents = sumCounts(outcomes.map((outcome) => outcome.parents));
  const restrictions = sumCounts(outcomes.map((outcome) => outcome.restrictions));
  return {
    parents: computeScores(parents),
    restrictions: computeScores(restrictions),
    all: computeScores(sumCounts([parents, restrictions])),
  };
}

function computeEquivalenceScores(results: readonly TermResult[], threshold: number): EquivalenceScores | undefined {
  const goldCount = sumBy(results, ({ hasGoldEquivalence }) => Number(hasGoldEquivalence));
  if (goldCount === 0) return undefined;
  const proposed = results.flatMap(({ equivalence }) =>
    equivalence && equivalence.score >= threshold ? equivalence : [],
  );
  const correct = sumBy(proposed, ({ isExact }) => Number(isExact));
  const counts = {
    truePositives: correct,
    falseNegatives: goldCount - correct,
    falsePositives: proposed.length - correct,
  };
  return { ...computeScores(counts), proposed: proposed.length, correct };
}

function computeThresholdScores(results: readonly TermResult[], threshold: number): ThresholdScores {
  const outcomes = getOutcomes(results, threshold);
  const conjunctCount = sumBy(outcomes, ({ proposedCount }) => proposedCount);
  const equivalences = computeEquivalenceScores(results, threshold);
  const accepted = results.filter(({ score }) => score !== undefined && score >= threshold);
  // A gold with no equivalences at all says nothing about a proposed one beyond its conjuncts.
  const isRight = ({ isEntailed, equivalence }: TermResult): boolean =>
    isEntailed && (equivalences === undefined || equivalence?.isExact !== false);
  return {
    threshold,
    conjuncts: conjunctCount,
    right: computePercent(
      sumBy(outcomes, ({ correctCount }) => correctCount),
      conjunctCount,
    ),
    ...computeConjunctScores(outcomes).all,
    terms: accepted.length,
    termsRight: computePercent(accepted.filter(isRight).length, accepted.length),
    equivalences,
  };
}

const omissionDescriptions: Record<keyof NonNullable<DefinerScores["omitted"]>, string> = {
  imported: "imported",
  nonLeaf: "with subclasses",
  noAxioms: "without a label or an axiom",
  outsideProfile: "with an axiom outside EL",
  noText: "without a text definition",
  notSampled: "not sampled",
};

export function formatDefinerScores(scores: DefinerScores): string {
  const formatMetrics = ({ precision, recall, f1 }: Scores): string[] =>
    [precision, recall, f1].map((value) => value.toFixed(1));
  const formatRow = (name: string, rowScores: Scores | undefined): string[][] =>
    rowScores === undefined ? [] : [[name, String(rowScores.gold), ...formatMetrics(rowScores)]];
  const overall = alignColumns([
    [`${scores.terms} terms`, "gold", "precision", "recall", "F1"],
    ...formatRow("parents", scores.parents),
    ...formatRow("restrictions", scores.restrictions),
    ...formatRow("all", scores.all),
    ...formatRow("least similar third", scores.leastSimilar?.all),
    ...formatRow("exact equivalences", scores.equivalences),
  ]);
  const byThreshold = alignColumns([
    ["score at least", "conjuncts", "% entailed", "precision", "recall", "F1", "whole terms", "% correct"],
    ...scores.thresholds.map((row) => [
      row.threshold.toFixed(2),
      String(row.conjuncts),
      row.right.toFixed(1),
      ...formatMetrics(row),
      String(row.terms),
      row.termsRight.toFixed(1),
    ]),
  ]);
  const omissions = Object.entries(scores.omitted ?? {})
    .filter(([, count]) => count > 0)
    .map(([reason, count]) => `${count} ${omissionDescriptions[reason as keyof typeof omissionDescriptions]}`);
  const omissionLine = omissions.length > 0 ? `Classes not tested: ${omissions.join(", ")}.\n` : "";
  return `${overall}\n${byThreshold}\nTerms with a parent from an unexpected namespace: ${scores.foreignParents}.\n${omissionLine}${formatIntervals(scores.intervals)}`;
}
