import type { TokenRange } from "../../../text/tokens.ts";
import { type Abbreviation, maxShortFormTokenCount } from "../../abbreviations.ts";
import { compareTokenRanges, type SegmentedText } from "../../doc.ts";
import type { PredictedMention } from "../../entity.ts";
import type { SpanCandidateGenerator } from "./candidate-generator.ts";
import { maxBatchSize } from "./sentence-batch.ts";
import type { SpanCandidate } from "./span-list.ts";

/** For each abbreviation of a document, the probability of each label for its long form. */
export type LongFormScores = ReadonlyMap<Abbreviation, readonly number[]>;

/** Scores the sentences that define abbreviations before the others, since a short form may precede its definition. */
export function computeLongFormScores(segmented: SegmentedText, generator: SpanCandidateGenerator): LongFormScores {
  const scores = new Map<Abbreviation, number[]>();
  const { all } = segmented.abbreviations;
  for (let first = 0; first < all.length; first += maxBatchSize) {
    const abbreviations = all.slice(first, first + maxBatchSize);
    const sentences = abbreviations
      .map(({ sentence }) => sentence)
      .filter(({ from }, index) => index === 0 || from !== abbreviations[index - 1].sentence.from);
    const candidates = generator.generateCandidates(segmented, sentences);
    for (const abbreviation of abbreviations) scores.set(abbreviation, scoreLongForm(abbreviation.long, candidates));
  }
  return scores;
}

/** Returns the probability of each label for `long`. */
function scoreLongForm(long: TokenRange, candidates: readonly SpanCandidate[]): number[] {
  const scoreByLabel: number[] = [];
  for (const { span, label, probability } of candidates) {
    const { from, to } = span;
    if (to !== long.to) continue;
    // An entity that covers only a suffix of the long form is weaker evidence.
    const coverage = Math.min(1, (to - from) / (to - long.from)) ** 2;
    scoreByLabel[label] = Math.max(scoreByLabel[label] ?? 0, coverage * probability);
  }
  return scoreByLabel;
}

/**
 * Returns the sorted `mentions`, plus each short form that none of them overlaps and whose long form is one of them. It
 * gets the long form's group and score, even if the model has never seen the short form as an entity.
 */
export function addShortForms(
  { tokens, abbreviations }: SegmentedText,
  mentions: PredictedMention[],
): PredictedMention[] {
  if (abbreviations.all.length === 0) return mentions;
  const shortForms: PredictedMention[] = [];
  let mentionsByEnd: Map<number, PredictedMention[]> | undefined;
  // The first mention that starts after `from`, and the maximum end of the earlier mentions and short forms.
  let next = 0;
  let coveredEnd = 0;
  for (const from of abbreviations.shortFormStarts) {
    for (; next < mentions.length && mentions[next].from <= from; next++)
      coveredEnd = Math.max(coveredEnd, mentions[next].to);
    if (from < coveredEnd) continue;
    const limit = Math.min(from + maxShortFormTokenCount, next < mentions.length ? mentions[next].from : tokens.count);
    for (let to = from + 1; to <= limit; to++) {
      const long = abbreviations.find(from, to)?.long;
      if (long === undefined) continue;
      mentionsByEnd ??= Map.groupBy(mentions, (mention) => mention.to);
      const longForm = mentionsByEnd.get(long.to)?.find((mention) => mention.from === long.from);
      if (longForm === undefined) continue;
      shortForms.push({ from, to, group: longForm.group, score: longForm.score });
      coveredEnd = to;
    }
  }
  return shortForms.length === 0 ? mentions : [...mentions, ...shortForms].sort(compareTokenRanges);
}
