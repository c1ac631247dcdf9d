import { gapKind, getFlags, type Tokens } from "../../../text/tokens.ts";
import { tokenFlag } from "../../../text/words.ts";
import type { Abbreviation } from "../../abbreviations.ts";
import { entityPosition, type WordProfiles } from "./profiles.ts";
import type { SpanPruner } from "./pruner.ts";
import { getNormalizationBits, type NormalizedSentence, type SentenceBatch } from "./sentence-batch.ts";
import { VocabularyMatcher } from "./vocabulary-matcher.ts";

/** In tokens. Only a name from a vocabulary can be longer. */
const maxSpanLength = 9;

/** A token range that may be an entity. `SpanScorer` sets `bagGroups`, the fingerprints and `weightOffset`. */
export class EntitySpan {
  from = 0;
  to = 0;
  /** The same range in `SentenceBatch.words`. */
  fromIndex = 0;
  toIndex = 0;
  /** From `getNormalizationBits`. */
  normalizationBits = 0;
  /** Group masks: of the names with the span's words in order, and of those with its stems in any order. */
  phraseGroups = 0;
  bagGroups = 0;
  overlap = 0;
  /** Word ids, after sentence normalization. */
  firstWord = 0;
  lastWord = 0;
  /** A fingerprint of all the model's inputs within the span. */
  low = 0;
  high = 0;
  /** A fingerprint of the inputs of its boundary features. */
  boundaryLow = 0;
  boundaryHigh = 0;
  /** The offset of the phrase's row in `SpanWeights.span`, or -1 if the training corpus lacked the phrase. */
  weightOffset = -1;
}

/** The spans of a batch of sentences, by start and then by end. The objects are reused for each batch. */
export class SpanList {
  count = 0;
  readonly spans: EntitySpan[] = [];
  readonly matcher: VocabularyMatcher;

  private readonly profiles: WordProfiles;
  private readonly pruner: SpanPruner | undefined;
  private readonly batch: SentenceBatch;

  /** Training passes no `pruner`, and so enumerates every span. */
  constructor(profiles: WordProfiles, batch: SentenceBatch, pruner?: SpanPruner) {
    this.batch = batch;
    this.pruner = pruner;
    this.profiles = profiles;
    this.matcher = new VocabularyMatcher(profiles, batch);
  }

  /** Enumerates the spans of the current batch. Every word must have a profile. */
  enumerateSpans(tokens: Tokens): void {
    this.count = 0;
    this.matcher.startBatch();
    for (const sentence of this.batch.sentences) {
      this.pruner?.scoreSentence(this.batch.words, sentence);
      this.matcher.findMatches(tokens, sentence);
      this.addSentenceSpans(tokens, sentence);
    }
  }

  private addSentenceSpans(tokens: Tokens, sentence: NormalizedSentence): void {
    const { pruner } = this;
    const { from: start, to: end } = sentence;
    const { matches, length } = this.matcher;
    let match = 0;
    for (let from = start; from < end; from++) {
      const firstMatch = match;
      while (match < length && matches[match] === from) match += 3;
      const maxLength = pruner === undefined ? maxSpanLength : pruner.getMaxSpanLength(from - start, maxSpanLength);
      if ((maxLength > 0 || match > firstMatch) && !this.isInsideWord(tokens, sentence, from)) {
        this.addSpansFrom(sentence, from, maxLength, firstMatch, match);
      }
    }
  }

  /** After an apostrophe that elides no function word, as in "aujourd'hui" and "O'Brien", no word starts. */
  private isInsideWord(tokens: Tokens, { from, indexOffset }: NormalizedSentence, token: number): boolean {
    if (token < from + 2 || (getFlags(tokens, token - 1) & tokenFlag.apostrophe) === 0) return false;
    const isJoined = tokens.gaps[token] === gapKind.none && tokens.gaps[token - 1] === gapKind.none;
    const previousWord = this.batch.words[token - 2 + indexOffset];
    return isJoined && (this.profiles.positions[previousWord] & entityPosition.content) !== 0;
  }

  private addSpansFrom(
    sentence: NormalizedSentence,
    from: number,
    maxLength: number,
    firstMatch: number,
    matchesEnd: number,
  ): void {
    const { pruner } = this;
    const { words } = this.batch;
    const { matches } = this.matcher;
    const { positions } = this.profiles;
    const { from: start, to: end, indexOffset } = sentence;
    let limit = positions[words[from + indexOffset]] & entityPosition.first ? Math.min(end, from + maxLength) : from;
    let match = firstMatch;
    for (let to = from + 1; to <= limit || match < matchesEnd; to++) {
      const allowedPositions = positions[words[to - 1 + indexOffset]];
      if (match < matchesEnd && matches[match + 1] === to) {
        this.addSpan(sentence, from, to, matches[match + 2]);
        match += 3;
      } else if (
        to <= limit &&
        allowedPositions & entityPosition.last &&
        (pruner === undefined || pruner.acceptSpan(from - start, to - from))
      ) {
        this.addSpan(sentence, from, to, 0);
      }
      if (to > from + 1 && (allowedPositions & entityPosition.inner) === 0) limit = to - 1;
    }
  }

  private addSpan(sentence: NormalizedSentence, from: number, to: number, phraseGroups: number): void {
    if (this.count === this.spans.length) this.spans.push(new EntitySpan());
    const span = this.spans[this.count++];
    span.from = from;
    span.to = to;
    span.fromIndex = from + sentence.indexOffset;
    span.toIndex = to + sentence.indexOffset;
    span.normalizationBits = getNormalizationBits(sentence, from);
    span.phraseGroups = phraseGroups;
    span.firstWord = this.batch.words[span.fromIndex];
    span.lastWord = this.batch.words[span.toIndex - 1];
    span.overlap = this.matcher.getOverlap(sentence.from, from, to);
  }
}

/** A span with one label, which the candidate generator passes to the reranker. */
export class SpanCandidate {
  span: EntitySpan = new EntitySpan();
  label = 0;
  /** The first-stage probability of this label. `otherLabelProbability` is that of the most likely other label. */
  probability: number = Number.NaN;
  otherLabelProbability: number = Number.NaN;
  /** Whether no other label of the span is more likely. */
  isBestLabel = false;
  abbreviation: Abbreviation | undefined = undefined;
}
