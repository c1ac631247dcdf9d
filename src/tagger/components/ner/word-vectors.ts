import { ensureCapacity } from "../../../core/collections.ts";
import { prefetchRows } from "../../../core/prefetch.ts";
import { addFeatures } from "../../../ml/linear/hashed-weights.ts";
import type { Tokens } from "../../../text/tokens.ts";
import { maxWordTableSize, tokenFlag } from "../../../text/words.ts";
import type { SpanWeights } from "../../model.ts";
import { getVectorWidth, mergeVectors, positionSlotCount, slotsPerWeightTable } from "./position-slots.ts";
import type { WordProfiles } from "./profiles.ts";

/** Scores are stored as integers, multiplied by this. A model's weights have no finer resolution. */
export const scoreScale = 100;
/** Ensures that the sum of a span's six vectors fits in 16 bits. */
const maxQuantizedScore = 5000;
/** More distinct words than one note has. */
const smallTableSize = 10_000;

/**
 * A cache of each word's packed vectors. A packed vector has each group's score minus that of no entity, two per
 * integer, so that one addition sums both and a word's vectors fit in three cache lines.
 */
export class WordVectors {
  readonly profiles: WordProfiles;
  readonly weights: SpanWeights;
  /** The length of a vector in a model. `packedWidth` is that of a packed one. */
  readonly width: number;
  readonly packedWidth: number;
  /** By word id, then position slot: the merged vectors. */
  records: Int32Array = new Int32Array(0);
  /** By word id, then position slot. They are separate from `records` so that they stay in the CPU cache. */
  prunerScores: Int32Array = new Int32Array(0);
  private readonly scratch: Float32Array;

  constructor(profiles: WordProfiles, weights: SpanWeights) {
    const groupCount = profiles.model.groups.length;
    this.profiles = profiles;
    this.weights = weights;
    this.width = getVectorWidth(groupCount);
    this.packedWidth = Math.ceil(groupCount / 2);
    this.scratch = new Float32Array(positionSlotCount * this.width);
  }

  /** Computes the vectors of those of the first `count` of `words` that have none, and prefetches `prunerScores`. */
  addWords(words: Int32Array, count: number): void {
    for (let index = 0; index < count; index++) if (!this.profiles.hasProfile(words[index])) this.addWord(words[index]);
    prefetchRows(this.prunerScores, positionSlotCount, words, count);
  }

  /**
   * Computes the missing vectors of a text. The weights stay in the CPU cache if many are computed in a row. A word in
   * upper case is skipped, since its sentence may be lowercased.
   */
  addNewWords({ words, flags, count }: Tokens): void {
    for (let token = 0; token < count; token++) {
      if (this.profiles.hasProfile(words[token])) continue;
      if (flags[token] & (tokenFlag.hasLowerCase | tokenFlag.number)) this.addWord(words[token]);
    }
  }

  private addWord(word: number): void {
    const { profiles, weights, width, scratch } = this;
    profiles.computeProfile(word);
    // Unwritten capacity uses no memory, whereas each doubling would briefly hold two copies of the largest cache.
    const wordCapacity = word < smallTableSize ? word + 1 : Math.max(word + 1, maxWordTableSize + smallTableSize);
    this.records = ensureCapacity(this.records, wordCapacity * positionSlotCount * this.packedWidth);
    this.prunerScores = ensureCapacity(this.prunerScores, wordCapacity * positionSlotCount);
    addFeatures(weights.word, profiles.wordFeatures, scratch.fill(0), 0);
    addFeatures(weights.context, profiles.contextFeatures, scratch, slotsPerWeightTable * width);
    for (let slot = 0; slot < positionSlotCount; slot++) {
      this.prunerScores[word * positionSlotCount + slot] = quantizeScore(scratch[(slot + 1) * width - 1]);
    }
    mergeVectors(scratch, width);
    for (let slot = 0; slot < positionSlotCount; slot++) {
      this.pack(scratch, slot * width, this.records, this.getVectorOffset(word, slot));
    }
  }

  /** Returns the offset of a vector in `records`. */
  getVectorOffset(word: number, slot: number): number {
    return Math.imul(Math.imul(word, positionSlotCount) + slot, this.packedWidth);
  }

  pack(vectors: Float32Array, sourceOffset: number, packed: Int32Array, offset: number): void {
    for (let pair = 0; pair < this.packedWidth; pair++) {
      const lowScore = quantizeScore(vectors[sourceOffset + 2 * pair + 1] - vectors[sourceOffset]);
      packed[offset + pair] =
        lowScore + (quantizeScore(vectors[sourceOffset + 2 * pair + 2] - vectors[sourceOffset]) << 16);
    }
  }

  /** Adds the packed vector at `offset` in `records` to the unpacked `vector`. */
  addPackedVector(vector: Float32Array, offset: number): void {
    for (let pair = 0; pair < this.packedWidth; pair++) {
      vector[2 * pair + 1] += unpackLow(this.records[offset + pair]) / scoreScale;
      vector[2 * pair + 2] += unpackHigh(this.records[offset + pair]) / scoreScale;
    }
  }
}

export function unpackLow(pair: number): number {
  return (pair << 16) >> 16;
}

export function unpackHigh(pair: number): number {
  return (pair + 0x8000) >> 16;
}

function quantizeScore(score: number): number {
  return Math.min(maxQuantizedScore, Math.max(-maxQuantizedScore, Math.floor(score * scoreScale + 0.5) | 0));
}
