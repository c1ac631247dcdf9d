import type { ProgressCallback } from "../../core/progress.ts";
import { createSeededRandom } from "../../ml/random.ts";
import type { Ontology } from "../../owl/model/ontology.ts";
import { internEntity } from "../axioms.ts";
import { type DefineOptions, Definer } from "../definer.ts";
import { createTooFewTermsError } from "../errors.ts";
import { Hierarchy } from "../ontology-index/hierarchy.ts";
import { detectMainLanguage } from "../ontology-index/ontology-index.ts";
import type { DefinerModel } from "../ranking/ranker.ts";
import { createHoldout, type Holdout, selectHoldoutCandidates } from "../training/holdout.ts";
import { computeDefinerScores, type DefinerScores } from "./scores.ts";
import { type TermResult, TermScorer } from "./term-result.ts";

const maxBacktestTermCount = 600;
/** A backtest holds out at most this fraction of the leaves at once, so that the remainder is still representative. */
const maxHoldoutFraction = 0.1;
const minTermCount = 5;

export interface BacktestOptions extends DefineOptions {
  /** The seed for sampling the terms and for the bootstrap. Default: 1. */
  readonly seed?: number;
}

/** Defines the held-out terms as one batch. */
export function defineHoldout(
  { ontology, examples }: Holdout,
  model: DefinerModel,
  options: DefineOptions = {},
): TermResult[] {
  const definer = new Definer(ontology, model);
  const proposals = definer.define(
    examples.map(({ term }) => term),
    options,
  );
  const scorer = new TermScorer(definer.getOntologyIndex(definer.language).hierarchy, definer.reasoner);
  return examples.map(({ term, gold }, index) =>
    scorer.scoreTerm(internEntity(ontology, term.id), gold, proposals[index]),
  );
}

/** Holds out leaf terms, one fold at a time, and defines them again from their label and text. */
export function runBacktest(ontology: Ontology, model: DefinerModel, options: BacktestOptions = {}): DefinerScores {
  const hierarchy = new Hierarchy(ontology);
  const { eligibleTerms, omitted } = selectHoldoutCandidates(hierarchy, createSeededRandom(options.seed ?? 1));
  if (eligibleTerms.length < minTermCount)
    throw createTooFewTermsError(ontology.documents[0]?.name, "a backtest", eligibleTerms.length, minTermCount);
  const terms = eligibleTerms.slice(0, maxBacktestTermCount);
  const language = options.lang ?? detectMainLanguage(ontology);
  const foldCount = Math.ceil(terms.length / Math.ceil(maxHoldoutFraction * eligibleTerms.length));
  let completedCount = 0;
  const onProgress: ProgressCallback = ({ stage, done = 0 }) =>
    options.onProgress?.({ stage, done: completedCount + done, total: terms.length });
  const results = Array.from({ length: foldCount }, (_, fold) => {
    const heldOut = terms.filter((_, index) => index % foldCount === fold);
    const foldResults = defineHoldout(createHoldout(hierarchy, heldOut, language), model, { ...options, onProgress });
    completedCount += heldOut.length;
    return foldResults;
  }).flat();
  return {
    ...computeDefinerScores(results, options.seed),
    omitted: { ...omitted, notSampled: eligibleTerms.length - terms.length },
  };
}
