import { ensureCapacity } from "../../core/collections.ts";
import type { HashedWeightTrainer } from "../../ml/linear/hashed-weights.ts";
import { SparseVector } from "../../ml/linear/sparse-vector.ts";
import { computePhraseKey } from "../../terminology/phrase.ts";
import type { Tokens } from "../../text/tokens.ts";
import type { WordProfiles } from "../components/ner/profiles.ts";
import { SentenceBatch } from "../components/ner/sentence-batch.ts";
import { maxSpanFeatureCount, SpanFeatures } from "../components/ner/span-features.ts";
import { SpanList } from "../components/ner/span-list.ts";
import type { SpanWeights } from "../model.ts";
import type { CorpusSegment } from "./folds.ts";
import type { GoldDocument } from "./gold.ts";

export type WeightTrainers = Readonly<Record<keyof SpanWeights, HashedWeightTrainer>>;

/** Lists of feature rows, concatenated because a step reads many. List `n` is from `starts[n]` to `starts[n + 1]`. */
export class FeatureLists {
  starts: Int32Array = new Int32Array(1);
  rows: Int32Array = new Int32Array(0);
  values: Float32Array = new Float32Array(0);
  size = 0;

  add({ indices, values, count }: SparseVector, trainer: HashedWeightTrainer): void {
    const start = this.starts[this.size++];
    this.starts = ensureCapacity(this.starts, this.size + 1);
    this.rows = ensureCapacity(this.rows, start + count);
    this.values = ensureCapacity(this.values, start + count);
    this.starts[this.size] = start + count;
    for (let index = 0; index < count; index++) {
      this.rows[start + index] = trainer.internFeature(indices[index]);
      this.values[start + index] = values[index];
    }
  }
}

/** A sentence with its features interned. Span bounds are indices in `words`. */
export interface SentenceExample {
  readonly lists: FeatureLists;
  /** For each word, the index in `lists` of its word features. The next list has its context features. */
  readonly words: Int32Array;
  /** For each span: from, to, label, the number of its features, and their rows. */
  readonly spans: Int32Array;
}

/** Returns the sentences of each segment. If `isFlat`, spans inside an entity are unlabelled and not negatives. */
export function createSentenceExamples(
  segments: readonly CorpusSegment[],
  profiles: WordProfiles,
  trainers: WeightTrainers,
  isFlat: boolean,
): SentenceExample[][] {
  const batch = new SentenceBatch(profiles.table);
  const spanList = new SpanList(profiles, batch);
  const spanFeatures = new SpanFeatures(profiles, batch);
  const lists = new FeatureLists();
  const listIndexByWord: number[] = [];
  const getListIndex = (word: number): number => {
    if (profiles.hasProfile(word)) return listIndexByWord[word];
    profiles.computeProfile(word);
    listIndexByWord[word] = lists.size;
    lists.add(profiles.wordFeatures, trainers.word);
    lists.add(profiles.contextFeatures, trainers.context);
    return listIndexByWord[word];
  };
  const features = new SparseVector(maxSpanFeatureCount);
  const encodeSpans = (document: GoldDocument, tokens: Tokens): Int32Array => {
    const spans: number[] = [];
    for (let spanIndex = 0; spanIndex < spanList.count; spanIndex++) {
      const span = spanList.spans[spanIndex];
      const { from, to } = span;
      if (document.isUnlabelled(from, to)) continue;
      const labels = document.getLabels(from, to);
      if (labels.length === 0 && isFlat && document.isInsideEntity(from, to)) continue;
      span.bagGroups = profiles.vocabulary.getBagGroupMask(tokens, from, to);
      spanFeatures.extractAllFeatures(span, computePhraseKey(tokens, from, to), features);
      for (const label of labels.length > 0 ? labels : [0]) {
        spans.push(span.fromIndex, span.toIndex, label, features.count);
        for (let index = 0; index < features.count; index++)
          spans.push(trainers.span.internFeature(features.indices[index]));
      }
    }
    return Int32Array.from(spans);
  };
  return segments.map(({ document, segmented: { tokens, bounds } }) => {
    return bounds.slice(1).map((end, index) => {
      batch.load(tokens, [{ from: bounds[index], to: end }]);
      const words = batch.words.subarray(0, batch.length).map(getListIndex);
      spanList.enumerateSpans(tokens);
      return { lists, words, spans: encodeSpans(document, tokens) };
    });
  });
}
