import { HashedWeightTrainer } from "../../ml/linear/hashed-weights.ts";
import { softmax } from "../../ml/linear/softmax.ts";
import { SparseVector, sumRows } from "../../ml/linear/sparse-vector.ts";
import { sigmoid } from "../../ml/network.ts";
import { type Random, shuffle } from "../../ml/random.ts";
import {
  getVectorWidth,
  listVectors,
  positionSlotCount,
  slotsPerWeightTable,
} from "../components/ner/position-slots.ts";
import { sentenceCapacity } from "../components/ner/sentence-batch.ts";
import { maxSpanFeatureCount } from "../components/ner/span-features.ts";
import { maxWordFeatureCount } from "../components/ner/word-features.ts";
import type { SpanWeights, TaggerModel } from "../model.ts";
import type { FeatureLists, SentenceExample, WeightTrainers } from "./examples.ts";

const wordLearningRate = 0.1;
const spanLearningRate = 0.15;
/** With a higher factor an adapted model forgets its training, and with a lower one it underfits the corrections. */
const adaptationRateFactor = 0.4;
const dropout = 0.3;
const dropoutScale = 1 / (1 - dropout);
/** These bound the size of a model, and only a large corpus reaches them. */
const maxFeatureCounts = { word: 40_000, context: 8000, span: 40_000 };
/** A span with a smaller error is skipped, since its update is negligible. */
const minError = 0.003;
const minPrunerLogit = Math.log(minError);

export function createWeightTrainers(groupCount: number): WeightTrainers {
  const width = getVectorWidth(groupCount);
  return {
    word: new HashedWeightTrainer(slotsPerWeightTable * width),
    context: new HashedWeightTrainer(slotsPerWeightTable * width),
    span: new HashedWeightTrainer(width),
  };
}

/** Trains the candidate generator and its pruner, one sentence at a time, with dropout on the features. */
export class SpanWeightTrainer {
  private readonly trainers: WeightTrainers;
  private readonly labelCount: number;
  private readonly width: number;
  private readonly random: Random;
  /** 1 for a feature to retain, and 0 for one to drop. */
  private readonly dropoutMask: Uint8Array;
  /** The identity: in training, a token's vectors are stored at its index in the sentence. */
  private readonly wordRows = Int32Array.from({ length: sentenceCapacity }, (_, token) => token);
  /** By token and position slot. */
  private readonly vectors: Float32Array;
  private readonly gradients: Float32Array;
  /** For each token, the features that are active in this step: as a word of a span, then as context. */
  private readonly activeWordFeatures = Array.from(
    { length: 2 * sentenceCapacity },
    () => new SparseVector(maxWordFeatureCount),
  );
  private readonly activeSpanFeatures = new SparseVector(maxSpanFeatureCount);
  private readonly spanVectors = new SparseVector(sentenceCapacity + positionSlotCount);
  private readonly scores: Float32Array;
  private readonly spanScores: Float32Array;
  private readonly initialWeights = new Map<HashedWeightTrainer, Float32Array>();
  private isAdapting = false;

  constructor(trainers: WeightTrainers, groupCount: number, random: Random) {
    this.trainers = trainers;
    this.labelCount = groupCount + 1;
    this.width = getVectorWidth(groupCount);
    this.random = random;
    this.dropoutMask = Uint8Array.from({ length: 1 << 14 }, () => Number(random() >= dropout));
    this.vectors = new Float32Array(sentenceCapacity * positionSlotCount * this.width);
    this.gradients = new Float32Array(this.vectors.length);
    this.scores = new Float32Array(this.width);
    this.spanScores = new Float32Array(this.width);
  }

  /**
   * Each of `sentences` has one variant per vocabulary. Each step samples one variant. The result is the mean of
   * `runCount` independent runs, which cancels much of the noise of dropout and of the order of the steps.
   */
  fit(sentences: (readonly SentenceExample[])[], epochCount: number, onEpoch: () => void, runCount = 1): SpanWeights {
    const { word: wordTrainer, context: contextTrainer, span: spanTrainer } = this.trainers;
    const meanByTrainer = new Map<HashedWeightTrainer, Float32Array>();
    for (let run = 0; run < runCount; run++) {
      this.runEpochs(sentences, epochCount, onEpoch);
      if (runCount === 1) break;
      for (const trainer of Object.values(this.trainers)) {
        const mean = meanByTrainer.get(trainer);
        meanByTrainer.set(
          trainer,
          trainer.copyWeights().map((weight, cell) => weight / runCount + (mean?.[cell] ?? 0)),
        );
      }
    }
    for (const [trainer, mean] of meanByTrainer) trainer.setWeights(mean);
    // The base model may be at the limit already, and the newly trained features must not be the first to be pruned.
    const capacityFactor = this.isAdapting ? 2 : 1;
    return {
      word: wordTrainer.quantize(capacityFactor * maxFeatureCounts.word),
      context: contextTrainer.quantize(capacityFactor * maxFeatureCounts.context),
      span: spanTrainer.quantize(capacityFactor * maxFeatureCounts.span),
    };
  }

  /** Makes every later `fit` start from the current weights, halved so that new data can override them. */
  saveAsInitialWeights(): void {
    for (const trainer of Object.values(this.trainers))
      this.initialWeights.set(
        trainer,
        trainer.copyWeights().map((weight) => weight / 2),
      );
  }

  /** Makes every `fit` start from a model whose groups are a prefix of this one's, with a reduced learning rate. */
  initializeFromModel({ spanWeights, groups }: TaggerModel): void {
    const trainedWidth = getVectorWidth(groups.length);
    const mapColumn = (column: number): number => {
      const [slot, slotColumn] = [Math.floor(column / trainedWidth), column % trainedWidth];
      return slot * this.width + (slotColumn === trainedWidth - 1 ? this.width - 1 : slotColumn);
    };
    for (const tableName of ["word", "context", "span"] as const) {
      this.initialWeights.set(
        this.trainers[tableName],
        this.trainers[tableName].importWeights(spanWeights[tableName], mapColumn),
      );
    }
    this.isAdapting = true;
  }

  private runEpochs(sentences: (readonly SentenceExample[])[], epochCount: number, onEpoch: () => void): void {
    for (const trainer of Object.values(this.trainers)) trainer.reset();
    for (const [trainer, weights] of this.initialWeights) trainer.setWeights(weights);
    for (let epoch = 0; epoch < epochCount; epoch++) {
      const rateFactor =
        (this.isAdapting ? adaptationRateFactor : 1) * Math.min(1, (2 * (epochCount - epoch)) / (epochCount + 1));
      for (const variants of shuffle(sentences, this.random)) {
        this.fitSentence(variants[Math.floor(this.random() * variants.length)], rateFactor);
      }
      onEpoch();
    }
  }

  private fitSentence({ lists, words, spans }: SentenceExample, rateFactor: number): void {
    const { word: wordTrainer, context: contextTrainer } = this.trainers;
    for (let listIndex = 0; listIndex < 2 * words.length; listIndex++) {
      const activeFeatures = this.activeWordFeatures[listIndex];
      this.applyDropout(lists, words[listIndex >> 1] + (listIndex & 1), activeFeatures);
      (listIndex & 1 ? contextTrainer : wordTrainer).sumRows(
        activeFeatures,
        this.vectors,
        listIndex * wordTrainer.width,
      );
    }
    this.gradients.fill(0, 0, 2 * words.length * wordTrainer.width);
    for (let offset = 0; offset < spans.length; offset += 4 + spans[offset + 3])
      this.fitSpan(spans, offset, rateFactor);
    for (let listIndex = 0; listIndex < 2 * words.length; listIndex++) {
      (listIndex & 1 ? contextTrainer : wordTrainer).update(
        this.activeWordFeatures[listIndex],
        this.gradients,
        listIndex * wordTrainer.width,
        rateFactor * wordLearningRate,
      );
    }
  }

  /** Reads `dropoutMask` from a random offset, since one random number per feature would double the training time. */
  private applyDropout({ starts, rows, values }: FeatureLists, list: number, activeFeatures: SparseVector): void {
    const { dropoutMask } = this;
    const { indices, values: activeValues } = activeFeatures;
    const maskOffset = Math.floor(this.random() * (dropoutMask.length - maxWordFeatureCount)) - starts[list];
    let count = 0;
    for (let offset = starts[list], end = starts[list + 1]; offset < end; offset++) {
      indices[count] = rows[offset];
      activeValues[count] = values[offset] * dropoutScale;
      count += dropoutMask[offset + maskOffset];
    }
    activeFeatures.count = count;
  }

  private fitSpan(spans: Int32Array, offset: number, rateFactor: number): void {
    const { scores, spanScores, labelCount, width, activeSpanFeatures, spanVectors, gradients } = this;
    const { span: spanTrainer } = this.trainers;
    const label = spans[offset + 2];
    listVectors(this.wordRows, spans[offset], spans[offset + 1], spanVectors);
    let prunerLogit = 0;
    for (let entry = 0; entry < spanVectors.count; entry++)
      prunerLogit += this.vectors[(spanVectors.indices[entry] + 1) * width - 1];
    if (prunerLogit < minPrunerLogit && label === 0) return;
    const prunerError = sigmoid(prunerLogit) - Number(label !== 0);
    sumRows(this.vectors, width, spanVectors, scores, 0);

    activeSpanFeatures.count = 0;
    for (let index = 0; index < spans[offset + 3]; index++) {
      if (this.random() >= dropout) activeSpanFeatures.add(spans[offset + 4 + index], dropoutScale);
    }
    spanTrainer.sumRows(activeSpanFeatures, spanScores, 0);
    for (let column = 0; column < labelCount; column++) scores[column] += spanScores[column];
    softmax(scores, 0, labelCount);
    scores[label] -= 1;
    scores[width - 1] = 0;
    if (-scores[label] >= minError) spanTrainer.update(activeSpanFeatures, scores, 0, rateFactor * spanLearningRate);

    scores[width - 1] = prunerError;
    for (let entry = 0; entry < spanVectors.count; entry++) {
      const gradientOffset = spanVectors.indices[entry] * width;
      for (let column = 0; column < width; column++) gradients[gradientOffset + column] += scores[column];
    }
  }
}
