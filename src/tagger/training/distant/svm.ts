import { computePercent } from "../../../ml/evaluation/metrics.ts";
import { createSeededRandom, type Random } from "../../../ml/random.ts";
import type { Vocabulary } from "../../../terminology/vocabulary.ts";
import type { LanguageCode } from "../../../text/languages/language.ts";
import { type TokenRange, tokenize } from "../../../text/tokens.ts";
import { WordTable } from "../../../text/words.ts";
import {
  geographicGroup,
  type OneVsRestSvms,
  type SvmTaggerModel,
  type SvmThresholds,
} from "../../components/ner/svm/model.ts";
import {
  type ContextExample,
  createContextClassifier,
  createSvmScorer,
  extractMetaFeatures,
  fitOneVsRestSvms,
  type SvmEnsemble,
} from "../../components/ner/svm/svms.ts";
import { extractContextFeatures, findLongestNames } from "../../components/ner/svm/terms.ts";
import type { WordPriors } from "../../components/ner/word-priors.ts";
import { type SegmentedText, segmentTokens } from "../../doc.ts";
import type { AnnotatedDocument, TextDocument } from "../../entity.ts";
import { GoldDocument } from "../gold.ts";
import { findPluralityGroup } from "../wikipedia/category-graph.ts";
import { createNoSeedsError } from "./errors.ts";
import { WordClassTagger } from "./word-classes.ts";

export const combiners = ["best", "meta"] as const;

export interface SvmTaggerOptions extends Partial<SvmThresholds> {
  /** Content words on each side of a term. Default: 3. */
  readonly window?: number;
  /** Default: `best`. */
  readonly combiner?: (typeof combiners)[number];
}

export interface SvmTrainingConfig extends SvmTaggerOptions {
  readonly lang: LanguageCode;
  readonly wordPriors: WordPriors;
  readonly seed: number;
}

/** The paper's evaluation, on the seed mentions of held-out pages. In percent. */
export interface SeedAccuracy {
  readonly mentions: number;
  /** Of the combined prediction. An abstention counts as an error. */
  readonly combined: number;
  /** Of each binary SVM, by group. */
  readonly binary: Readonly<Record<string, number>>;
}

interface SvmExample extends ContextExample {
  readonly fold: number;
  readonly isGold: boolean;
}

interface NamedSvmExample extends Omit<SvmExample, "group"> {
  readonly group: string;
}

/** Fold 0 is held out for the evaluation. */
const foldCount = 5;

export function trainSvmTagger(
  seeds: Vocabulary,
  texts: readonly TextDocument[],
  gold: readonly AnnotatedDocument[],
  config: SvmTrainingConfig,
): { model: SvmTaggerModel; accuracy: SeedAccuracy; mentions: number } {
  const { lang, wordPriors, window = 3, combiner = "best", minClassScore = -0.5, minDelta = 0.1 } = config;
  const namedExamples = extractExamples(seeds, texts, gold, config, window).filter(
    ({ group }) => group !== geographicGroup,
  );
  const svmGroups = [...new Set(namedExamples.map(({ group }) => group))].sort();
  if (svmGroups.length < 2) {
    throw createNoSeedsError(
      `--recipe paper needs mentions of two groups besides GEOG; found ${svmGroups.length}.`,
      "Give more seeds or more text.",
    );
  }
  const examples = namedExamples.map((example) => ({ ...example, group: svmGroups.indexOf(example.group) }));
  const random = createSeededRandom(config.seed);
  const fitEnsemble = (trainingExamples: readonly SvmExample[]): SvmEnsemble => ({
    binary: fitOneVsRestSvms(trainingExamples, svmGroups.length, random),
    meta: combiner === "meta" ? fitMetaClassifier(trainingExamples, svmGroups.length, random) : undefined,
    minClassScore,
    minDelta,
  });
  const heldOut = examples.filter(({ fold, isGold }) => fold === 0 && !isGold);
  const accuracy = computeSeedAccuracy(fitEnsemble(examples.filter(({ fold }) => fold !== 0)), heldOut, svmGroups);

  const gazetteer = buildGazetteer(seeds);
  const groups = gazetteer.length === 0 ? svmGroups : [...svmGroups, geographicGroup];
  const scope = { lang, groups, umlsGroups: groups, wordPriors };
  return {
    model: { recipe: "paper", ...scope, ...fitEnsemble(examples), window, gazetteer, linkedNames: [], minScore: 0 },
    accuracy,
    mentions: examples.filter(({ isGold }) => !isGold).length,
  };
}

/** Returns an example for each seed mention and each gold entity. The chunks of one page share a fold. */
function extractExamples(
  seeds: Vocabulary,
  texts: readonly TextDocument[],
  gold: readonly AnnotatedDocument[],
  { lang, wordPriors }: SvmTrainingConfig,
  window: number,
): NamedSvmExample[] {
  const table = new WordTable();
  const wordClassTagger = new WordClassTagger(lang, wordPriors, table);
  const pageIndexById = new Map([...new Set(texts.map(({ id }) => id))].map((id, page) => [id, page]));
  const silverExamples = texts.flatMap(({ id, text }) => {
    const segmented = segmentTokens(tokenize(text, table));
    const classes = wordClassTagger.tagTokens(segmented.tokens);
    const fold = (pageIndexById.get(id) as number) % foldCount;
    return findLongestNames(segmented, classes, seeds.lexicon).flatMap((range) => {
      const group = findSeedGroup(seeds, segmented, range);
      return group === undefined
        ? []
        : { features: extractContextFeatures(segmented, classes, range, window), group, fold, isGold: false };
    });
  });
  const groups = [...new Set(gold.flatMap(({ annotations }) => annotations.map(({ group }) => group)))];
  const goldExamples = gold.flatMap((document, index) => {
    const { segmented, spans } = new GoldDocument(document, groups, table);
    const classes = wordClassTagger.tagTokens(segmented.tokens);
    return spans.map((span) => ({
      features: extractContextFeatures(segmented, classes, span, window),
      group: groups[span.label - 1],
      fold: index % foldCount,
      isGold: true,
    }));
  });
  return [...silverExamples, ...goldExamples];
}

function findSeedGroup(seeds: Vocabulary, { tokens }: SegmentedText, { from, to }: TokenRange): string | undefined {
  const names = seeds.lexicon
    .lookUp(tokens, from, to)
    .filter(({ name, matchType }) => matchType !== "stem" && !seeds.isInOtherGroup(name));
  return findPluralityGroup(names.map(({ name }) => seeds.groups[seeds.groupByName[name]]).filter(Boolean))?.group;
}

/** Stacking: it is fitted on out-of-fold scores of the binary SVMs, which match its inputs at prediction time. */
function fitMetaClassifier(examples: readonly SvmExample[], classCount: number, random: Random): OneVsRestSvms {
  const metaExamples = [...new Set(examples.map(({ fold }) => fold))].flatMap((heldOutFold) => {
    const scoreFeatures = createSvmScorer(
      fitOneVsRestSvms(
        examples.filter(({ fold }) => fold !== heldOutFold),
        classCount,
        random,
      ),
    );
    return examples
      .filter(({ fold }) => fold === heldOutFold)
      .map(({ features, group }) => ({ features: extractMetaFeatures(features, scoreFeatures(features)), group }));
  });
  return fitOneVsRestSvms(metaExamples, classCount, random);
}

function computeSeedAccuracy(
  svms: SvmEnsemble,
  examples: readonly SvmExample[],
  groups: readonly string[],
): SeedAccuracy {
  const [classifyContext, scoreFeatures] = [createContextClassifier(svms), createSvmScorer(svms.binary)];
  const computeAccuracy = (isCorrect: (example: SvmExample) => boolean): number =>
    computePercent(examples.filter(isCorrect).length, examples.length);
  const computeSvmAccuracy = (svm: number): number =>
    computeAccuracy(({ features, group }) => scoreFeatures(features)[svm] > 0 === (group === svm));
  return {
    mentions: examples.length,
    combined: computeAccuracy(({ features, group }) => classifyContext(features)?.group === group),
    binary: Object.fromEntries(groups.map((group, svm) => [group, computeSvmAccuracy(svm)])),
  };
}

/** The model stores these as text, so they come from the seeds alone, and never from a corpus. */
function buildGazetteer(seeds: Vocabulary): string[] {
  return [
    ...new Set([...seeds.lexicon.names].filter((_, name) => seeds.groups[seeds.groupByName[name]] === geographicGroup)),
  ];
}

/** Returns the distinct GEOG mentions of a corpus, which the user may review and then give as seeds. */
export function findToponyms(gold: readonly AnnotatedDocument[]): string[] {
  const toponyms = gold.flatMap(({ text, annotations }) =>
    annotations.flatMap(({ group, spans }) =>
      group === geographicGroup && spans.length === 1 ? text.slice(...spans[0]) : [],
    ),
  );
  return [...new Set(toponyms)];
}
