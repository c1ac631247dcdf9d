import { HashedWeightTrainer } from "../../ml/linear/hashed-weights.ts";
import { SparseVector } from "../../ml/linear/sparse-vector.ts";
import { createSeededRandom, shuffle } from "../../ml/random.ts";
import type { LanguageCode } from "../../text/languages/language.ts";
import { countBelow } from "../../text/offsets.ts";
import { findSentenceBounds } from "../../text/sentences.ts";
import { type TokenRange, type Tokens, tokenize } from "../../text/tokens.ts";
import { WordTable } from "../../text/words.ts";
import { assertionFlag } from "../components/assertion/flags.ts";
import { AssertionPredictor, flagCount, getSlot, getThreshold } from "../components/assertion/predictor.ts";
import { compareTokenRanges } from "../doc.ts";
import type { AnnotatedDocument, EntityAnnotation } from "../entity.ts";
import type { AssertionModel } from "../model.ts";

/** An outermost mention with annotated flags. Both sets of flags are `assertionFlag` bits. */
export interface AssertionExample {
  readonly features: Int32Array;
  readonly ruleFlags: number;
  readonly goldFlags: number;
}

export interface AssertionTrainingConfig {
  readonly epochCount: number;
  readonly learningRate: number;
  /** The probability that a feature is omitted from one update. */
  readonly dropout: number;
  readonly seed: number;
}

/** Returns an example for each outermost annotation that has `flags`. The other annotations are only context. */
export function extractAssertionExamples(corpus: readonly AnnotatedDocument[], lang: LanguageCode): AssertionExample[] {
  const table = new WordTable();
  const examples: AssertionExample[] = [];
  const predictor = new AssertionPredictor<TokenRange & EntityAnnotation>(
    lang,
    table,
    ({ hashes, count }, ruleFlags, { flags }) => {
      const goldFlags = flags?.reduce((bits, name) => bits | assertionFlag[name], 0);
      if (goldFlags !== undefined) examples.push({ features: hashes.slice(0, count), ruleFlags, goldFlags });
      return ruleFlags;
    },
  );
  for (const { text, annotations } of corpus) {
    const tokens = tokenize(text, table);
    const mentions = annotations
      .flatMap((annotation) => findFragments(tokens, annotation).map((range) => ({ ...annotation, ...range })))
      .sort(compareTokenRanges);
    predictor.classifyMentions(tokens, findSentenceBounds(tokens), mentions, { marksNonEntities: false });
  }
  return examples;
}

/** Adjacent spans are merged, since BRAT splits an entity at each line break. */
export function findFragments({ starts, ends, count }: Tokens, { spans }: EntityAnnotation): TokenRange[] {
  const fragments: TokenRange[] = [];
  for (const [start, end] of spans) {
    const [from, to] = [countBelow(ends, start + 1, count), countBelow(starts, end, count)];
    if (from >= to) continue;
    const previous = fragments.at(-1)?.to === from ? fragments.pop() : undefined;
    fragments.push({ from: previous?.from ?? from, to });
  }
  return fragments;
}

/**
 * Minimizes the logistic loss of each flag by AdaGrad, from the weights of `base`. The loss is computed relative to the
 * margins of `base`, which the result retains.
 */
export function fitAssertionModel(
  examples: readonly AssertionExample[],
  base: AssertionModel,
  { epochCount, learningRate, dropout, seed }: AssertionTrainingConfig,
): AssertionModel {
  const slotCount = base.weights.length;
  const trainer = new HashedWeightTrainer(flagCount);
  // A slot's row in the trainer has the same index.
  for (let slot = 0; slot < slotCount; slot++) trainer.internFeature(slot);
  trainer.reset();
  const baseBytes = new Int8Array(base.weights.buffer, base.weights.byteOffset, base.weights.byteLength);
  trainer.setWeights(new Float32Array(baseBytes).map((byte) => byte * base.scale));
  const rowsByExample = examples.map(({ features }) => features.map((hash) => getSlot(hash, slotCount)));
  const random = createSeededRandom(seed);
  const order = Array.from(examples.keys());
  const rows = new SparseVector(rowsByExample.reduce((maxLength, { length }) => Math.max(maxLength, length), 0));
  const gradient = new Float32Array(flagCount);
  for (let epoch = 0; epoch < epochCount; epoch++) {
    for (const index of shuffle(order, random)) {
      const { ruleFlags, goldFlags } = examples[index];
      rows.count = 0;
      for (const row of rowsByExample[index]) if (random() >= dropout) rows.add(row, 1 / (1 - dropout));
      trainer.sumRows(rows, gradient, 0);
      for (let column = 0; column < flagCount; column++) {
        const probability = 1 / (1 + Math.exp(getThreshold(base, column, ruleFlags) - gradient[column]));
        gradient[column] = probability - ((goldFlags >> column) & 1);
      }
      trainer.update(rows, gradient, 0, learningRate);
    }
  }
  const weights = trainer.copyWeights();
  const scale = weights.reduce((maxMagnitude, weight) => Math.max(maxMagnitude, Math.abs(weight)), 1e-6) / 127;
  const bytes = new Int8Array(weights.map((weight) => Math.round(weight / scale)));
  return { ...base, weights: new Int32Array(bytes.buffer), scale };
}

/** Enough epochs to fit a correction that occurs once. Examples that are already correct hardly change the weights. */
const adaptationConfig = { epochCount: 40, learningRate: 0.1, dropout: 0.3 };

/** Returns `base` adapted to the flags of `corpus`, or undefined if no annotation has `flags`. */
export function adaptAssertionModel(
  corpus: readonly AnnotatedDocument[],
  lang: LanguageCode,
  base: AssertionModel,
  seed: number,
): AssertionModel | undefined {
  const annotated = corpus.filter(({ annotations }) => annotations.some(({ flags }) => flags !== undefined));
  if (annotated.length === 0) return undefined;
  return fitAssertionModel(extractAssertionExamples(annotated, lang), base, { ...adaptationConfig, seed });
}
