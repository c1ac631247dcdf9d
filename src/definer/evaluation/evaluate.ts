import { type EncodingOptions, openText } from "../../io/read.ts";
import type { Ontology } from "../../owl/model/ontology.ts";
import { Reasoner } from "../../owl/reasoner/reasoner.ts";
import { internEntity } from "../axioms.ts";
import { createDefiner, type DefinerOptions, readDefinerModel } from "../create.ts";
import { readGold, readPredictions } from "../formats/gold.ts";
import { Hierarchy } from "../ontology-index/hierarchy.ts";
import type { TermToDefine } from "../proposal.ts";
import { type BacktestOptions, runBacktest } from "./backtest.ts";
import { computeDefinerScores, type DefinerScores } from "./scores.ts";
import { TermScorer } from "./term-result.ts";

/** Options of `evaluateDefiner`. */
export interface EvaluateDefinerOptions extends DefinerOptions, BacktestOptions, EncodingOptions {
  /** Test terms, and a JSONL file of their gold conjuncts. Default: a backtest on the ontology's own terms. */
  readonly test?: { readonly terms: readonly TermToDefine[]; readonly gold: string };
}

/**
 * Measures the definer's precision and recall, on a test set or by a backtest.
 * @param ontology - The ontology in which terms are defined.
 * @param options - The test set, model, seed and the options of `define`.
 * @returns The scores, overall and by threshold.
 * @throws AxiomineError AX405 if the ontology has too few terms for a backtest, AX406 if the gold file is invalid, or
 * AX407 if the ontology is inconsistent.
 */
export async function evaluateDefiner(
  ontology: Ontology,
  options: EvaluateDefinerOptions = {},
): Promise<DefinerScores> {
  const { test } = options;
  if (test === undefined) return runBacktest(ontology, readDefinerModel(options.model), options);
  const goldByTerm = await readGold(openText(test.gold, options), ontology);
  const definer = createDefiner(ontology, options);
  const proposals = new Map(
    definer.define(test.terms, options).map((proposal) => [internEntity(ontology, proposal.id), proposal]),
  );
  const scorer = new TermScorer(definer.getOntologyIndex(definer.language).hierarchy, definer.reasoner);
  return computeDefinerScores(
    Array.from(goldByTerm, ([term, gold]) => scorer.scoreTerm(term, gold, proposals.get(term))),
    options.seed,
  );
}

/** Scores any method's proposals against gold conjuncts. Both files are JSONL, in the output format of `define`. */
export async function scoreProposals(
  ontology: Ontology,
  options: {
    readonly predictions: string;
    readonly gold: string;
    readonly seed?: number;
    readonly minScore?: number;
  } & EncodingOptions,
): Promise<DefinerScores> {
  const goldByTerm = await readGold(openText(options.gold, options), ontology);
  const predictions = await readPredictions(
    openText(options.predictions, options),
    ontology,
    goldByTerm,
    options.minScore,
  );
  const scorer = new TermScorer(new Hierarchy(ontology), new Reasoner(ontology));
  return computeDefinerScores(
    Array.from(goldByTerm, ([term, gold]) => scorer.scoreTerm(term, gold, predictions.get(term))),
    options.seed,
  );
}
