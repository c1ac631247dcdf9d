import { appendItem, emptyList, sortShortList } from "../../core/collections.ts";
import type { LanguageCode } from "../../text/languages/language.ts";
import { singularize } from "../../text/normal-form.ts";
import { gapKind, getFoldedWord, getText, type TokenRange, type Tokens } from "../../text/tokens.ts";
import { tokenFlag, type WordTable } from "../../text/words.ts";
import { scopes } from "../lexicon.ts";
import type { Vocabulary } from "../vocabulary.ts";
import type { IndexedName, NameIndex } from "./name-index.ts";
import { PhraseReader, type PhraseTerm } from "./reader.ts";
import { SentenceReadings, typoFactor } from "./readings.ts";
import { type Alignment, selectAlignments } from "./selection.ts";
import { SenseAnalyser, type WordSense } from "./senses.ts";
import { endsHyphenatedWord, isSite, isWholeName, scorePredicate, scoreSyntax } from "./syntax.ts";

/** Whether a lowercase word names a disorder even without context. */
export type WordFilter = (word: string) => boolean;

export interface PhraseMatch extends TokenRange {
  /** The name's index in the vocabulary. */
  readonly name: number;
  /** An estimate of the probability that the text means the name's concept. */
  readonly score: number;
  /** The words that matched, if some are outside the range. */
  readonly via: string | undefined;
}

interface Sentence {
  readonly terms: readonly PhraseTerm[];
  /** `terms`, then those of the heading. */
  readonly allTerms: readonly PhraseTerm[];
}

const exactScore = 0.95;
/** A match reports the square of its alignment's score, which is closer to its precision. This one gives 0.5. */
const minScore = 0.71;
/** For another word with the same term, such as "renal" for "kidney". */
const variantFactor = 0.96;
/** A one-word name has no other word to confirm a variant: "cancer" need not be a carcinoma. */
const singleVariantFactor = 0.91;
const impliedFactor = 0.9;
const looseScopeFactor = 0.93;
const minVariantLength = 8;
/** The most terms between a name's word and its anchor. */
const maxDistance = 8;
/** Added to the distance of a word outside the anchor's segment. The heading is preferred to such a word. */
const segmentDistance = 5;
const maxHeadingLength = 5;

/**
 * Finds names as sets of terms within a sentence, in any order: with other inflections, derivations and synonyms, across
 * small gaps and coordination, and with the site given by a heading.
 */
export class PhraseMatcher {
  private readonly vocabulary: Vocabulary;
  private readonly index: NameIndex;
  private readonly analyser: SenseAnalyser;
  private readonly reader: PhraseReader;
  private readonly isUnambiguous: WordFilter;
  /** Those of the current sentence. */
  private readonly readings: SentenceReadings;

  constructor(
    vocabulary: Vocabulary,
    index: NameIndex,
    lang: LanguageCode,
    table: WordTable,
    isUnambiguous: WordFilter,
  ) {
    this.isUnambiguous = isUnambiguous;
    this.vocabulary = vocabulary;
    this.index = index;
    this.analyser = new SenseAnalyser(lang);
    this.reader = new PhraseReader(this.analyser, table);
    this.readings = new SentenceReadings(index, this.analyser);
  }

  /** `bounds` has the first token of each sentence, then the number of tokens. The matches nest, and never cross. */
  findMatches(tokens: Tokens, bounds: readonly number[]): PhraseMatch[] {
    const matches: PhraseMatch[] = [];
    let heading: readonly PhraseTerm[] = [];
    let headingEnd = -1;
    for (let sentence = 1; sentence < bounds.length; sentence++) {
      const [start, end] = [bounds[sentence - 1], bounds[sentence]];
      // A heading applies to the rest of its line, or to the next line if it ends its own.
      if (tokens.gaps[start] >= gapKind.lineBreak && start !== headingEnd) heading = [];
      const colon = findHeadingColon(tokens, start, end);
      if (colon >= 0) {
        const terms = this.reader.readTerms(tokens, start, colon);
        heading = terms.filter(isSite);
        headingEnd = colon + 1;
        this.matchTerms(tokens, terms, [], matches);
      }
      this.matchTerms(tokens, this.reader.readTerms(tokens, Math.max(start, headingEnd), end), heading, matches);
    }
    return matches;
  }

  private matchTerms(
    tokens: Tokens,
    terms: readonly PhraseTerm[],
    heading: readonly PhraseTerm[],
    matches: PhraseMatch[],
  ): void {
    const allTerms = heading.length === 0 ? terms : [...terms, ...heading];
    this.readings.load(allTerms);
    const alignments: Alignment[] = [];
    const sentence = { terms, allTerms };
    for (const name of this.index.findContainedNames(this.readings)) this.alignName(name, sentence, alignments);
    if (alignments.every(({ needsContext }) => needsContext)) return;
    for (const { from, to, alignment } of selectAlignments(terms, alignments)) {
      const { name, score, positions, headingTerms } = alignment;
      const isPartial =
        headingTerms.length > 0 || terms[positions[0]].from < from || terms[positions[positions.length - 1]].to > to;
      const via = isPartial
        ? formatTerms(tokens, [...headingTerms, ...positions.map((position) => terms[position])])
        : undefined;
      matches.push({ from, to, name, score: Math.round(100 * score ** 2) / 100, via });
    }
  }

  /** Appends an alignment for each occurrence of the name. */
  private alignName(name: IndexedName, sentence: Sentence, alignments: Alignment[]): void {
    const { terms, allTerms } = sentence;
    const { readings } = this;
    const [firstSense] = name.senses;
    for (
      let reading = readings.firstReadings[name.anchorTermId];
      reading !== 0;
      reading = readings.nextReadings[reading]
    ) {
      const anchor = readings.positions[reading];
      const factor = readings.getFactor(reading);
      if (anchor >= terms.length || factor === 0) continue;
      const needsContext = name.senses.length === 1 && !this.isMention(firstSense, sentence, anchor, factor);
      if (needsContext && (!canBeDisorder(firstSense) || terms[anchor].sense.word !== firstSense.word)) continue;
      const alignment =
        this.alignAt(name, sentence, anchor, terms.length, needsContext) ??
        (allTerms.length > terms.length
          ? this.alignAt(name, sentence, anchor, allTerms.length, needsContext)
          : undefined);
      if (alignment !== undefined) alignments.push(alignment);
    }
  }

  /** Matches the name with the words nearest to `anchor`, among the first `wordCount`. */
  private alignAt(
    { name, senses, termIds, hasSeparator }: IndexedName,
    { terms, allTerms }: Sentence,
    anchor: number,
    wordCount: number,
    needsContext: boolean,
  ): Alignment | undefined {
    const { readings } = this;
    let score = exactScore * this.getNameWeight(name);
    const maxVariantFactor = senses.length === 1 ? singleVariantFactor : variantFactor;
    const matched: number[] = [];
    let missingMask = 0;
    for (let index = 0; index < termIds.length; index++) {
      const reading = this.findNearest(termIds[index], anchor, terms, wordCount, matched);
      if (reading === 0) {
        missingMask |= 1 << index;
        continue;
      }
      const position = readings.positions[reading];
      if (allTerms[position].sense.form !== senses[index].form)
        score *= Math.min(maxVariantFactor, readings.getFactor(reading));
      matched.push(position);
    }
    if (missingMask !== 0) {
      const isAbsent = (termId: number, index: number): boolean =>
        (missingMask & (1 << index)) !== 0 && !readings.isImplied(termId, matched);
      if (matched.length < 2 || termIds.some(isAbsent)) return undefined;
      score *= impliedFactor;
    }
    if (score < minScore) return undefined;
    const positions: number[] = [];
    let headingTerms: readonly PhraseTerm[] = emptyList;
    for (const position of matched) {
      if (position < terms.length) positions.push(position);
      else headingTerms = appendItem(headingTerms, allTerms[position]);
    }
    sortShortList(positions, (a, b) => a - b);
    // A name that has only sites, such as "bony nose", is not the phrase "nasal bone".
    if (score < exactScore * variantFactor && senses.every(({ role }) => role === "site")) return undefined;
    score *= scoreSyntax(terms, positions, hasSeparator && isWholeName(terms, matched, positions));
    if (headingTerms.length > 0) score *= scorePredicate(terms, positions);
    if (score < minScore) return undefined;
    return { name, concept: this.vocabulary.conceptByName[name], needsContext, positions, headingTerms, score };
  }

  /** Returns the reading of the term that is nearest to `anchor` and whose position is not in `used`, or 0. */
  private findNearest(
    termId: number,
    anchor: number,
    terms: readonly PhraseTerm[],
    wordCount: number,
    used: readonly number[],
  ): number {
    const { readings } = this;
    let nearest = 0;
    let minDistance = maxDistance + segmentDistance;
    for (let reading = readings.firstReadings[termId]; reading !== 0; reading = readings.nextReadings[reading]) {
      const position = readings.positions[reading];
      if (position >= wordCount) break;
      if (readings.getFactor(reading) === 0 || used.includes(position)) continue;
      if (position >= terms.length) return minDistance > segmentDistance ? reading : nearest;
      const gap = Math.abs(position - anchor);
      const distance = gap + (terms[position].segment === terms[anchor].segment ? 0 : segmentDistance);
      if (gap > maxDistance || distance > minDistance) continue;
      nearest = reading;
      minDistance = distance;
    }
    return nearest;
  }

  /**
   * Whether the word at `position`, whose reading has `factor`, mentions a one-term name. A common word must be an item of
   * a list under a heading.
   */
  private isMention(name: WordSense, { terms, allTerms }: Sentence, position: number, factor: number): boolean {
    const { sense } = terms[position];
    // Two descriptors are synonyms only in context.
    const isSynonym = sense.term !== name.term && factor !== typoFactor;
    if (isSynonym || !canBeDisorder(sense)) return false;
    if (sense.word === "") return true;
    const isUnderHeading = allTerms.length > terms.length;
    if (sense.form === name.form)
      return isUnderHeading || this.isUnambiguous(sense.word) || this.analyser.isTechnical(sense);
    if (isUnderHeading && this.analyser.isTechnical(name)) return true;
    if (endsHyphenatedWord(terms, position)) return false;
    // A predicate, as in "she is obese", describes the patient.
    const endsSegment = terms[position + 1]?.segment !== terms[position].segment;
    const isPredicate = endsSegment && name.isNoun && !this.analyser.hasCommonSuffix(sense);
    if ((isPredicate || this.analyser.hasDisorderAdjectiveSuffix(sense)) && this.analyser.isBuiltinDisorder(name))
      return true;
    // The root of a name is not its adjective: "neutrophil" and "neutrophilia".
    if (!sense.isAdjective && name.word.startsWith(singularize(sense.word))) return false;
    // A short word often has the stem of an unrelated one: "clones" and "clonus".
    if (sense.word.length < minVariantLength) return false;
    return this.isUnambiguous(sense.word) || (this.analyser.isTechnical(name) && !this.analyser.hasCommonSuffix(sense));
  }

  private getNameWeight(name: number): number {
    const { scopeByName, certaintyByName } = this.vocabulary;
    const scope = scopes[scopeByName[name]];
    return certaintyByName[name] * (scope === "label" ? 1 : scope === "exact" ? 0.995 : looseScopeFactor);
  }
}

function canBeDisorder({ role, isNoun }: WordSense): boolean {
  return role === "other" || (role === "descriptor" && isNoun);
}

/** Returns the colon that ends a short label at `start`, or -1. */
function findHeadingColon(tokens: Tokens, start: number, end: number): number {
  for (let token = start + 1; token < Math.min(end, start + maxHeadingLength + 1); token++)
    if (tokens.flags[token] & tokenFlag.punctuation && getFoldedWord(tokens, token) === ":") return token;
  return -1;
}

/** The terms of a compound share their token. */
function formatTerms(tokens: Tokens, terms: readonly PhraseTerm[]): string {
  const distinct = terms.filter(({ from }, index) => from !== terms[index - 1]?.from);
  return distinct.map(({ from, to }) => getText(tokens, from, to)).join(" ");
}
