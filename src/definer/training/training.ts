import type { ProgressCallback } from "../../core/progress.ts";
import { encodeStored } from "../../io/container.ts";
import { checkOutputFile, createStoredKind } from "../../io/overwrite.ts";
import { writeAtomically } from "../../io/write.ts";
import { createSeededRandom, type Random } from "../../ml/random.ts";
import {
  type BoostedTrees,
  type BoostingOptions,
  type DenseTrainingSet,
  fitBoostedTrees,
} from "../../ml/trees/boosted-trees.ts";
import type { Ontology } from "../../owl/model/ontology.ts";
import type { Id } from "../../owl/model/syntax.ts";
import { partitionConjuncts } from "../../owl/model/told.ts";
import type { LanguageCode } from "../../text/languages/language.ts";
import { internEntity } from "../axioms.ts";
import { CandidateSet, type ConjunctCandidate } from "../candidates/candidates.ts";
import { Query } from "../candidates/query.ts";
import { createTooFewTermsError } from "../errors.ts";
import { definerModelFormat } from "../formats/model-file.ts";
import { Hierarchy } from "../ontology-index/hierarchy.ts";
import { detectMainLanguage, OntologyIndex } from "../ontology-index/ontology-index.ts";
import {
  baseFeatureCount,
  buildShortlist,
  computeBaseFeatures,
  type DefinerModel,
  featureNames,
  getFeatureRow,
  getLiteralKind,
  minRoleUseCount,
} from "../ranking/ranker.ts";
import { Entailment } from "./entailment.ts";
import { ExampleList } from "./example-list.ts";
import { createHoldout, type Holdout, sampleSubontologyClasses, selectHoldoutCandidates } from "./holdout.ts";

const firstStageBoosting = {
  treeCount: 100,
  maxLeafCount: 40,
  learningRate: 0.15,
  rowFraction: 0.2,
  featureFraction: 0.5,
  l2Penalty: 20,
};
const rerankerBoosting = {
  treeCount: 600,
  maxLeafCount: 56,
  learningRate: 0.045,
  rowFraction: 0.25,
  featureFraction: 0.35,
  l2Penalty: 30,
};
/**
 * The sample rate of unstated candidates for the first stage. The reranker samples those below `easyNegativeThreshold`
 * at twice this rate.
 */
const negativeSampleRate = 0.15;
const easyNegativeThreshold = 0.02;
/** The maximum number of terms, and fraction of an ontology's eligible terms, that are held out at once. */
const maxFoldSize = 1200;
const maxFoldFraction = 1 / 8;
/** One term in this many is defined from its label alone. */
const labelOnlyStride = 16;
const subontologySizes = [20, 60, 200, 600];
const minTermCount = 200;

export interface DefinerTrainingOptions {
  readonly seed?: number;
  /** The maximum number of training terms from each ontology. Default: 10,000. */
  readonly terms?: number;
  readonly onProgress?: ProgressCallback;
}

/** A term's candidates, and a function that returns whether a candidate is stated and whether it is entailed. */
interface TrainingTerm {
  readonly candidates: CandidateSet;
  readonly getLabels: (candidate: ConjunctCandidate) => [stated: boolean, entailed: boolean];
}

/** Generates training terms by holding out the terms of one ontology. */
class OntologyDataset {
  private readonly hierarchy: Hierarchy;
  private readonly language: LanguageCode;
  private readonly random: Random;
  private readonly folds: readonly Id[][];

  constructor(ontology: Ontology, maxTermCount: number, random: Random) {
    this.hierarchy = new Hierarchy(ontology);
    this.language = detectMainLanguage(ontology);
    this.random = random;
    const { eligibleTerms } = selectHoldoutCandidates(this.hierarchy, random);
    if (eligibleTerms.length < minTermCount)
      throw createTooFewTermsError(ontology.documents[0]?.name, "training", eligibleTerms.length, minTermCount);
    const terms = eligibleTerms.slice(0, maxTermCount);
    const size = Math.ceil(Math.min(maxFoldSize, eligibleTerms.length * maxFoldFraction, terms.length / 4));
    this.folds = Array.from({ length: Math.ceil(terms.length / size) }, (_, index) =>
      terms.slice(index * size, (index + 1) * size),
    );
  }

  /** The stages use disjoint folds, so that the reranker is trained on out-of-sample first-stage scores. */
  *generateTerms(stage: "first-stage ranker" | "reranker"): Generator<TrainingTerm> {
    const { hierarchy, language, random } = this;
    const folds = stage === "first-stage ranker" ? this.folds.slice(0, 1) : this.folds.slice(1);
    for (const fold of folds) yield* this.generateHoldoutTerms(createHoldout(hierarchy, fold, language));
    // The same model must also handle an ontology with no text definitions, and one with few terms.
    const [fold] = folds;
    yield* this.generateHoldoutTerms(
      createHoldout(hierarchy, fold.slice(0, fold.length / 2), language, { omitDefinitions: true }),
    );
    const stageTerms = new Set(folds.flat());
    for (const [index, seed] of fold.slice(0, (folds.length * fold.length) / 60).entries()) {
      const size = subontologySizes[index % subontologySizes.length];
      const classes = sampleSubontologyClasses(hierarchy, seed, size, random);
      const terms = [...classes].filter((id) => stageTerms.has(id)).slice(0, Math.min(12, size / 10));
      yield* this.generateHoldoutTerms(createHoldout(hierarchy, terms, language, { classes }));
    }
  }

  private *generateHoldoutTerms({ ontology, examples }: Holdout): Generator<TrainingTerm> {
    const ontologyIndex = new OntologyIndex(ontology, this.language);
    const entailment = new Entailment(ontologyIndex.hierarchy);
    for (const [index, { term, gold }] of examples.entries()) {
      const conjuncts = ontologyIndex.hierarchy.flatten(partitionConjuncts(ontology.syntax, ...gold.conjuncts));
      const [stated, entailed] = [entailment.removeRedundant(conjuncts), entailment.computeClosure(conjuncts)];
      const definition = (index + 1) % labelOnlyStride === 0 ? "" : term.definition;
      const candidates = new CandidateSet(
        new Query(ontologyIndex, {
          label: term.label,
          definition,
          language: this.language,
          id: internEntity(ontology, term.id),
        }),
      );
      yield {
        candidates,
        getLabels: ({ conjunct }): [boolean, boolean] => [stated.has(conjunct), entailed.has(conjunct)],
      };
    }
  }
}

/** Trains the rankers by holding out terms from each ontology separately and predicting their conjuncts. */
export function trainModel(ontologies: readonly Ontology[], options: DefinerTrainingOptions = {}): DefinerModel {
  const { seed = 1, terms = 10_000, onProgress } = options;
  const random = createSeededRandom(seed);
  const datasets = ontologies.map((ontology) => new OntologyDataset(ontology, terms, random));
  function* generateTerms(stage: "first-stage ranker" | "reranker"): Generator<TrainingTerm> {
    let done = 0;
    for (const dataset of datasets) {
      for (const trainingTerm of dataset.generateTerms(stage)) {
        onProgress?.({ stage: `Generating training examples for the ${stage}`, done: ++done });
        yield trainingTerm;
      }
    }
  }
  const createBoostingOptions = (stage: string, hyperparameters: Omit<BoostingOptions, "seed">): BoostingOptions => ({
    ...hyperparameters,
    seed,
    onTree: (done) => onProgress?.({ stage: `Training the ${stage}`, done, total: hyperparameters.treeCount }),
  });

  const firstStage = fitBoostedTrees(
    collectFirstStageExamples(generateTerms("first-stage ranker"), random),
    createBoostingOptions("first-stage ranker", firstStageBoosting),
  );
  const { examples, literalPrecisions } = collectRerankerExamples(generateTerms("reranker"), firstStage, random);
  const reranker = fitBoostedTrees(examples, createBoostingOptions("reranker", rerankerBoosting));
  return { features: featureNames, firstStage, reranker, literalPrecisions };
}

function collectFirstStageExamples(trainingTerms: Iterable<TrainingTerm>, random: Random): DenseTrainingSet {
  const list = new ExampleList(baseFeatureCount, 2);
  for (const { candidates, getLabels } of trainingTerms) {
    for (const candidate of computeBaseFeatures(candidates)) {
      const labels = getLabels(candidate);
      const sampleRate = labels[0] ? 1 : negativeSampleRate;
      if (random() < sampleRate) list.add(getFeatureRow(candidate), labels, 1 / sampleRate);
    }
  }
  return list.examples;
}

function collectRerankerExamples(
  trainingTerms: Iterable<TrainingTerm>,
  firstStage: BoostedTrees,
  random: Random,
): { examples: DenseTrainingSet; literalPrecisions: number[] } {
  const list = new ExampleList(featureNames.length, 2);
  // A prior of 9 in 10 supplies the precision if the texts never name a role.
  const literalCounts = Array.from({ length: 4 }, () => ({ correct: 9, total: 10 }));
  for (const { candidates, getLabels } of trainingTerms) {
    for (const candidate of buildShortlist(candidates, firstStage)) {
      const labels = getLabels(candidate);
      const sampleRate = labels[0] || candidate.statedProbability > easyNegativeThreshold ? 1 : 2 * negativeSampleRate;
      if (random() < sampleRate) list.add(getFeatureRow(candidate), labels, 1 / sampleRate);
      if (candidate.literalLevel < 2 || candidate.target.textMention?.competitorCount !== 0) continue;
      // A role that an ontology declares but rarely uses is not representative of a newly introduced role.
      if (candidates.query.ontologyIndex.hierarchy.roleUseCounts[candidate.role] < minRoleUseCount) continue;
      const counts = literalCounts[getLiteralKind(candidate.role, candidates.query.parse)];
      counts.total++;
      counts.correct += Number(labels[1]);
    }
  }
  return { examples: list.examples, literalPrecisions: literalCounts.map(({ correct, total }) => correct / total) };
}

/** Options of `trainDefiner`. */
export interface TrainDefinerOptions extends DefinerTrainingOptions {
  /** The path of the model file to write. */
  readonly out: string;
}

/**
 * Trains a definer model and writes it to `options.out`.
 * @param ontologies - The training ontologies. Each is indexed separately.
 * @param options - The output path, seed, term limit and progress callback.
 * @throws AxiomineError AX405 if an ontology has fewer than 200 eligible leaf terms, or AX1xx if `options.out` cannot
 * be written.
 */
export async function trainDefiner(ontologies: readonly Ontology[], options: TrainDefinerOptions): Promise<void> {
  const inputs = ontologies.flatMap(({ files }) => files);
  checkOutputFile(options.out, createStoredKind(definerModelFormat, "model"), inputs);
  await writeAtomically(options.out, encodeStored(definerModelFormat, trainModel(ontologies, options)), inputs);
}
