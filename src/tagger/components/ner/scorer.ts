import { DirectMappedCache } from "../../../core/cache.ts";
import { prefetchQueue, prefetchRows } from "../../../core/prefetch.ts";
import { addFeatures, findFeature } from "../../../ml/linear/hashed-weights.ts";
import { SparseVector } from "../../../ml/linear/sparse-vector.ts";
import { computePhraseKey, getContextBits } from "../../../terminology/phrase.ts";
import { computeFingerprint } from "../../../text/phrases.ts";
import type { Tokens } from "../../../text/tokens.ts";
import { FeatureBatch } from "./feature-batch.ts";
import { positionSlot } from "./position-slots.ts";
import type { SentenceBatch } from "./sentence-batch.ts";
import { maxSpanFeatureCount, SpanFeatures } from "./span-features.ts";
import type { EntitySpan, SpanList } from "./span-list.ts";
import { unpackHigh, unpackLow, type WordVectors } from "./word-vectors.ts";

const phraseCacheSize = 1 << 16;
const boundaryCacheSize = 1 << 15;
/** The layout of a row of `phraseCache`. */
const phraseField = { weightOffset: 0, bagGroups: 1, vector: 2 } as const;

/**
 * Scores a span as the sum of six packed vectors: of its phrase, of two words on each side, and of its boundary
 * features. The first and the last are themselves sums, and are cached.
 */
export class SpanScorer {
  /** For the last span, by label: its fixed-point score minus that of no entity. */
  readonly scores: Int32Array;

  private readonly vectors: WordVectors;
  private readonly batch: SentenceBatch;
  private readonly features: SpanFeatures;
  private readonly phraseCache: DirectMappedCache;
  private readonly boundaryCache: DirectMappedCache;
  private readonly featureVector = new SparseVector(maxSpanFeatureCount);
  private readonly featureBatch = new FeatureBatch();
  private readonly sums: Float32Array;

  constructor(vectors: WordVectors, batch: SentenceBatch) {
    this.vectors = vectors;
    this.batch = batch;
    this.features = new SpanFeatures(vectors.profiles, batch);
    this.scores = new Int32Array(1 + 2 * vectors.packedWidth);
    this.phraseCache = new DirectMappedCache(phraseCacheSize, phraseField.vector + vectors.packedWidth);
    this.boundaryCache = new DirectMappedCache(boundaryCacheSize, vectors.packedWidth);
    this.sums = new Float32Array(vectors.width);
  }

  /** Sets the fingerprints of the spans, and prefetches what `scoreSpan` reads. */
  prepareSpans(tokens: Tokens, { spans, count }: SpanList): void {
    const { phraseCache, boundaryCache } = this;
    const { words, length } = this.batch;
    prefetchRows(this.vectors.profiles.syntacticClasses, 1, words, length);
    for (let index = 0; index < count; index++) {
      const span = spans[index];
      computePhraseFingerprint(tokens, span);
      this.features.computeBoundaryFingerprint(span);
      phraseCache.enqueuePrefetch(phraseCache.getSlot(span.high));
    }
    prefetchQueue.flush(phraseCache.data);
    for (let index = 0; index < count; index++)
      boundaryCache.enqueuePrefetch(boundaryCache.getSlot(spans[index].boundaryHigh));
    prefetchQueue.flush(boundaryCache.data);
    this.prefetchInputs(tokens, spans, count);
  }

  /** Prefetches the spans' word vectors, and the weights of the features whose sums are not cached. */
  private prefetchInputs(tokens: Tokens, spans: readonly EntitySpan[], count: number): void {
    const { vectors, phraseCache, boundaryCache, features, featureVector, featureBatch } = this;
    const { words, length } = this.batch;
    prefetchRows(vectors.profiles.semanticClasses, 1, words, length);
    prefetchRows(vectors.profiles.table.stemHashes, 1, words, length);
    featureBatch.clear();
    for (let index = 0; index < count; index++) {
      const span = spans[index];
      prefetchQueue.add(vectors.getVectorOffset(words[span.fromIndex - 2], positionSlot.twoBefore));
      prefetchQueue.add(vectors.getVectorOffset(words[span.fromIndex - 1], positionSlot.before));
      prefetchQueue.add(vectors.getVectorOffset(words[span.toIndex], positionSlot.after));
      prefetchQueue.add(vectors.getVectorOffset(words[span.toIndex + 1], positionSlot.twoAfter));
      if (!phraseCache.hasKey(phraseCache.getSlot(span.high), span.low, span.high)) {
        prefetchQueue.add(vectors.getVectorOffset(span.firstWord, positionSlot.first));
        prefetchQueue.add(vectors.getVectorOffset(span.lastWord, positionSlot.only));
        features.extractWordingFeatures(span, computePhraseKey(tokens, span.from, span.to), featureVector);
        featureBatch.add(featureVector);
      }
      if (!boundaryCache.hasKey(boundaryCache.getSlot(span.boundaryHigh), span.boundaryLow, span.boundaryHigh)) {
        features.extractBoundaryFeatures(span, featureVector);
        featureBatch.add(featureVector);
      }
    }
    prefetchQueue.flush(vectors.records);
    featureBatch.prefetch(vectors.weights.span);
  }

  /** Fills `scores`, and sets the span's `bagGroups` and `weightOffset`. */
  scoreSpan(tokens: Tokens, span: EntitySpan): void {
    const { vectors, scores } = this;
    const { records, packedWidth } = vectors;
    const { words } = this.batch;
    const phraseOffset = this.getPhraseRow(tokens, span) + phraseField.vector;
    const boundaryOffset = this.getBoundaryRow(span);
    const phraseData = this.phraseCache.data;
    const boundaryData = this.boundaryCache.data;
    const twoBefore = vectors.getVectorOffset(words[span.fromIndex - 2], positionSlot.twoBefore);
    const before = vectors.getVectorOffset(words[span.fromIndex - 1], positionSlot.before);
    const after = vectors.getVectorOffset(words[span.toIndex], positionSlot.after);
    const twoAfter = vectors.getVectorOffset(words[span.toIndex + 1], positionSlot.twoAfter);
    for (let pair = 0; pair < packedWidth; pair++) {
      const contextSum =
        records[twoBefore + pair] + records[before + pair] + records[after + pair] + records[twoAfter + pair];
      const sum = (phraseData[phraseOffset + pair] + contextSum + boundaryData[boundaryOffset + pair]) | 0;
      scores[2 * pair + 1] = unpackLow(sum);
      scores[2 * pair + 2] = unpackHigh(sum);
    }
  }

  private getPhraseRow(tokens: Tokens, span: EntitySpan): number {
    const { phraseCache } = this;
    const slot = phraseCache.getSlot(span.high);
    const row = phraseCache.getRowOffset(slot);
    if (phraseCache.acquireSlot(slot, span.low, span.high)) this.cachePhrase(tokens, span, row);
    span.weightOffset = phraseCache.data[row + phraseField.weightOffset];
    span.bagGroups = phraseCache.data[row + phraseField.bagGroups];
    return row;
  }

  private cachePhrase(tokens: Tokens, span: EntitySpan, row: number): void {
    const { vectors, sums } = this;
    const { words } = this.batch;
    const { data: phraseData } = this.phraseCache;
    const { from, to, fromIndex, toIndex } = span;
    const key = computePhraseKey(tokens, from, to);
    span.bagGroups = vectors.profiles.vocabulary.getBagGroupMask(tokens, from, to);
    phraseData[row + phraseField.bagGroups] = span.bagGroups;
    phraseData[row + phraseField.weightOffset] = findFeature(vectors.weights.span, key);
    this.features.extractPhraseFeatures(span, key, this.featureVector);
    this.sumFeatureWeights();
    const firstSlot = to - from === 1 ? positionSlot.only : positionSlot.first;
    vectors.addPackedVector(sums, vectors.getVectorOffset(span.firstWord, firstSlot));
    for (let index = fromIndex + 1; index < toIndex; index++) {
      const slot = index === toIndex - 1 ? positionSlot.last : positionSlot.any;
      vectors.addPackedVector(sums, vectors.getVectorOffset(words[index], slot));
    }
    vectors.pack(sums, 0, phraseData, row + phraseField.vector);
  }

  private getBoundaryRow(span: EntitySpan): number {
    const { boundaryCache } = this;
    const slot = boundaryCache.getSlot(span.boundaryHigh);
    const row = boundaryCache.getRowOffset(slot);
    if (boundaryCache.acquireSlot(slot, span.boundaryLow, span.boundaryHigh)) {
      this.features.extractBoundaryFeatures(span, this.featureVector);
      this.sumFeatureWeights();
      this.vectors.pack(this.sums, 0, boundaryCache.data, row);
    }
    return row;
  }

  private sumFeatureWeights(): void {
    const { sums } = this;
    // A loop is faster than `fill` at this length.
    for (let column = 0; column < sums.length; column++) sums[column] = 0;
    addFeatures(this.vectors.weights.span, this.featureVector, sums, 0);
  }
}

/** Sets the span's `low` and `high`. */
function computePhraseFingerprint(tokens: Tokens, span: EntitySpan): void {
  const { from, to, phraseGroups, normalizationBits } = span;
  const contextBits = getContextBits(tokens, from) | (getContextBits(tokens, to - 1) << 2);
  computeFingerprint(tokens, from, to, (phraseGroups << 8) | (normalizationBits << 4) | contextBits, span);
}
