import { fingerprintSeed, updateHighHash, updateLowHash } from "../../../core/fingerprints.ts";
import { combineHashes } from "../../../core/hash.ts";
import type { SparseVector } from "../../../ml/linear/sparse-vector.ts";
import type { WordProfiles } from "./profiles.ts";
import type { SentenceBatch } from "./sentence-batch.ts";
import type { EntitySpan } from "./span-list.ts";

export const maxSpanFeatureCount = 64;
/** Features that are combined with the length of a span treat all longer spans as this long. */
const maxLengthClass = 3;

/** Extracts the hashed span-level features of a span of the current batch. `key` is the span's phrase key. */
export class SpanFeatures {
  private readonly profiles: WordProfiles;
  /** `SentenceBatch.words`. */
  private readonly words: Int32Array;

  constructor(profiles: WordProfiles, { words }: SentenceBatch) {
    this.profiles = profiles;
    this.words = words;
  }

  extractAllFeatures(span: EntitySpan, key: number, features: SparseVector): void {
    features.count = 0;
    features.add(key, 1);
    this.addBoundaries(span, features);
    this.addPattern(span, features);
    addOverlap(span, features);
    this.addNames(span, features);
  }

  /** The features that depend only on the span's words. */
  extractPhraseFeatures(span: EntitySpan, key: number, features: SparseVector): void {
    this.extractWordingFeatures(span, key, features);
    this.addNames(span, features);
  }

  /** The phrase features that do not depend on the vocabulary. */
  extractWordingFeatures(span: EntitySpan, key: number, features: SparseVector): void {
    features.count = 0;
    features.add(key, 1);
    this.addPattern(span, features);
  }

  /** The features that depend on the span's context. */
  extractBoundaryFeatures(span: EntitySpan, features: SparseVector): void {
    features.count = 0;
    this.addBoundaries(span, features);
    addOverlap(span, features);
  }

  /** Sets `boundaryLow` and `boundaryHigh`, which are equal for two spans only if their boundary features are. */
  computeBoundaryFingerprint(span: EntitySpan): void {
    const { fromIndex: from, toIndex: to } = span;
    let low = updateLowHash(fingerprintSeed, (span.overlap << 2) | Math.min(maxLengthClass, to - from));
    let high = updateHighHash(fingerprintSeed, low);
    for (let side = 0; side < 2; side++) {
      low = updateLowHash(low, this.getSyntacticClass(from - side));
      high = updateHighHash(high, low);
      low = updateLowHash(low, this.getSyntacticClass(to - side));
      high = updateHighHash(high, low);
    }
    span.boundaryLow = low;
    span.boundaryHigh = updateHighHash(high, low);
  }

  private addBoundaries({ fromIndex: from, toIndex: to }: EntitySpan, features: SparseVector): void {
    const length = Math.min(maxLengthClass, to - from);
    features.add(combineHashes(combineHashes(20, this.getSyntacticClass(from - 1)), this.getSyntacticClass(from)), 1);
    features.add(
      combineHashes(combineHashes(20 + length, this.getSyntacticClass(to)), this.getSyntacticClass(to - 1)),
      1,
    );
  }

  private getSyntacticClass(index: number): number {
    return this.profiles.syntacticClasses[this.words[index]];
  }

  private addPattern({ fromIndex: from, toIndex: to, firstWord, lastWord }: EntitySpan, features: SparseVector): void {
    if (to - from === 1) return;
    const { semanticClasses } = this.profiles;
    let pattern = 24;
    for (let index = from; index < to; index++) pattern = combineHashes(pattern, this.getSyntacticClass(index));
    features.add(pattern, 1);
    features.add(combineHashes(25, to - from), 1);
    const length = Math.min(maxLengthClass, to - from);
    features.add(
      combineHashes(combineHashes(combineHashes(26, length), semanticClasses[firstWord]), semanticClasses[lastWord]),
      1,
    );
  }

  private addNames({ from, to, phraseGroups, bagGroups }: EntitySpan, features: SparseVector): void {
    const length = Math.min(maxLengthClass, to - from);
    this.addGroups(28, phraseGroups, length, features);
    this.addGroups(29, bagGroups | phraseGroups, length, features);
  }

  private addGroups(kind: number, groupMask: number, length: number, features: SparseVector): void {
    if (groupMask === 0) return;
    features.add(combineHashes(kind, length), 1);
    for (let bit = 0; groupMask >> bit !== 0; bit++) {
      if (groupMask & (1 << bit)) features.add(combineHashes(kind, this.profiles.groupHashes[bit]), 1);
    }
  }
}

function addOverlap({ overlap }: EntitySpan, features: SparseVector): void {
  if (overlap !== 0) features.add(combineHashes(27, overlap), 1);
}
