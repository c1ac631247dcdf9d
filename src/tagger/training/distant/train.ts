import type { Vocabulary } from "../../../terminology/vocabulary.ts";
import type { AnnotatedDocument, TextDocument } from "../../entity.ts";
import type { TaggerModel } from "../../model.ts";
import { fitAndScoreTagger, fitTagger, type TaggerTrainingConfig } from "../train.ts";
import { createNoSeedsError } from "./errors.ts";
import { DistantLabeller } from "./labeller.ts";

export interface DistantTagger {
  readonly model: TaggerModel;
  /** The number of entities that the seeds labelled in the text. */
  readonly mentions: number;
  /** False if the gold corpus alone scored as well, in which case `model` is trained on it alone. */
  readonly isUsed: boolean;
}

/**
 * Equivalent models differ by a point or more in cross-validation, so the silver corpus must improve F1 by this much.
 */
const minF1Gain = 0.02;
/**
 * Uncertain spans are not training negatives, so a silver-only model overestimates them and needs a higher threshold.
 */
const silverMinScore = 0.65;

/** The default recipe: the seeds label `texts`, and the span model is trained on the result before any gold corpus. */
export function trainDistantTagger(
  seeds: Vocabulary,
  texts: readonly TextDocument[],
  gold: readonly AnnotatedDocument[],
  config: TaggerTrainingConfig,
): DistantTagger {
  const labeller = new DistantLabeller(seeds, config.lang, config.wordPriors);
  const silver = texts.map((text) => labeller.labelDocument(text));
  const mentionCount = silver.reduce((sum, { annotations }) => sum + annotations.length, 0);
  if (mentionCount === 0)
    throw createNoSeedsError("No seed occurs in the text.", "Check that both are in the language of --lang.");
  if (gold.length === 0) {
    const model = fitTagger(silver, { ...config, alwaysNests: true });
    return { model: { ...model, minScore: silverMinScore }, mentions: mentionCount, isUsed: true };
  }

  const getConfigForRun = (runIndex: number): TaggerTrainingConfig => ({
    ...config,
    onProgress: ({ stage, done, total }) =>
      config.onProgress?.({ stage, done: runIndex * total + done, total: 2 * total }),
  });
  const goldOnly = fitAndScoreTagger(gold, getConfigForRun(0));
  const pretrained = fitAndScoreTagger(gold, getConfigForRun(1), silver);
  const isUsed = pretrained.heldOutF1 >= goldOnly.heldOutF1 + minF1Gain;
  return { model: (isUsed ? pretrained : goldOnly).model, mentions: mentionCount, isUsed };
}
