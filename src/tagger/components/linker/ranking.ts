import { sortShortList } from "../../../core/collections.ts";
import { hashText } from "../../../core/hash.ts";
import { normalizeCase, stripAccents } from "../../../core/normalize.ts";
import { scopes } from "../../../terminology/lexicon.ts";
import type { MatchType } from "../../../terminology/match-type.ts";
import { Paraphraser } from "../../../terminology/paraphraser.ts";
import { isSingleAcronym } from "../../../terminology/phrase.ts";
import { computeEditDistance } from "../../../terminology/spellings.ts";
import { groupBitCount, type Vocabulary } from "../../../terminology/vocabulary.ts";
import { getAntonymId } from "../../../text/languages/antonyms.ts";
import type { LanguageCode } from "../../../text/languages/language.ts";
import { singularize, stemWord } from "../../../text/normal-form.ts";
import { Tokenizer, type Tokens } from "../../../text/tokens.ts";
import type { WordTable } from "../../../text/words.ts";
import type { ConceptLink } from "../../entity.ts";
import { FuzzyQueryBuilder } from "./fuzzy-query.ts";

const scoreByMatchType: Readonly<Record<MatchType, number>> = {
  exact: 0.99,
  case: 0.985,
  accents: 0.98,
  punctuation: 0.97,
  plural: 0.94,
  "word order": 0.92,
  stem: 0.8,
};
const scoreByScope: Readonly<Record<(typeof scopes)[number], number>> = {
  label: 1,
  exact: 0.98,
  narrow: 0.7,
  broad: 0.6,
  related: 0.7,
};
const paraphraseFactor = 0.92;
const groupMismatchFactor = 0.6;
/** A name of the mention's group with this score can be linked, and so excludes concepts outside the ten groups. */
const minGroupMatchScore = 0.5;
const differentWordFactor = 0.6;
/** Paraphrases and fuzzy search are skipped if every source has a name with this score. */
const goodMatchScore = 0.75;
/** The score of a fuzzy match that covers every word. */
const fuzzyMatchScore = 0.78;
/** The lower bound of `minOverlap`, even where `minMatchScore` is 0. */
const minFuzzyOverlap = 0.35;
/** Matches a word that is too long for an acronym or an article, and that `normalizeCase` only lowercases. */
const longWordPattern = /^[a-zà-åç-öù-ü]{6,100}$/i;

/** A candidate concept for a mention, with its best-matching name. */
export interface CandidateConcept {
  readonly concept: number;
  readonly name: number;
  /** The score of the name, before normalization over the competing candidates. */
  readonly matchScore: number;
  readonly kind: ConceptLink["match"]["kind"];
  /** The paraphrase that matched, if the mention itself did not. */
  readonly via: string | undefined;
}

/** Ranks a mention's candidate concepts: by exact names, normalized names, paraphrases, then fuzzy search. */
export class ConceptRanker {
  private readonly vocabulary: Vocabulary;
  private readonly lang: LanguageCode;
  private readonly minOverlap: number;
  private readonly paraphraser: Paraphraser;
  private readonly paraphraseTokenizer: Tokenizer;
  /** Created when the first mention needs a fuzzy search. */
  private queryBuilder: FuzzyQueryBuilder | undefined = undefined;

  constructor(vocabulary: Vocabulary, lang: LanguageCode, table: WordTable, minMatchScore: number) {
    this.vocabulary = vocabulary;
    this.lang = lang;
    this.minOverlap = Math.max(minFuzzyOverlap, Math.sqrt(minMatchScore / fuzzyMatchScore));
    this.paraphraser = new Paraphraser(lang, table);
    this.paraphraseTokenizer = new Tokenizer(table);
  }

  /**
   * Returns the candidates, best first. `groupMask` has the vocabulary's groups that are compatible with the mention's.
   */
  rank(mention: Tokens, groupMask: number): CandidateConcept[] {
    const candidates: CandidateConcept[] = [];
    this.addNameMatches(candidates, mention, groupMask, mention, undefined);
    if (!this.hasGoodMatchInEverySource(candidates, groupMask)) {
      for (const text of this.paraphraser.generateParaphrases(mention)) {
        if (this.isUnknownWord(text)) continue;
        this.addNameMatches(candidates, mention, groupMask, this.paraphraseTokenizer.tokenize(text), text);
      }
      if (!this.hasGoodMatchInEverySource(candidates, groupMask) && !isSingleAcronym(mention, 0, mention.count))
        this.addFuzzyMatches(candidates, mention, groupMask);
    }
    return candidates.length < 2
      ? candidates
      : this.selectBestPerConcept(this.excludeOtherGroup(candidates, groupMask));
  }

  /**
   * Whether `text` is one word that no name has. Most respellings are, and tokenizing one would add it to the word table
   * that every component indexes.
   */
  private isUnknownWord(text: string): boolean {
    return longWordPattern.test(text) && this.vocabulary.stems.getStemIndex(hashText(stemWord(text.toLowerCase()))) < 0;
  }

  /** Adds the names that match `phrase`, which is `mention` itself or else its paraphrase `via`. */
  private addNameMatches(
    candidates: CandidateConcept[],
    mention: Tokens,
    groupMask: number,
    phrase: Tokens,
    via: string | undefined,
  ): void {
    for (const { name, matchType } of this.vocabulary.lexicon.lookUp(phrase, 0, phrase.count)) {
      const similarity = (via === undefined ? 1 : paraphraseFactor) * scoreByMatchType[matchType];
      candidates.push(this.createCandidate(mention, groupMask, name, similarity, matchType, via));
    }
  }

  private addFuzzyMatches(candidates: CandidateConcept[], mention: Tokens, groupMask: number): void {
    const { fuzzy } = this.vocabulary;
    this.queryBuilder ??= new FuzzyQueryBuilder(this.lang, fuzzy, this.minOverlap);
    const similarNames = fuzzy.search(this.queryBuilder.buildQuery(mention), this.minOverlap);
    for (const { name, queryCoverage, nameCoverage, hasSameDiscriminators } of similarNames) {
      const similarity =
        fuzzyMatchScore * (queryCoverage * nameCoverage) ** 2 * (hasSameDiscriminators ? 1 : differentWordFactor);
      candidates.push(this.createCandidate(mention, groupMask, name, similarity, "similar", undefined));
    }
  }

  private createCandidate(
    mention: Tokens,
    groupMask: number,
    name: number,
    similarity: number,
    kind: CandidateConcept["kind"],
    via: string | undefined,
  ): CandidateConcept {
    const isApproximate = kind === "stem" || kind === "similar";
    const isOtherWord =
      isApproximate && (this.isDifferentWord(mention, name) || this.hasTruncatedQualifier(mention, name));
    const matchScore = similarity * this.getNameWeight(name, groupMask) * (isOtherWord ? differentWordFactor : 1);
    return { concept: this.vocabulary.conceptByName[name], name, matchScore, kind, via };
  }

  /** Removes the concepts outside the ten groups if a group-compatible candidate reaches `minGroupMatchScore`. */
  private excludeOtherGroup(candidates: CandidateConcept[], groupMask: number): CandidateConcept[] {
    const isExcluded = ({ name }: CandidateConcept): boolean =>
      this.vocabulary.isInOtherGroup(name) && this.hasGroupMismatch(name, groupMask);
    if (!candidates.some(isExcluded)) return candidates;
    const hasGroupMatch = candidates.some(
      ({ name, matchScore }) => matchScore >= minGroupMatchScore && !this.hasGroupMismatch(name, groupMask),
    );
    return hasGroupMatch ? candidates.filter((candidate) => !isExcluded(candidate)) : candidates;
  }

  private hasGroupMismatch(name: number, groupMask: number): boolean {
    const group = this.vocabulary.groupByName[name];
    return group < groupBitCount
      ? group !== 0 && (groupMask & (1 << group)) === 0
      : this.vocabulary.isInOtherGroup(name);
  }

  private selectBestPerConcept(candidates: CandidateConcept[]): CandidateConcept[] {
    const { ids } = this.vocabulary.concepts;
    const best = sortShortList(candidates, (a, b) => a.concept - b.concept || b.matchScore - a.matchScore).filter(
      ({ concept, matchScore }, index) => matchScore > 0 && (index === 0 || concept !== candidates[index - 1].concept),
    );
    return sortShortList(
      best,
      (a, b) => b.matchScore - a.matchScore || (ids.get(a.concept) < ids.get(b.concept) ? -1 : 1),
    );
  }

  private getNameWeight(name: number, groupMask: number): number {
    const { groupByName, scopeByName, certaintyByName } = this.vocabulary;
    return (
      certaintyByName[name] *
      scoreByScope[scopes[scopeByName[name]]] *
      (this.hasGroupMismatch(name, groupMask) ? groupMismatchFactor : groupByName[name] === 0 ? 0.99 : 1)
    );
  }

  /**
   * For a single word, a shared stem is not sufficient: "céphalique" is not "céphalée". A brand name, which
   * vocabularies write in upper case, has no variants.
   */
  private isDifferentWord({ table, words, count }: Tokens, name: number): boolean {
    const { stems, lexicon } = this.vocabulary;
    if (count > 1 || stems.getStemCount(name) > 1) return false;
    const text = lexicon.names.get(name);
    if (text === text.toUpperCase()) return true;
    const hasSameStem = stems.stems[stems.starts[name]] === stems.getStemIndex(table.stemHashes[words[0]]);
    if (!hasSameStem) return false;
    const distance = computeEditDistance(table.singularForms[words[0]], singularize(stripAccents(normalizeCase(text))));
    // At distance 0 the lexicon has already matched the name, or has rejected it for its accents: "côté" and "côte".
    return distance === 0 || distance > 2;
  }

  /**
   * Whether the name has a qualifier with an antonym, of which the mention has only the stem: "Chron disease" is not
   * "chronic disease".
   */
  private hasTruncatedQualifier({ table, words, count }: Tokens, name: number): boolean {
    const text = this.vocabulary.lexicon.names.get(name).toLowerCase();
    for (let token = 0; token < count; token++) {
      const singular = table.singularForms[words[token]];
      if (singular.length <= 3 || !text.includes(singular)) continue;
      const extension = text.split(" ").find((nameWord) => nameWord !== singular && nameWord.startsWith(singular));
      if (extension !== undefined && getAntonymId(extension) !== getAntonymId(singular)) return true;
    }
    return false;
  }

  /** Whether each source with a compatible group has a candidate that reaches `goodMatchScore`. */
  private hasGoodMatchInEverySource(candidates: readonly CandidateConcept[], groupMask: number): boolean {
    const { vocabulary } = this;
    for (let source = 0; source < vocabulary.sources.length; source++) {
      let isMatched = (vocabulary.sources[source].groupMask & (groupMask | 1)) === 0;
      for (const { name, matchScore } of candidates)
        isMatched ||= matchScore >= goodMatchScore && vocabulary.getSource(name) === source;
      if (!isMatched) return false;
    }
    return true;
  }
}
