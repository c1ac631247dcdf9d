import { deepStrictEqual } from "node:assert";
import type { DefinerScores } from "../../src/definer/evaluation/scores.ts";
import { getCachePath, getDataPath } from "../data.ts";
import { createCliCommand, runCommand } from "../measure.ts";

export const definerDatasets: readonly string[] = ["ncit", "mondo", "uberon"];

/** The sets whose gold has whole equivalences. */
export const nestedDatasets: readonly string[] = ["mp", "maxo", "oba"];

export function getDatasetFiles(dataset: string): { base: string; terms: string; gold: string } {
  const isNested = nestedDatasets.includes(dataset);
  const getPath = (name: string): string => getDataPath(isNested ? "nested" : "define", dataset, name);
  return {
    base: getPath(isNested ? "base.ofn.gz" : "base.obo.gz"),
    terms: getPath("dev.tsv"),
    gold: getPath("dev.gold.jsonl"),
  };
}

/** Returns the output of `evaluate definer` for `dataset`, with default settings plus `options`. */
export function evaluateDataset(dataset: string, ...options: string[]): DefinerScores {
  const { base, terms, gold } = getDatasetFiles(dataset);
  const command = ["evaluate", "definer", "--ontology", base, "--terms", terms, "--gold", gold, "--json"];
  return JSON.parse(runCommand(createCliCommand(...command, ...options)));
}

/**
 * Like `evaluateDataset`, but also asserts that the reference scorer gives the same scores for the output of `define`.
 */
export function evaluateAndCrossCheckDataset(dataset: string): DefinerScores {
  const { base, terms, gold } = getDatasetFiles(dataset);
  const proposals = getCachePath(`${dataset}.proposals.jsonl`);
  runCommand(createCliCommand("define", terms, "--ontology", base, "--out", proposals));
  const reference = runCommand([
    "python3",
    getDataPath("..", "tools", "score-definitions"),
    base,
    gold,
    proposals,
    "--json",
  ]);
  const scores = evaluateDataset(dataset);
  const { parents, restrictions, all } = scores;
  deepStrictEqual({ parents, restrictions, all }, JSON.parse(reference));
  return scores;
}

/** Scores the output of `define` on a nested set, and asserts that the reference scorer gives the same figures. */
export function evaluateAndCrossCheckNestedDataset(dataset: string): DefinerScores {
  const { base, terms, gold } = getDatasetFiles(dataset);
  const proposals = getCachePath(`${dataset}.proposals.jsonl`);
  runCommand(createCliCommand("define", terms, "--ontology", base, "--out", proposals));
  const reference = runCommand([
    "python3",
    getDataPath("..", "tools", "score-axioms"),
    base,
    gold,
    proposals,
    "--json",
  ]);
  const command = ["evaluate", "definer", "--ontology", base, "--predictions", proposals, "--gold", gold, "--json"];
  const scores: DefinerScores = JSON.parse(runCommand(createCliCommand(...command)));
  deepStrictEqual(
    {
      exact: scores.equivalences,
      exact_confident: getConfidentScores(scores).equivalences,
      foreign_parent_count: scores.foreignParents,
    },
    JSON.parse(reference),
  );
  return scores;
}

export function getConfidentScores({ thresholds }: DefinerScores): DefinerScores["thresholds"][number] {
  return thresholds.filter(({ threshold }) => threshold === 0.9)[0];
}

export const scoreColumns: readonly string[] = [
  "precision",
  "recall",
  "F1",
  "parents F1",
  "restrictions F1",
  "least similar third F1",
  "right at 0.9",
  "recall at 0.9",
];

export function formatScoreCells(scores: DefinerScores): string[] {
  const { all, parents, restrictions, leastSimilar } = scores;
  const confident = getConfidentScores(scores);
  const metrics = [
    all.precision,
    all.recall,
    all.f1,
    parents.f1,
    restrictions.f1,
    leastSimilar?.all.f1 ?? Number.NaN,
    confident.right,
    confident.recall,
  ];
  return metrics.map((metric) => metric.toFixed(1));
}
