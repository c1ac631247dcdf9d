import { sigmoid } from "../../../ml/network.ts";
import { loadTerminology } from "../../../terminology/builtin/terminology.ts";
import type { Vocabulary } from "../../../terminology/vocabulary.ts";
import { languageByCode } from "../../../text/languages/all.ts";
import { startsInlineItem, startsItem, type TokenRange, type Tokens } from "../../../text/tokens.ts";
import { tokenFlag, type WordTable } from "../../../text/words.ts";
import type { SegmentedText } from "../../doc.ts";
import type { PredictedMention } from "../../entity.ts";
import type { TaggerModel } from "../../model.ts";
import { SpanCandidateGenerator } from "./candidate-generator.ts";
import { ListBooster } from "./list-booster.ts";
import { addShortForms, computeLongFormScores, type LongFormScores } from "./long-forms.ts";
import { WordProfiles } from "./profiles.ts";
import { SpanReranker } from "./reranker.ts";
import { RerankerFeatures } from "./reranker-features.ts";
import { selectMentions } from "./selection.ts";
import { maxBatchSize } from "./sentence-batch.ts";
import { SentenceCache } from "./sentence-cache.ts";
import type { SpanCandidate } from "./span-list.ts";
import { nameOverlap } from "./vocabulary-matcher.ts";
import { WordVectors } from "./word-vectors.ts";

interface Sentence extends TokenRange {
  /** Whether it extends over two items, lines or columns. */
  readonly hasItems: boolean;
  /** Its id in the `SentenceCache`, or -1 if it cannot be cached. */
  readonly cacheId: number;
  /** Whether it occurred earlier, so that its mentions are not predicted again. */
  readonly isCached: boolean;
}

/** Finds mentions in two stages: a linear candidate generator, then a reranker that sees the overlapping candidates. */
export class Recogniser {
  readonly vectors: WordVectors;
  private readonly model: TaggerModel;
  private readonly minScore: number;
  private readonly features: RerankerFeatures;
  private readonly sentenceCache = new SentenceCache();
  private readonly generator: SpanCandidateGenerator;
  /** Undefined with the built-in terminology, whose effect the model has learned. */
  private readonly listBooster: ListBooster | undefined;
  private readonly reranker: SpanReranker;
  /** By candidate of the batch. */
  private readonly logits: number[] = [];

  constructor(model: TaggerModel, table: WordTable, vocabulary: Vocabulary, minScore: number) {
    this.model = model;
    this.minScore = minScore;
    const usesTerminology = model.usesTerminology && vocabulary.size === 0;
    const names = usesTerminology ? loadTerminology(model.lang).vocabulary : vocabulary;
    const vectors = new WordVectors(new WordProfiles(model, table, names), model.spanWeights);
    this.vectors = vectors;
    this.generator = new SpanCandidateGenerator(vectors);
    this.features = new RerankerFeatures(vectors);
    this.reranker = new SpanReranker(model.reranker, this.features);
    this.listBooster = usesTerminology ? undefined : new ListBooster(vectors);
  }

  /**
   * Returns the mentions, sorted by start, and outer before inner. It also appends to `phraseStarts`, in order, the
   * tokens at which a vocabulary's name of several tokens may start.
   */
  findMentions(segmented: SegmentedText, phraseStarts?: number[]): PredictedMention[] {
    const { bounds } = segmented;
    const longForms = computeLongFormScores(segmented, this.generator);
    const mentions: PredictedMention[] = [];
    for (let first = 1; first < bounds.length; first += maxBatchSize) {
      this.sentenceCache.evictIfFull();
      const sentences: Sentence[] = [];
      for (let next = first; next < Math.min(bounds.length, first + maxBatchSize); next++)
        sentences.push(this.createSentence(segmented, bounds[next - 1], bounds[next]));
      const uncached = sentences.filter(({ isCached }) => !isCached);
      this.appendMentions(segmented.tokens, sentences, this.predictMentions(segmented, uncached, longForms), mentions);
      if (phraseStarts !== undefined) this.appendPhraseStarts(sentences, phraseStarts);
    }
    return addShortForms(segmented, mentions);
  }

  private createSentence({ tokens, abbreviations }: SegmentedText, from: number, to: number): Sentence {
    const hasItems = spansItems(tokens, from, to, true);
    // The cache key has the words alone, not the document's abbreviations or the widths of gaps.
    const isCacheable = !hasItems && !abbreviations.hasShortFormStart(from, to);
    const { size } = this.sentenceCache;
    const cacheId = isCacheable ? this.sentenceCache.intern(tokens, from, to) : -1;
    return { from, to, hasItems, cacheId, isCached: isCacheable && cacheId < size };
  }

  /** Appends the mentions of each sentence to `output`, from the cache or else from `predicted`, which it caches. */
  private appendMentions(
    tokens: Tokens,
    sentences: readonly Sentence[],
    predicted: readonly PredictedMention[],
    output: PredictedMention[],
  ): void {
    let next = 0;
    for (const { from, to, cacheId, isCached } of sentences) {
      if (isCached) {
        this.sentenceCache.appendMentions(cacheId, from, output);
        continue;
      }
      const firstMention = output.length;
      for (; next < predicted.length && predicted[next].from < to; next++)
        if (!this.isPersonName(tokens, predicted[next].from, from)) output.push(predicted[next]);
      if (cacheId >= 0) this.sentenceCache.storeMentions(cacheId, from, output.slice(firstMention));
    }
  }

  /** A cached sentence was not searched, so a name may start at any of its tokens. */
  private appendPhraseStarts(sentences: readonly Sentence[], output: number[]): void {
    const { phraseStarts } = this.generator;
    let next = 0;
    for (const { from, to, isCached } of sentences) {
      if (isCached) for (let token = from; token < to; token++) output.push(token);
      for (; next < phraseStarts.length && phraseStarts[next] < to; next++) output.push(phraseStarts[next]);
    }
  }

  /** Whether `token` is capitalized and follows a title of its sentence, as in "Dr. Parkinson" and "Mme FA". */
  private isPersonName({ table, words, flags }: Tokens, token: number, sentenceStart: number): boolean {
    if (token === sentenceStart || !(flags[token] & tokenFlag.capitalised)) return false;
    const title = flags[token - 1] & tokenFlag.fullStop ? token - 2 : token - 1;
    return (
      title >= sentenceStart && languageByCode[this.model.lang].personTitles.includes(table.surfaces[words[title]])
    );
  }

  private predictMentions(
    segmented: SegmentedText,
    sentences: readonly Sentence[],
    longForms: LongFormScores,
  ): PredictedMention[] {
    let candidates = this.generator.generateCandidates(segmented, sentences);
    if (sentences.some(({ hasItems }) => hasItems)) {
      candidates = candidates.filter(
        ({ span }) => !spansItems(segmented.tokens, span.from, span.to, span.phraseGroups === 0),
      );
    }
    this.features.setCandidates(candidates, longForms);
    this.reranker.prefetch(candidates);
    const { logits } = this;
    for (let index = 0; index < candidates.length; index++)
      logits[index] = this.reranker.scoreCandidate(candidates[index], index, false);
    if (this.model.nesting === "peeled") this.rescoreInnerCandidates(candidates, logits);
    return selectMentions(
      this.createMentionsAboveThreshold(segmented, candidates, logits),
      this.model.nesting !== "flat",
    );
  }

  /**
   * A reranker trained on a flat corpus identifies the outermost candidates. Each candidate inside a selected one is
   * rescored as if it were outermost, and the other unselected candidates are capped just below the threshold.
   */
  private rescoreInnerCandidates(candidates: readonly SpanCandidate[], logits: number[]): void {
    const minLogit = Math.log(this.minScore / (1 - this.minScore));
    const acceptedRanges = candidates.flatMap(({ span: { from, to } }, index) =>
      logits[index] < minLogit ? [] : { from, to, score: logits[index], index },
    );
    const outerRanges = selectMentions(acceptedRanges, false);
    let next = 0;
    for (const [
      index,
      {
        span: { from, to },
      },
    ] of candidates.entries()) {
      while (next < outerRanges.length && outerRanges[next].to <= from) next++;
      const outerRange = outerRanges[next];
      if (outerRange?.index === index) continue;
      const isInside =
        outerRange !== undefined &&
        outerRange.from <= from &&
        to <= outerRange.to &&
        to - from < outerRange.to - outerRange.from;
      logits[index] = isInside
        ? this.reranker.scoreCandidate(candidates[index], index, true)
        : Math.min(logits[index], minLogit - 0.01);
    }
  }

  private createMentionsAboveThreshold(
    { tokens }: SegmentedText,
    candidates: readonly SpanCandidate[],
    logits: readonly number[],
  ): PredictedMention[] {
    const { groups, nesting } = this.model;
    const mentions: PredictedMention[] = [];
    for (let index = 0; index < candidates.length; index++) {
      const candidate = candidates[index];
      // In flat output a listed name must not displace the longer name that contains it.
      const isInsideLongerName = nesting === "flat" && candidate.span.overlap === nameOverlap.insideName;
      const boost = isInsideLongerName ? undefined : this.listBooster?.computeBoost(tokens, candidate);
      // Rounded to the precision of the sentence cache, so that a repeated sentence gets the same score.
      const score = Math.fround(sigmoid(logits[index] + (boost?.weight ?? 0)));
      const {
        span: { from, to },
        label,
      } = candidate;
      if (score >= this.minScore) mentions.push({ from, to, group: boost?.overrideGroup ?? groups[label - 1], score });
    }
    return mentions;
  }
}

/**
 * Whether the tokens extend over two items or columns, which no entity does. With `splitsAtLines`, a line break that is
 * not a detected wrap starts an item too, as in a lower-case list of drugs.
 */
function spansItems(tokens: Tokens, from: number, to: number, splitsAtLines: boolean): boolean {
  const isItemStart = splitsAtLines ? startsItem : startsInlineItem;
  for (let token = from + 1; token < to; token++) if (isItemStart(tokens, token)) return true;
  return false;
}
