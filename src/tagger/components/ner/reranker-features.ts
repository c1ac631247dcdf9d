import { ensureCapacity } from "../../../core/collections.ts";
import { prefetchQueue } from "../../../core/prefetch.ts";
import { getWeight, type HashedWeights } from "../../../ml/linear/hashed-weights.ts";
import type { SparseVector } from "../../../ml/linear/sparse-vector.ts";
import { tokenFlag } from "../../../text/words.ts";
import type { LongFormScores } from "./long-forms.ts";
import { labelPriorCount, priorScale, type WordProfiles, wordPriorCount } from "./profiles.ts";
import type { EntitySpan, SpanCandidate } from "./span-list.ts";
import { nameOverlap } from "./vocabulary-matcher.ts";
import type { WordVectors } from "./word-vectors.ts";

/** The reranker's scalar inputs. Blocks for the overlap relations, the word priors and the label follow them. */
const featureIndex = {
  bias: 0,
  logOdds: 1,
  probability: 2,
  otherLabelProbability: 3,
  isKnownPhrase: 4,
  knownPhraseWeight: 5,
  isPhrase: 6,
  extraLength: 7,
  isName: 8,
  isNameOfOtherGroup: 9,
  hasStemsOfUngroupedName: 10,
  hasStemsOfName: 11,
  hasStemsOfOtherGroup: 12,
  isInsideName: 13,
  crossesName: 14,
  isAcronym: 15,
  isShortForm: 16,
  longFormScore: 17,
} as const;

/** The position of another candidate relative to this one. The next index is for a candidate with a different label. */
const relation = {
  longerRight: 0,
  longerLeft: 2,
  enclosing: 4,
  prefix: 6,
  suffix: 8,
  within: 10,
  crossing: 12,
} as const;
const relationCount = 14;

const relationsOffset = Object.keys(featureIndex).length;
/** The priors of a single-word span, of a phrase's first word, and of its last. */
const priorsOffset = relationsOffset + relationCount;
const priorCount = wordPriorCount + labelPriorCount;
const labelsOffset = priorsOffset + 3 * priorCount;
/** A lower probability is omitted, which saves summing a row of the reranker. */
const minProbability = 0.03;

export function getRerankerFeatureCount(groupCount: number): number {
  return labelsOffset + groupCount;
}

/**
 * Extracts the reranker's input for each candidate of a batch. Most features are relative to the candidate's label
 * and not tied to a named one, so that rare groups share weights with common ones, and a vocabulary helps with a group
 * that no training vocabulary had.
 */
export class RerankerFeatures {
  private readonly profiles: WordProfiles;
  private readonly phraseWeights: HashedWeights;
  private candidates: readonly SpanCandidate[] = [];
  private longForms: LongFormScores = new Map();
  /** By candidate and relation: the highest probability among the candidates in that relation to it. */
  private relationProbabilities: Float32Array = new Float32Array(0);
  /** By candidate: a bit for each relation that occurs. The other entries of `relationProbabilities` are stale. */
  private relationMasks: Int32Array = new Int32Array(0);

  constructor({ profiles, weights }: WordVectors) {
    this.profiles = profiles;
    this.phraseWeights = weights.span;
  }

  setCandidates(candidates: readonly SpanCandidate[], longForms: LongFormScores): void {
    this.candidates = candidates;
    this.longForms = longForms;
    if (candidates.length > this.relationMasks.length) {
      this.relationMasks = ensureCapacity(this.relationMasks, candidates.length);
      this.relationProbabilities = new Float32Array(this.relationMasks.length * relationCount);
    }
    for (let index = 0; index < candidates.length; index++) this.relationMasks[index] = 0;
    for (let index = 0; index < candidates.length; index++) {
      const { to } = candidates[index].span;
      for (let later = index + 1; later < candidates.length && candidates[later].span.from < to; later++) {
        this.relateCandidates(index, later);
      }
    }
  }

  /** Prefetches what `addPhraseFeatures` reads for `spans`. */
  prefetchPriors(spans: readonly EntitySpan[]): void {
    const { packedPriors, priorsWidth } = this.profiles;
    const packedWidth = priorsWidth >> 2;
    for (let index = 0; index < spans.length; index++) {
      prefetchQueue.addRow(spans[index].firstWord * packedWidth, packedWidth);
      prefetchQueue.addRow(spans[index].lastWord * packedWidth, packedWidth);
    }
    prefetchQueue.flush(packedPriors);
  }

  /** The candidate `earlier` precedes `later` in the order by start and then by end. */
  private relateCandidates(earlier: number, later: number): void {
    const first = this.candidates[earlier];
    const second = this.candidates[later];
    const a = first.span;
    const b = second.span;
    if (a === b) return;
    let relationToA: number = relation.crossing;
    let relationToB: number = relation.crossing;
    if (a.from === b.from) {
      relationToA = relation.longerRight;
      relationToB = relation.prefix;
    } else if (b.to <= a.to) {
      relationToA = b.to === a.to ? relation.suffix : relation.within;
      relationToB = b.to === a.to ? relation.longerLeft : relation.enclosing;
    }
    const otherLabel = first.label === second.label ? 0 : 1;
    this.addRelation(earlier, relationToA + otherLabel, second);
    this.addRelation(later, relationToB + otherLabel, first);
  }

  private addRelation(index: number, kind: number, { probability }: SpanCandidate): void {
    const offset = index * relationCount + kind;
    if (probability <= (this.relationMasks[index] & (1 << kind) ? this.relationProbabilities[offset] : minProbability))
      return;
    this.relationMasks[index] |= 1 << kind;
    this.relationProbabilities[offset] = probability;
  }

  /** Adds the features that depend only on the candidate's words and label. */
  addPhraseFeatures({ span, label }: SpanCandidate, features: SparseVector): void {
    const { from, to, firstWord, weightOffset } = span;
    features.add(featureIndex.bias, 1);
    features.add(labelsOffset + label - 1, 1);
    if (weightOffset >= 0) {
      features.add(featureIndex.isKnownPhrase, 1);
      features.add(
        featureIndex.knownPhraseWeight,
        getWeight(this.phraseWeights, weightOffset, label) - getWeight(this.phraseWeights, weightOffset, 0),
      );
    }
    if (to - from > 1) features.add(featureIndex.isPhrase, 1);
    if (to - from > 2) features.add(featureIndex.extraLength, Math.min(6, to - from - 2) / 3);
    addNameFeatures(span, this.profiles.groupMasks[label], features);
    if (this.profiles.table.flags[firstWord] & tokenFlag.acronym) features.add(featureIndex.isAcronym, 1);
    this.addPriorFeatures(firstWord, label, to - from === 1 ? priorsOffset : priorsOffset + priorCount, features);
    if (to - from > 1) this.addPriorFeatures(span.lastWord, label, priorsOffset + 2 * priorCount, features);
  }

  /** Adds the other features, scaled to about [-1, 1]. `asOutermost` ignores the enclosing candidates and names. */
  addContextFeatures(index: number, asOutermost: boolean, features: SparseVector): void {
    const { span, label, probability, otherLabelProbability, abbreviation } = this.candidates[index];
    features.add(featureIndex.logOdds, Math.log((probability + 1e-4) / (1.0001 - probability)) / 3);
    features.add(featureIndex.probability, probability);
    if (otherLabelProbability > minProbability) features.add(featureIndex.otherLabelProbability, otherLabelProbability);
    if (span.overlap !== 0 && !asOutermost) {
      features.add(span.overlap === nameOverlap.insideName ? featureIndex.isInsideName : featureIndex.crossesName, 1);
    }
    if (abbreviation !== undefined) {
      features.add(featureIndex.isShortForm, 1);
      features.add(featureIndex.longFormScore, this.longForms.get(abbreviation)?.[label] ?? 0);
    }
    for (
      let kinds = this.relationMasks[index] & (asOutermost ? -1 << relation.prefix : -1);
      kinds !== 0;
      kinds &= kinds - 1
    ) {
      const kind = 31 - Math.clz32(kinds & -kinds);
      features.add(relationsOffset + kind, this.relationProbabilities[index * relationCount + kind]);
    }
  }

  private addPriorFeatures(word: number, label: number, offset: number, features: SparseVector): void {
    const { priors, priorsWidth } = this.profiles;
    const wordOffset = word * priorsWidth;
    const labelOffset = wordOffset + (label - 1) * labelPriorCount;
    for (let index = 0; index < priorCount; index++) {
      const quantizedPrior = priors[(index < wordPriorCount ? wordOffset : labelOffset) + index];
      if (quantizedPrior !== 0) features.add(offset + index, quantizedPrior / priorScale);
    }
  }
}

function addNameFeatures({ phraseGroups, bagGroups }: EntitySpan, labelGroups: number, features: SparseVector): void {
  const namedGroups = phraseGroups | bagGroups;
  if (namedGroups === 0) return;
  const ungrouped = 1;
  const otherGroups = ~(labelGroups | ungrouped);
  if (phraseGroups & labelGroups) features.add(featureIndex.isName, 1);
  if (phraseGroups & otherGroups) features.add(featureIndex.isNameOfOtherGroup, 1);
  if (namedGroups & ungrouped) features.add(featureIndex.hasStemsOfUngroupedName, 1);
  if (namedGroups & labelGroups) features.add(featureIndex.hasStemsOfName, 1);
  if (namedGroups & otherGroups) features.add(featureIndex.hasStemsOfOtherGroup, 1);
}
