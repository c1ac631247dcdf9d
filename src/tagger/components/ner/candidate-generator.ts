import type { TokenRange } from "../../../text/tokens.ts";
import type { Abbreviation } from "../../abbreviations.ts";
import type { SegmentedText } from "../../doc.ts";
import { SpanPruner } from "./pruner.ts";
import { SpanScorer } from "./scorer.ts";
import { SentenceBatch } from "./sentence-batch.ts";
import { type EntitySpan, SpanCandidate, SpanList } from "./span-list.ts";
import { scoreScale, type WordVectors } from "./word-vectors.ts";

/** The reranker almost never accepts a less likely candidate that matches no vocabulary name. */
const minProbability = 0.08;
const minMargin = Math.round(scoreScale * Math.log(minProbability));

/** A label's odds relative to the best label, by the difference of their quantized scores. */
const oddsByScoreDifference = new Float64Array(2048);
for (let difference = 0, odds = 1; difference < oddsByScoreDifference.length - 1; odds *= Math.exp(-1 / scoreScale))
  oddsByScoreDifference[difference++] = odds;

/** Proposes the spans that may be entities, each with its likely labels. */
export class SpanCandidateGenerator {
  private readonly vectors: WordVectors;
  private readonly batch: SentenceBatch;
  private readonly spans: SpanList;
  private readonly scorer: SpanScorer;
  /** For the current span, by label. */
  private readonly odds: Float64Array;
  private readonly candidatePool: SpanCandidate[] = [];

  constructor(vectors: WordVectors) {
    const { profiles } = vectors;
    this.vectors = vectors;
    this.batch = new SentenceBatch(profiles.table);
    this.spans = new SpanList(profiles, this.batch, new SpanPruner(vectors));
    this.scorer = new SpanScorer(vectors, this.batch);
    this.odds = new Float64Array(profiles.model.groups.length + 1);
  }

  /** `VocabularyMatcher.phraseStarts`, for the last call of `generateCandidates`. */
  get phraseStarts(): readonly number[] {
    return this.spans.matcher.phraseStarts;
  }

  /**
   * Returns the candidates of at most `maxBatchSize` sentences, in their order, then by start and then by end. The next
   * call reuses the objects.
   */
  generateCandidates({ tokens, abbreviations }: SegmentedText, sentences: readonly TokenRange[]): SpanCandidate[] {
    const { batch, spans } = this;
    batch.load(tokens, sentences);
    this.vectors.addWords(batch.words, batch.length);
    spans.enumerateSpans(tokens);
    this.scorer.prepareSpans(tokens, spans);
    const candidates: SpanCandidate[] = [];
    for (let index = 0; index < spans.count; index++) {
      const span = spans.spans[index];
      this.scorer.scoreSpan(tokens, span);
      this.addCandidates(span, abbreviations.find(span.from, span.to), candidates);
    }
    return candidates;
  }

  private addCandidates(span: EntitySpan, abbreviation: Abbreviation | undefined, candidates: SpanCandidate[]): void {
    const { odds } = this;
    const { scores } = this.scorer;
    const { groupMasks } = this.vectors.profiles;
    const namedGroups = span.phraseGroups | span.bagGroups;
    const isNamed = namedGroups !== 0 || abbreviation !== undefined;
    const bestLabel = findBestLabel(scores, odds.length);
    if (!isNamed && scores[bestLabel] < minMargin) return;

    const total = fillOdds(odds, scores, Math.max(0, scores[bestLabel]));
    const minOdds = Math.min(minProbability * total, abbreviation === undefined ? total : odds[bestLabel] / 20);
    for (let label = 1; label < odds.length; label++) {
      if (odds[label] < minOdds && (namedGroups & groupMasks[label]) === 0 && !(isNamed && label === bestLabel))
        continue;
      if (candidates.length === this.candidatePool.length) this.candidatePool.push(new SpanCandidate());
      const candidate = this.candidatePool[candidates.length];
      candidates.push(candidate);
      candidate.span = span;
      candidate.label = label;
      candidate.abbreviation = abbreviation;
      candidate.isBestLabel = label === bestLabel;
      candidate.probability = odds[label] / total;
      candidate.otherLabelProbability =
        (label === bestLabel ? findSecondBestOdds(odds, bestLabel) : odds[bestLabel]) / total;
    }
  }
}

/** A branchless argmax over the labels from 1. The first maximum wins. */
function findBestLabel(scores: Int32Array, labelCount: number): number {
  let bestLabel = 1;
  let maxScore = scores[1];
  for (let label = 2; label < labelCount; label++) {
    const isHigher = (maxScore - scores[label]) >> 31;
    bestLabel ^= (bestLabel ^ label) & isHigher;
    maxScore ^= (maxScore ^ scores[label]) & isHigher;
  }
  return bestLabel;
}

/** Fills `odds` from `scores`, and returns their sum. */
function fillOdds(odds: Float64Array, scores: Int32Array, maxScore: number): number {
  let total = 0;
  for (let label = 0; label < odds.length; label++) {
    const difference = maxScore - scores[label];
    odds[label] = oddsByScoreDifference[(difference | ((2047 - difference) >> 31)) & 2047];
    total += odds[label];
  }
  return total;
}

function findSecondBestOdds(odds: Float64Array, bestLabel: number): number {
  let secondBest = 0;
  for (let label = 1; label < odds.length; label++) {
    // A branchless maximum.
    const labelOdds = label === bestLabel ? 0 : odds[label];
    secondBest = (secondBest + labelOdds + Math.abs(secondBest - labelOdds)) / 2;
  }
  return secondBest;
}
