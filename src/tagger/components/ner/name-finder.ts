import { codePatterns, getCode } from "../../../terminology/builtin/code-systems.ts";
import { type PhraseMatch, PhraseMatcher } from "../../../terminology/phrases/matcher.ts";
import { NameIndex } from "../../../terminology/phrases/name-index.ts";
import type { Vocabulary } from "../../../terminology/vocabulary.ts";
import type { LanguageCode } from "../../../text/languages/language.ts";
import { maxSentenceLength } from "../../../text/sentences.ts";
import { type TokenRange, tokenize } from "../../../text/tokens.ts";
import { tokenFlag, type WordTable } from "../../../text/words.ts";
import { compareTokenRanges, type Doc, type DocEntity } from "../../doc.ts";
import type { PredictedMention } from "../../entity.ts";
import { findOmittedNames } from "./exact-names.ts";
import type { AnyTaggerModel } from "./recognisers.ts";
import { hasConflict } from "./selection.ts";
import { getGroupClass, groupClassCount, groupHeads, WordPriorPredictor } from "./word-priors.ts";

const disorderGroup = "DISO";
/** A larger source would take seconds to index at each start. */
export const maxSourceSize = 150_000;
const sampleSize = 200;
/** A one-word name with a lower probability of being a disorder is left to the recognizer, which reads its context. */
const minDisorderProbability = 0.4;

/** An index does not depend on the word table, so it outlives the pipeline. */
const indexesByVocabulary = new WeakMap<Vocabulary, Map<string, NameIndex>>();

/**
 * Adds the user's names of disorders to the recognizer's entities. Those of a vocabulary of disorders, such as HPO, are
 * matched as sets of terms. Those of any other, such as MeSH, are matched exactly.
 */
export class NameFinder {
  private readonly table: WordTable;
  private readonly vocabulary: Vocabulary;
  private readonly predictor: WordPriorPredictor | undefined;
  /** The model's group for disorders, if it has one. */
  private readonly group: string | undefined;
  private readonly canNest: boolean;
  private readonly lang: LanguageCode;
  /** The sources whose names are matched as sets of terms. */
  private readonly sources: readonly number[] = [];
  /** One for each of `sources`, created for the first document. */
  private matchers: readonly PhraseMatcher[] | undefined;
  private readonly probabilityByWord = new Map<string, number>();

  /** `matchesAllSources` skips `isDisorderSource`, for a vocabulary that has been validated. */
  constructor(model: AnyTaggerModel, table: WordTable, vocabulary: Vocabulary, matchesAllSources = false) {
    this.lang = model.lang;
    this.table = table;
    this.vocabulary = vocabulary;
    this.group = model.groups[model.umlsGroups.indexOf(disorderGroup)];
    this.canNest = "nesting" in model && model.nesting !== "flat";
    if (!("wordPriors" in model) || this.group === undefined) return;
    this.predictor = new WordPriorPredictor(model.wordPriors);
    this.sources = [...vocabulary.sources.keys()].filter(
      (source) => matchesAllSources || this.isDisorderSource(source),
    );
  }

  addEntities(doc: Doc, minScore: number): void {
    const { group, lang, table, vocabulary } = this;
    if (group === undefined || this.predictor === undefined) return;
    this.matchers ??= this.sources.map(
      (source) => new PhraseMatcher(vocabulary, loadIndex(vocabulary, source, lang), lang, table, this.isDisorder),
    );
    const { matchers } = this;
    if (matchers.length > 0) doc.matchedSources = this.sources;
    const matches = matchers
      .flatMap((matcher) => matcher.findMatches(doc.tokens, doc.bounds))
      .filter((match) => match.score >= minScore && !isShortForm(doc, match));
    if (matches.length > 0) this.addMatches(doc, matches, group);
    if (matchers.length === vocabulary.sources.length) return;
    const omitted = findOmittedNames(doc, vocabulary, disorderGroup, group).filter(({ score }) => score >= minScore);
    if (omitted.length > 0) this.addMentions(doc, omitted);
  }

  /** A mention that conflicts with an entity is not added: the recognizer has read its words in another sense. */
  private addMentions(doc: Doc, mentions: readonly PredictedMention[]): void {
    const index = new RangeIndex(this.canNest);
    for (const entity of doc.entities) index.add(entity);
    for (const mention of mentions)
      if (!index.hasConflict(mention)) doc.entities.push(doc.createEntity(mention, mention.score));
    doc.entities.sort(compareTokenRanges);
  }

  /** A match replaces the entities that it conflicts with. */
  private addMatches(doc: Doc, matches: PhraseMatch[], group: string): void {
    const index = new RangeIndex(this.canNest);
    const added: DocEntity[] = [];
    const scoreByRange = new Map(
      doc.entities.map((entity) => [getRangeKey(entity), entity.group === group ? entity.score : 0]),
    );
    for (const [key, nameMatches] of Map.groupBy(matches.sort(compareTokenRanges), getRangeKey)) {
      const [{ from, to }] = nameMatches;
      if (index.hasConflict({ from, to })) continue;
      const score = Math.max(scoreByRange.get(key) ?? 0, ...nameMatches.map(({ score }) => score));
      const entity = doc.createEntity({ from, to, group }, score, nameMatches);
      added.push(entity);
      index.add(entity);
    }
    doc.entities = [...doc.entities.filter((entity) => !index.hasConflict(entity)), ...added].sort(compareTokenRanges);
  }

  /** A source with no group is one of disorders if most of a sample of its names have a word for a disorder. */
  isDisorderSource(source: number): boolean {
    const { vocabulary } = this;
    const { nameCount, groupMask } = vocabulary.sources[source];
    if (nameCount === 0 || nameCount > maxSourceSize) return false;
    // The linker accepts no approximate match to ICD-10, whose paraphrases the built-in terminology has.
    const { ids, sourceByConcept } = vocabulary.concepts;
    if (codePatterns.ICD10.test(getCode(ids.get(sourceByConcept.indexOf(source))))) return false;
    if (groupMask !== 1) return groupMask === vocabulary.getGroupMask(disorderGroup);
    const step = Math.ceil(nameCount / sampleSize);
    let margin = 0;
    for (let name = 0; name < vocabulary.size; name += step) {
      if (vocabulary.getSource(name) !== source) continue;
      margin += vocabulary.lexicon.names.get(name).toLowerCase().split(" ").some(this.isDisorder) ? 1 : -1;
    }
    return margin > 0;
  }

  /** Whether the word names a disorder, judging by its spelling. */
  private readonly isDisorder = (word: string): boolean =>
    this.probabilityByWord.getOrInsertComputed(word, this.predictWord) >= minDisorderProbability;

  private readonly predictWord = (word: string): number => {
    const { words, count } = tokenize(word, this.table);
    if (this.predictor === undefined || count === 0) return 0;
    this.predictor.predict(this.table, words[count - 1]);
    return this.predictor.groupProbabilities[groupHeads.asName * groupClassCount + getGroupClass(disorderGroup)];
  };
}

/** Finds the ranges that a new one equals or crosses or, unless `canNest`, overlaps. */
class RangeIndex {
  private readonly canNest: boolean;
  private readonly rangesByToken = new Map<number, TokenRange[]>();

  constructor(canNest: boolean) {
    this.canNest = canNest;
  }

  add(range: TokenRange): void {
    for (let token = range.from; token < range.to; token++) this.rangesByToken.getOrInsert(token, []).push(range);
  }

  hasConflict(range: TokenRange): boolean {
    for (let token = range.from; token < range.to; token++)
      if (this.rangesByToken.get(token)?.some((other) => hasConflict(range, other, this.canNest))) return true;
    return false;
  }
}

/** The sense of a short form depends on its context. */
function isShortForm({ tokens, abbreviations }: Doc, { from, to, via }: PhraseMatch): boolean {
  const isAcronym = to === from + 1 && via === undefined && (tokens.flags[from] & tokenFlag.acronym) !== 0;
  return isAcronym || abbreviations.find(from, to) !== undefined;
}

function loadIndex(vocabulary: Vocabulary, source: number, lang: LanguageCode): NameIndex {
  return indexesByVocabulary
    .getOrInsert(vocabulary, new Map())
    .getOrInsertComputed(`${lang} ${source}`, () => new NameIndex(vocabulary, source, lang));
}

function getRangeKey({ from, to }: TokenRange): number {
  return from * maxSentenceLength + (to - from);
}
