import { encodeStored } from "../../src/io/container.ts";
import { writeAtomically } from "../../src/io/write.ts";
import { createSeededRandom } from "../../src/ml/random.ts";
import { computeLogits, flagCount } from "../../src/tagger/components/assertion/predictor.ts";
import type { AnnotatedDocument } from "../../src/tagger/entity.ts";
import { assertionModelFormat, getBundledAssertionPath } from "../../src/tagger/formats/model-file.ts";
import { listSetFlags } from "../../src/tagger/formats/writer.ts";
import type { AssertionModel } from "../../src/tagger/model.ts";
import {
  type AssertionExample,
  extractAssertionExamples,
  fitAssertionModel,
} from "../../src/tagger/training/assertions.ts";
import type { LanguageCode } from "../../src/text/languages/language.ts";
import { loadCorpus } from "../corpus/load.ts";
import { containsSpan } from "../corpus/markup.ts";
import type { CorpusDocument, CorpusEntity } from "../corpus/schema.ts";

interface ScoredExample extends AssertionExample {
  readonly logits: Float32Array;
}

const config = { epochCount: 4, learningRate: 0.2, dropout: 0.35, seed: 1 };
const foldCount = 4;
const zeroModel = { weights: new Int32Array(2 ** 17), scale: 1, setMargins: [0, 0, 0, 0], clearMargins: [0, 0, 0, 0] };
const candidateMargins = [4, 3, 2.5, 2, 1.5, 1, 0.75, 0.5, 0.25, 0];
/**
 * By flag: what overriding a correct output of the rules costs, where correcting a wrong one gains 1. Clearing a flag
 * contradicts an explicit cue, and a wrong `negated` or `family` hides a finding of the patient.
 */
const regressionCosts = { set: [6, 1.3, 6, 3], clear: [6, 6, 6, 6] };
/** The gain is flat near its maximum, so the largest margin within this fraction of it is more stable than the best. */
const gainTolerance = 0.1;
/** The fraction of a document's mentions that each of its copies retains. A user's input entities may be sparse. */
const mentionFractions = [1, 0.3, 0.3];

function isNested({ spans }: CorpusEntity, earlierEntities: readonly CorpusEntity[]): boolean {
  return earlierEntities.some((other) => containsSpan(other.spans[0], spans[0]));
}

function createTrainingDocuments(corpus: readonly CorpusDocument[]): AnnotatedDocument[] {
  const random = createSeededRandom(config.seed);
  return corpus.flatMap(({ id, text, entities }) => {
    const annotations = entities
      .filter((entity, index) => !isNested(entity, entities.slice(0, index)))
      .map(({ group, spans, assertion }) => ({ group, spans, flags: listSetFlags(assertion) }));
    return mentionFractions.map((fraction) => ({
      id,
      text,
      annotations: annotations.filter(() => random() < fraction),
    }));
  });
}

function extractFolds(corpus: readonly CorpusDocument[], lang: LanguageCode): AssertionExample[][] {
  const documents = corpus.filter((document) => document.lang === lang);
  return Array.from({ length: foldCount }, (_, fold) =>
    extractAssertionExamples(createTrainingDocuments(documents.filter((_, index) => index % foldCount === fold)), lang),
  );
}

function scoreExample(model: AssertionModel, example: AssertionExample): ScoredExample {
  const logits = new Float32Array(flagCount);
  computeLogits(model, { hashes: example.features, count: example.features.length }, logits);
  return { ...example, logits };
}

/** Returns, by flag, the margin selected by its held-out gain on the examples for which the rules gave `ruleValue`. */
function selectMargins(heldOut: readonly ScoredExample[], ruleValue: 0 | 1): number[] {
  return Array.from({ length: flagCount }, (_, column) => {
    const cost = regressionCosts[ruleValue ? "clear" : "set"][column];
    const gains = candidateMargins.map((margin) => {
      let gain = 0;
      for (const { ruleFlags, goldFlags, logits } of heldOut) {
        if (((ruleFlags >> column) & 1) !== ruleValue || (ruleValue ? -logits[column] : logits[column]) <= margin)
          continue;
        gain += ((goldFlags >> column) & 1) === ruleValue ? -cost : 1;
      }
      return gain;
    });
    const maxGain = Math.max(...gains);
    return candidateMargins[gains.findIndex((gain) => gain >= maxGain - gainTolerance * Math.abs(maxGain))];
  });
}

/** Trains on the corpus's train split: first on the other language, with which the structural features are shared. */
export async function buildAssertionModels(): Promise<void> {
  const corpus = loadCorpus().filter(({ split }) => split === "train");
  const languages = ["fr", "en"] as const;
  const foldsByLanguage = languages.map((lang) => extractFolds(corpus, lang));
  const heldOut: ScoredExample[][] = [];
  const models = foldsByLanguage.map((folds, index) => {
    const pretrained = fitAssertionModel(foldsByLanguage.toSpliced(index, 1).flat(2), zeroModel, config);
    for (const [fold, examples] of folds.entries()) {
      const foldModel = fitAssertionModel(folds.toSpliced(fold, 1).flat(), pretrained, config);
      heldOut.push(examples.map((example) => scoreExample(foldModel, example)));
    }
    return fitAssertionModel(folds.flat(), pretrained, config);
  });
  // The languages share their margins, since one language has too few overrides for a stable estimate.
  const margins = { setMargins: selectMargins(heldOut.flat(), 0), clearMargins: selectMargins(heldOut.flat(), 1) };
  for (const [index, lang] of languages.entries()) {
    const bytes = encodeStored(assertionModelFormat, { ...models[index], ...margins });
    await writeAtomically(getBundledAssertionPath(lang), bytes, []);
  }
}
