import { limits } from "../../core/limits.ts";
import type { Progress } from "../../core/progress.ts";
import { NetworkExamples } from "../../ml/network.ts";
import { createSeededRandom } from "../../ml/random.ts";
import type { Vocabulary } from "../../terminology/vocabulary.ts";
import type { LanguageCode } from "../../text/languages/language.ts";
import { WordTable } from "../../text/words.ts";
import { WordProfiles } from "../components/ner/profiles.ts";
import type { WordPriors } from "../components/ner/word-priors.ts";
import type { AnnotatedDocument } from "../entity.ts";
import { createTooManyGroupsError } from "../errors.ts";
import type { ModelScope, Nesting, SpanWeights, TaggerModel } from "../model.ts";
import { fitBaseModel } from "./base-model.ts";
import { createSentenceExamples, type SentenceExample } from "./examples.ts";
import { type CorpusSegment, splitIntoFolds } from "./folds.ts";
import { GoldDocument } from "./gold.ts";
import { addRerankerExamples, computeRerankerF1, fitReranker } from "./reranker.ts";
import { createWeightTrainers, SpanWeightTrainer } from "./span-weights.ts";

export interface TaggerTrainingConfig {
  readonly lang: LanguageCode;
  readonly wordPriors: WordPriors;
  /** The model is trained with each of these. List one twice to give it more weight. */
  readonly vocabularies: readonly Vocabulary[];
  /** Whether a model that is trained on a flat corpus still finds inner entities. */
  readonly alwaysNests: boolean;
  readonly seed: number;
  /** Default: by the size of the corpus, as a compromise with training time. */
  readonly epochCount?: number;
  /** The number of runs whose weights are averaged. Default: 1. */
  readonly runCount?: number;
  /** A model to adapt to the corpus. Without one, everything but `wordPriors` is trained from scratch. */
  readonly base?: TaggerModel;
  readonly onProgress?: (progress: Required<Progress>) => void;
}

/** With calibrated scores, the threshold that maximizes F1 is about half of that F1. */
const minScore = 0.36;
const largeCorpusTokenCount = 80_000;
const pretrainingEpochCount = 3;

export function fitTagger(corpus: readonly AnnotatedDocument[], config: TaggerTrainingConfig): TaggerModel {
  return fitAndScoreTagger(corpus, config).model;
}

export interface ScoredTagger {
  readonly model: TaggerModel;
  /** From 0 to 1, with the candidate generator cross-validated within the corpus. */
  readonly heldOutF1: number;
}

/** The candidate generator is trained on `pretrainingCorpus` and then on `corpus`. The reranker sees only `corpus`. */
export function fitAndScoreTagger(
  corpus: readonly AnnotatedDocument[],
  config: TaggerTrainingConfig,
  pretrainingCorpus: readonly AnnotatedDocument[] = [],
): ScoredTagger {
  const { lang, wordPriors, vocabularies, base, runCount = 1 } = config;
  const random = createSeededRandom(config.seed);
  const table = new WordTable();
  const groups = [...new Set([...(base?.groups ?? []), ...listGroups(corpus)])];
  if (groups.length > limits.maxEntityGroups) throw createTooManyGroupsError(groups.length);
  const trainingCorpus = base?.nesting === "peeled" ? corpus.map(removeInnerAnnotations) : corpus;
  const documents = trainingCorpus.map((document) => new GoldDocument(document, groups, table));
  const baseModel = fitBaseModel(documents, groups, lang, wordPriors, base);
  const nesting = base?.nesting ?? detectNesting(documents, config.alwaysNests);
  const { epochCount, foldCount, foldEpochCount, rerankerEpochCount } = getTrainingSchedule(
    documents,
    config.epochCount,
  );
  const segments = splitIntoFolds(documents, foldCount);

  const weightTrainers = createWeightTrainers(groups.length);
  const trainer = new SpanWeightTrainer(weightTrainers, groups.length, random);
  if (base !== undefined) trainer.initializeFromModel(base);
  /** By segment, then sentence, then vocabulary. */
  const createVariants = (corpusSegments: readonly CorpusSegment[]): SentenceExample[][][] => {
    const examplesByVocabulary = new Map(
      [...new Set(vocabularies)].map((vocabulary) => [
        vocabulary,
        createSentenceExamples(
          corpusSegments,
          new WordProfiles(baseModel, table, vocabulary),
          weightTrainers,
          nesting !== "nested",
        ),
      ]),
    );
    const exampleSets = vocabularies.map((vocabulary) => examplesByVocabulary.get(vocabulary) ?? []);
    return exampleSets[0].map((sentences, segmentIndex) =>
      sentences.map((_, sentence) => exampleSets.map((exampleSet) => exampleSet[segmentIndex][sentence])),
    );
  };
  const variants = createVariants(segments);
  if (pretrainingCorpus.length > 0) {
    const pretrainingSegments = splitIntoFolds(
      pretrainingCorpus.map((document) => new GoldDocument(mapToModelGroups(baseModel, document), groups, table)),
      foldCount,
    );
    trainer.fit(createVariants(pretrainingSegments).flat(), pretrainingEpochCount, () => {});
    trainer.saveAsInitialWeights();
  }
  let completedEpochCount = 0;
  const total = foldCount * foldEpochCount + runCount * epochCount;
  const onEpoch = (): void => config.onProgress?.({ stage: "Training epochs", done: ++completedEpochCount, total });
  const fitWithoutFold = (heldOutFold?: number): SpanWeights => {
    const sentences = segments.flatMap(({ fold }, segmentIndex) =>
      fold === heldOutFold ? [] : variants[segmentIndex],
    );
    return heldOutFold === undefined
      ? trainer.fit(sentences, epochCount, onEpoch, runCount)
      : trainer.fit(sentences, foldEpochCount, onEpoch);
  };

  // The reranker needs first-stage scores as they are on unseen text, so each fold is scored by weights trained without
  // it.
  const examples = new NetworkExamples();
  for (let fold = 0; fold < foldCount; fold++) {
    const weights = fitWithoutFold(fold);
    const heldOut = segments.filter((segment) => segment.fold === fold);
    for (const vocabulary of vocabularies) {
      addRerankerExamples(heldOut, new WordProfiles(baseModel, table, vocabulary), weights, examples);
    }
  }
  const reranker = fitReranker(examples, groups.length, rerankerEpochCount, random, base?.reranker);
  const goldEntityCount = vocabularies.length * documents.reduce((sum, { spans }) => sum + spans.length, 0);
  return {
    model: {
      ...baseModel,
      nesting,
      spanWeights: fitWithoutFold(),
      reranker,
      usesTerminology: base?.usesTerminology ?? false,
      linkedNames: [],
      minScore: base?.minScore ?? minScore,
    },
    heldOutF1: computeRerankerF1(reranker, examples, goldEntityCount, minScore),
  };
}

export function listGroups(corpus: readonly AnnotatedDocument[]): string[] {
  return [...new Set(corpus.flatMap(({ annotations }) => annotations.map(({ group }) => group)))].sort();
}

/** A `peeled` model is trained on the outermost entities, and derives the inner ones from them. */
function removeInnerAnnotations(document: AnnotatedDocument): AnnotatedDocument {
  const outerFirst = document.annotations.toSorted(({ spans: [a] }, { spans: [b] }) => a[0] - b[0] || b[1] - a[1]);
  let maxEnd = 0;
  const annotations = outerFirst.filter(({ spans: [[, end]] }) => {
    const isOutermost = end > maxEnd;
    maxEnd = Math.max(maxEnd, end);
    return isOutermost;
  });
  return { ...document, annotations };
}

/** Maps each annotation's group to the model's most similar group, and drops the annotations that have none. */
function mapToModelGroups({ groups, umlsGroups }: ModelScope, document: AnnotatedDocument): AnnotatedDocument {
  const annotations = document.annotations.flatMap(({ group, spans }) => {
    const renamed = groups.includes(group) ? group : groups[umlsGroups.indexOf(group)];
    return renamed === undefined ? [] : { group: renamed, spans };
  });
  return { ...document, annotations };
}

/**
 * A small corpus needs many epochs, and a large one few. In a large one, fewer and shorter fold runs suffice for the
 * reranker.
 */
function getTrainingSchedule(
  documents: readonly GoldDocument[],
  requestedEpochCount: number | undefined,
): Record<"epochCount" | "foldCount" | "foldEpochCount" | "rerankerEpochCount", number> {
  const tokenCount = documents.reduce((sum, { segmented }) => sum + segmented.tokens.count, 1);
  const epochCount = requestedEpochCount ?? Math.max(3, Math.min(20, Math.round(1700 / Math.sqrt(tokenCount))));
  return tokenCount < largeCorpusTokenCount
    ? { epochCount, foldCount: 4, foldEpochCount: epochCount, rerankerEpochCount: 200 }
    : { epochCount, foldCount: 3, foldEpochCount: Math.ceil(0.6 * epochCount), rerankerEpochCount: 10 };
}

/** A corpus in which at most 1% of the entities are nested is treated as flat. */
function detectNesting(documents: readonly GoldDocument[], alwaysNests: boolean): Nesting {
  const isInnerBySpan = documents.flatMap((document) =>
    document.spans.map(({ from, to }) => document.isInsideEntity(from, to)),
  );
  if (isInnerBySpan.filter(Boolean).length > 0.01 * isInnerBySpan.length) return "nested";
  return alwaysNests ? "peeled" : "flat";
}
