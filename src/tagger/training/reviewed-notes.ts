// Training for the annotation workspace.

import type { ProgressCallback } from "../../core/progress.ts";
import { encodeStored } from "../../io/container.ts";
import { bootstrap } from "../../ml/evaluation/bootstrap.ts";
import { computeScores } from "../../ml/evaluation/metrics.ts";
import type { LanguageCode } from "../../text/languages/language.ts";
import { type AnnotatedRecord, getPositionKey, toAnnotatedDocument } from "../annotated-record.ts";
import type { AnyTaggerModel } from "../components/ner/recognisers.ts";
import { createTagger, type TaggerOptions } from "../create.ts";
import type { AnnotatedDocument, PartialEntity } from "../entity.ts";
import { readBundledTaggerModel, taggerModelFormat } from "../formats/model-file.ts";
import { decodeAnnotatedDocument } from "../input.ts";
import type { TaggerModel } from "../model.ts";
import { Tagger } from "../tagger.ts";
import { adaptComponents, createModelTagger } from "./adapt.ts";
import { fitTagger } from "./train.ts";
import { createTrainingConfig } from "./train-tagger.ts";

/** A proportion from 0 to 1, and its 95% bootstrap interval over notes. */
export interface Estimate {
  readonly value: number;
  readonly low: number;
  readonly high: number;
}

/** An entity is correct if its spans and its group are. */
export interface ModelScores {
  readonly precision: Estimate;
  readonly recall: Estimate;
  readonly f1: Estimate;
}

export interface ModelEvaluation {
  readonly heldOutNoteCount: number;
  readonly heldOutEntityCount: number;
  /** The scores of the model that training starts from. */
  readonly before: ModelScores;
  /** The scores of a model that was trained without the held-out notes. */
  readonly after: ModelScores;
  /** The paired difference in F1, from -1 to 1. */
  readonly f1Change: Estimate;
}

export interface ReviewedNotesInput {
  readonly lang: LanguageCode;
  readonly records: readonly AnnotatedRecord[];
  /** The indexes of the records to score on. With none, there is no evaluation. */
  readonly heldOutIndexes: readonly number[];
  readonly options: TaggerOptions;
}

/** Adapts the model that `options` give for `lang` to all of `records`, and returns the content of its file. */
export async function trainOnReviewedNotes(
  { lang, records, heldOutIndexes, options }: ReviewedNotesInput,
  onProgress: ProgressCallback,
): Promise<{ bytes: Uint8Array; evaluation?: ModelEvaluation }> {
  const baseTagger = await createTagger({ ...options, encoder: undefined });
  const baseResources = { ...baseTagger.resources, language: lang };
  const currentModel = baseResources.getModel(lang);
  const isAdaptable = currentModel.lang === lang && !("recipe" in currentModel);
  const base = (isAdaptable ? currentModel : readBundledTaggerModel(lang)) as TaggerModel;

  function adaptModel(documents: readonly AnnotatedDocument[], stage: string): Promise<AnyTaggerModel> {
    onProgress({ stage });
    const config = createTrainingConfig(
      { lang, onProgress: (progress) => onProgress({ ...progress, stage }) },
      baseResources.vocabulary,
      base,
    );
    const model = fitTagger(documents.map(decodeAnnotatedDocument), config);
    const corpus = { documents, hasFlatFormat: false, files: [] };
    return adaptComponents(model, [corpus], { base, seed: config.seed, loadResources: async () => baseResources });
  }

  const documents = records.map(toAnnotatedDocument);
  const heldOut = new Set(heldOutIndexes.map((index) => documents[index]));
  let evaluation: ModelEvaluation | undefined;
  if (heldOut.size > 0) {
    const trainingDocuments = documents.filter((document) => !heldOut.has(document));
    const model = await adaptModel(trainingDocuments, "Training without the held-out notes");
    evaluation = compareTaggers([new Tagger(baseResources), createModelTagger(baseResources, model)], [...heldOut]);
  }
  const model = await adaptModel(documents, "Training on all reviewed notes");
  return { bytes: encodeStored(taggerModelFormat, model), evaluation };
}

/** For each tagger: true positives, false negatives and false positives. */
const outcomesPerTagger = 3;

function compareTaggers(
  taggers: readonly [before: Tagger<PartialEntity>, after: Tagger<PartialEntity>],
  documents: readonly AnnotatedDocument[],
): ModelEvaluation {
  const outcomesByDocument = documents.map((document) => {
    const gold = new Set(document.annotations.map(getPositionKey));
    return taggers.flatMap((tagger, taggerIndex) => {
      const predicted = new Set(tagger.tag(document).entities.map(getPositionKey));
      return [gold.intersection(predicted), gold.difference(predicted), predicted.difference(gold)].flatMap(
        ({ size }, outcome) => new Array<number>(size).fill(taggerIndex * outcomesPerTagger + outcome),
      );
    });
  });
  const totals = new Int32Array(taggers.length * outcomesPerTagger);
  for (const outcome of outcomesByDocument.flat()) totals[outcome]++;
  const estimate = (computeValue: (counts: Int32Array) => number): Estimate => {
    const [low, high] = bootstrap(outcomesByDocument, totals.length, (counts) => ({
      value: computeValue(counts),
    })).value;
    return { value: roundProportion(computeValue(totals)), low: roundProportion(low), high: roundProportion(high) };
  };
  const [before, after] = taggers.map((_, index) => ({
    precision: estimate((counts) => computeProportions(counts, index).precision),
    recall: estimate((counts) => computeProportions(counts, index).recall),
    f1: estimate((counts) => computeProportions(counts, index).f1),
  }));
  const f1Change = estimate((counts) => computeProportions(counts, 1).f1 - computeProportions(counts, 0).f1);
  return { heldOutNoteCount: documents.length, heldOutEntityCount: totals[0] + totals[1], before, after, f1Change };
}

/** `computeScores` has three significant decimals. */
function roundProportion(value: number): number {
  return Math.round(1000 * value) / 1000;
}

function computeProportions(counts: Int32Array, taggerIndex: number): Record<keyof ModelScores, number> {
  const [truePositives, falseNegatives, falsePositives] = counts.subarray(taggerIndex * outcomesPerTagger);
  const { precision, recall, f1 } = computeScores({ truePositives, falseNegatives, falsePositives });
  return { precision: precision / 100, recall: recall / 100, f1: f1 / 100 };
}
