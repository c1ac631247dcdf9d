import { createSeededRandom, type Random } from "../../ml/random.ts";
import { type BoostedTrees, fitBoostedTrees } from "../../ml/trees/boosted-trees.ts";
import type { Ontology } from "../../owl/model/ontology.ts";
import { internEntity } from "../axioms.ts";
import { CandidateSet } from "../candidates/candidates.ts";
import { Query } from "../candidates/query.ts";
import { Hierarchy } from "../ontology-index/hierarchy.ts";
import { detectMainLanguage, OntologyIndex } from "../ontology-index/ontology-index.ts";
import { PatternCandidateSet } from "../patterns/candidates.ts";
import { patternFeatures } from "../patterns/features.ts";
import { createShape, getShapeKey } from "../patterns/pattern.ts";
import { getPatternIndex } from "../patterns/pattern-index.ts";
import {
  buildPatternShortlist,
  computePatternRows,
  type PatternModel,
  type PatternRows,
  patternFeatureNames,
} from "../patterns/ranker.ts";
import { type DefinerModel, rankCandidates } from "../ranking/ranker.ts";
import { ExampleList } from "./example-list.ts";
import { createHoldout, type Holdout, sampleSubontologyClasses, selectHoldoutCandidates } from "./holdout.ts";

const firstStageBoosting = {
  treeCount: 200,
  maxLeafCount: 32,
  learningRate: 0.08,
  rowFraction: 0.3,
  featureFraction: 0.4,
  l2Penalty: 20,
};
const rerankerBoosting = {
  treeCount: 200,
  maxLeafCount: 10,
  learningRate: 0.03,
  rowFraction: 1,
  featureFraction: 0.4,
  l2Penalty: 30,
};
const negativeSampleRate = 0.3;
/** The maximum number of terms, and fraction of an ontology's eligible terms, that are held out at once. */
const maxFoldSize = 800;
const maxFoldFraction = 1 / 10;
/** One term in this many is defined from its label alone. */
const labelOnlyStride = 12;
const subontologySizes = [60, 150, 400, 1000];
const termsPerSubontology = 40;
const crossValidationFoldCount = 2;

/** The candidates of one held-out term. `labels` is true for each that equals its logical definition. */
export interface PatternExample extends PatternRows {
  readonly labels: readonly boolean[];
}

/** Holds out up to `maxTermCount` terms of `ontology`, in folds, and then some of them from small excerpts of it. */
export function* generatePatternHoldouts(ontology: Ontology, maxTermCount: number, random: Random): Generator<Holdout> {
  const hierarchy = new Hierarchy(ontology);
  const language = detectMainLanguage(ontology);
  const { eligibleTerms } = selectHoldoutCandidates(hierarchy, random);
  const terms = eligibleTerms.slice(0, maxTermCount);
  const foldSize = Math.ceil(Math.min(maxFoldSize, eligibleTerms.length * maxFoldFraction));
  for (let start = 0; start < terms.length; start += foldSize)
    yield createHoldout(hierarchy, terms.slice(start, start + foldSize), language);
  for (const [index, seed] of terms.slice(0, terms.length / termsPerSubontology).entries()) {
    const classes = sampleSubontologyClasses(
      hierarchy,
      seed,
      subontologySizes[index % subontologySizes.length],
      random,
    );
    const leaves = eligibleTerms.filter((id) => classes.has(id));
    yield createHoldout(hierarchy, leaves.slice(0, Math.min(10, Math.ceil(leaves.length / 6))), language, { classes });
  }
}

export function collectPatternExamples({ ontology, examples }: Holdout, model: DefinerModel): PatternExample[] {
  const ontologyIndex = new OntologyIndex(ontology, detectMainLanguage(ontology));
  return examples.map(({ term, gold }, index) => {
    const definition = (index + 1) % labelOnlyStride === 0 ? "" : term.definition;
    const id = internEntity(ontology, term.id);
    const query = new Query(ontologyIndex, { label: term.label, definition, language: ontologyIndex.language, id });
    const conjuncts = new CandidateSet(query);
    rankCandidates(conjuncts, model);
    const candidates = new PatternCandidateSet(conjuncts, getPatternIndex(ontologyIndex, query.namespace));
    const expectedKey =
      gold.definition === undefined ? undefined : getShapeKey(createShape(ontology.syntax, gold.definition));
    return { ...computePatternRows(candidates), labels: candidates.all.map(({ key }) => key === expectedKey) };
  });
}

/** The reranker is trained on cross-validated first-stage scores, so that its probabilities are calibrated. */
export function fitPatternModel(examples: readonly PatternExample[], seed: number): PatternModel {
  const list = new ExampleList(patternFeatureNames.length, 1);
  for (let fold = 0; fold < crossValidationFoldCount; fold++) {
    const isInFold = (index: number): boolean => index % crossValidationFoldCount === fold;
    const trees = fitFirstStage(
      examples.filter((_, index) => !isInFold(index)),
      seed,
    );
    for (const example of examples.filter((_, index) => isInFold(index)))
      for (const { index, row } of buildPatternShortlist(example, trees)) list.add(row, [example.labels[index]], 1);
  }
  return {
    firstStage: fitFirstStage(examples, seed),
    reranker: fitBoostedTrees(list.examples, { ...rerankerBoosting, seed }),
  };
}

function fitFirstStage(examples: readonly PatternExample[], seed: number): BoostedTrees {
  const random = createSeededRandom(seed);
  const width = patternFeatures.length;
  const list = new ExampleList(width, 1);
  for (const { features, labels } of examples) {
    for (const [index, label] of labels.entries()) {
      const sampleRate = label ? 1 : negativeSampleRate;
      if (random() < sampleRate) list.add(features.subarray(index * width), [label], 1 / sampleRate);
    }
  }
  return fitBoostedTrees(list.examples, { ...firstStageBoosting, seed });
}
