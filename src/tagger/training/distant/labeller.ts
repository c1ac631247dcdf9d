import type { Vocabulary } from "../../../terminology/vocabulary.ts";
import type { LanguageCode } from "../../../text/languages/language.ts";
import type { Span } from "../../../text/offsets.ts";
import { getFlags, getFoldedWord, Tokenizer, type Tokens } from "../../../text/tokens.ts";
import { tokenFlag, WordTable } from "../../../text/words.ts";
import type { WordPriors } from "../../components/ner/word-priors.ts";
import { type SegmentedText, segmentTokens } from "../../doc.ts";
import type { AnnotatedDocument, EntityAnnotation, TextDocument } from "../../entity.ts";
import { isContentClass, WordClassTagger, wordClass } from "./word-classes.ts";
import { WordEvidence } from "./word-evidence.ts";

/** A group of the seeds, by its index, and the score of the evidence for it. */
interface GroupScore {
  readonly group: number;
  readonly score: number;
}

/**
 * A span with this score is an entity, and one below `minUncertainScore` is a negative. In between it is unlabelled.
 */
const minEntityScore = 0.4;
const minUncertainScore = 0.3;
// Adjustments to a word's evidence.
const nameMatchBonus = 0.4;
const stemMatchBonus = 0.05;
const adjectivePenalty = 0.2;
const anatomicalAdjectiveBonus = 0.2;
const verbPenalty = 0.5;
const abstractGroups = new Set(["OBJC", "PHEN", "PHYS", "PROC"]);
const minAbstractEvidence = 0.15;
const zeroScore: GroupScore = { group: 0, score: 0 };
/** In tokens. */
const maxTermLength = 9;

/** Patterns for terms that are not seeds: a head with its modifiers, or with its complement. */
const phrasePatterns: Record<LanguageCode, { modified: RegExp; extended: RegExp; isHeadFirst: boolean }> = {
  fr: { modified: /^N(?:[AN]-)?A$/, extended: /^N(?:-?[AN]){0,2}(?:c{1,3}NA?)?$/, isHeadFirst: true },
  en: { modified: /^(?:[AN]-)?[AN]N$/, extended: /^(?:[AN]-?){1,3}N$/, isHeadFirst: false },
};

/** Labels text by distant supervision: seed matches, and spans that resemble them. Uncertain spans stay unlabelled. */
export class DistantLabeller {
  private readonly seeds: Vocabulary;
  private readonly tokenizer = new Tokenizer(new WordTable());
  private readonly wordClassTagger: WordClassTagger;
  private readonly evidence: WordEvidence;
  private readonly patterns: (typeof phrasePatterns)[LanguageCode];

  constructor(seeds: Vocabulary, lang: LanguageCode, wordPriors: WordPriors) {
    this.seeds = seeds;
    this.wordClassTagger = new WordClassTagger(lang, wordPriors, this.tokenizer.table);
    this.evidence = new WordEvidence(seeds, wordPriors, this.tokenizer.table);
    this.patterns = phrasePatterns[lang];
  }

  labelDocument({ id, text }: TextDocument): AnnotatedDocument {
    const tokens = this.tokenizer.tokenize(text);
    const segmented = segmentTokens(tokens);
    const classes = this.wordClassTagger.tagTokens(tokens);
    const wordScores = Array.from(classes, (letter, token) => this.scoreWord(tokens, token, letter));
    const annotations: EntityAnnotation[] = [];
    const unlabelled: Span[] = [];
    for (const [from, to] of enumerateRanges(segmented, classes)) {
      const { group, score } = this.scoreRange(segmented, from, to, classes, wordScores);
      const span: Span = [tokens.starts[from], tokens.ends[to - 1]];
      if (score >= minEntityScore && group !== 0) annotations.push({ group: this.seeds.groups[group], spans: [span] });
      else if (score >= minUncertainScore) unlabelled.push(span);
    }
    return { id, text, annotations, unlabelled };
  }

  private scoreRange(
    segmented: SegmentedText,
    from: number,
    to: number,
    classes: string,
    wordScores: readonly GroupScore[],
  ): GroupScore {
    const { tokens, abbreviations } = segmented;
    const longForm = abbreviations.find(from, to)?.long;
    if (longForm !== undefined) {
      const nameScore = this.scoreName(tokens, longForm.from, longForm.to);
      const { group, score } = nameScore ?? wordScores[this.patterns.isHeadFirst ? longForm.from : longForm.to - 1];
      return { group, score: Math.max(minUncertainScore, score) };
    }
    if (to - from === 1) return wordScores[from];
    return this.scoreName(tokens, from, to) ?? this.scorePhrase(classes.slice(from, to), wordScores.slice(from, to));
  }

  private scoreWord(tokens: Tokens, token: number, letter: string): GroupScore {
    if (!isContentClass(letter)) return zeroScore;
    const isAcronym = (getFlags(tokens, token) & tokenFlag.acronym) !== 0;
    if (!isAcronym && getFoldedWord(tokens, token).length < 3) return zeroScore;
    const support = this.getSeedSupport(tokens, token, token + 1);
    const scores = this.evidence
      .getScores(tokens.words[token])
      .map((evidence, group) => computeWordScore(this.seeds.groups[group], letter, evidence, support[group] ?? 0));
    const best = selectBestGroup(scores);
    return isAcronym ? { ...best, score: Math.max(minUncertainScore, best.score) } : best;
  }

  private scoreName(tokens: Tokens, from: number, to: number): GroupScore | undefined {
    const support = this.getSeedSupport(tokens, from, to);
    if (support.length === 0) return undefined;
    const head = this.evidence.getScores(tokens.words[this.patterns.isHeadFirst ? from : to - 1]);
    return selectBestGroup(
      head.map((evidence, group) =>
        support[group] === undefined ? 0 : Math.max(minUncertainScore, evidence + support[group]),
      ),
    );
  }

  /** A disorder with an adjective is still a disorder. Other phrases whose head is an entity are uncertain. */
  private scorePhrase(classes: string, wordScores: readonly GroupScore[]): GroupScore {
    const { modified, extended, isHeadFirst } = this.patterns;
    const [head, modifier] = isHeadFirst
      ? [wordScores[0], wordScores[wordScores.length - 1]]
      : [wordScores[wordScores.length - 1], wordScores[0]];
    if (head.score < minEntityScore || !extended.test(classes)) return zeroScore;
    const group = this.seeds.groups[head.group];
    const uncertainScore = { ...head, score: minUncertainScore };
    if (!modified.test(classes))
      return group === "DISO" && modifier.score >= minEntityScore ? uncertainScore : zeroScore;
    // The modifier of a living being usually describes an event, as in "patients treated".
    return group === "DISO" ? head : group === "LIVB" ? zeroScore : uncertainScore;
  }

  /** By group index, and only for the groups of the seeds that these tokens match. */
  private getSeedSupport(tokens: Tokens, from: number, to: number): number[] {
    const support: number[] = [];
    for (const { name, matchType } of this.seeds.lexicon.lookUp(tokens, from, to)) {
      if (this.seeds.isInOtherGroup(name)) continue;
      support[this.seeds.groupByName[name]] ??= matchType === "stem" ? stemMatchBonus : nameMatchBonus;
    }
    return support;
  }
}

/** Scores a word of the class `letter` as an entity of `group`. */
function computeWordScore(group: string, letter: string, evidence: number, support: number): number {
  const score = evidence + support;
  // Any unusual spelling resembles a chemical's, and an abstract name is often a common word, such as "risk".
  const isUnreliable =
    group === "CHEM" ? support < nameMatchBonus : abstractGroups.has(group) && evidence < minAbstractEvidence;
  if (isUnreliable) return Math.min(score, minUncertainScore);
  if (letter === wordClass.noun) return score;
  if (letter === wordClass.verb) return score - verbPenalty;
  // "Renal" names the kidney, while most other adjectives only qualify an entity.
  return score + (group === "ANAT" ? anatomicalAdjectiveBonus : -adjectivePenalty);
}

/** Yields the ranges within a sentence that start and end with a content word. */
function* enumerateRanges({ bounds }: SegmentedText, classes: string): Generator<[from: number, to: number]> {
  for (let sentence = 1; sentence < bounds.length; sentence++) {
    for (let from = bounds[sentence - 1]; from < bounds[sentence]; from++) {
      if (!isContentClass(classes[from])) continue;
      for (let to = from + 1; to <= Math.min(bounds[sentence], from + maxTermLength); to++) {
        if (isContentClass(classes[to - 1])) yield [from, to];
      }
    }
  }
}

function selectBestGroup(scores: readonly number[]): GroupScore {
  const score = Math.max(...scores);
  return { group: scores.indexOf(score), score };
}
