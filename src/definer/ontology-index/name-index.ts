import { trackAllocation } from "../../core/memory.ts";
import { normalizeCase } from "../../core/normalize.ts";
import { buildPostings } from "../../ml/postings.ts";
import { computeIdf } from "../../ml/tf-idf.ts";
import { findTopK } from "../../ml/top-k.ts";
import type { Ontology } from "../../owl/model/ontology.ts";
import type { Id } from "../../owl/model/syntax.ts";
import { isUsableIn, type LocalizedText, selectByLanguage } from "../../owl/model/term.ts";
import type { Scope } from "../../terminology/lexicon.ts";
import { computeBagKey } from "../../terminology/phrase.ts";
import type { LanguageCode } from "../../text/languages/language.ts";
import { MentionFinder } from "../parsing/mentions.ts";
import { noWord, type Word, type WordInterner } from "../parsing/word-interner.ts";

/** The minimum fraction of a name's weight that a text must contain for an approximate match. */
const minCoverage = 0.4;

/**
 * Returns the names of `id` in `language` or with no language tag, label first. The label falls back to any language.
 */
export function getEntityNames(ontology: Ontology, id: Id, language: LanguageCode): { text: string; scope: Scope }[] {
  const { labels, synonyms } = ontology.getTerm(id);
  const label = ontology.label(id, language);
  const names: { text: string; scope: Scope }[] = label === undefined ? [] : [{ text: label, scope: "label" }];
  const isUsableSynonym = (name: LocalizedText): boolean => name.text !== label && isUsableIn(name, language);
  for (const otherLabel of labels)
    if (isUsableSynonym(otherLabel)) names.push({ text: otherLabel.text, scope: "exact" });
  for (const synonym of synonyms) if (isUsableSynonym(synonym)) names.push(synonym);
  return names;
}

/**
 * Returns `getEntityNames` for the members of `entities`, except that a label in another language is omitted where it
 * is also a name in `language`: in English, "pain"@fr does not compete with "pain"@en.
 */
export function createNameLookup(
  ontology: Ontology,
  entities: readonly Id[],
  language: LanguageCode,
): (entity: Id) => ReturnType<typeof getEntityNames> {
  const foreignLabels = new Map<Id, string>();
  for (const entity of entities) {
    const label = selectByLanguage(ontology.getTerm(entity).labels, language);
    if (label !== undefined && !isUsableIn(label, language)) foreignLabels.set(entity, normalizeCase(label.text));
  }
  const unambiguous = new Set(foreignLabels.values());
  for (const entity of foreignLabels.size > 0 ? entities : []) {
    const { labels, synonyms } = ontology.getTerm(entity);
    for (const name of [...labels, ...synonyms.filter(({ scope }) => scope === "exact")]) {
      if (isUsableIn(name, language)) unambiguous.delete(normalizeCase(name.text));
    }
  }
  return (entity) => {
    const names = getEntityNames(ontology, entity, language);
    const label = foreignLabels.get(entity);
    return label === undefined || unambiguous.has(label) ? names : names.slice(1);
  };
}

/** Indexes the names of the non-obsolete classes as sets of words, for exact and approximate matching. */
export class NameIndex {
  readonly finder: MentionFinder;
  /** Indexed by name. */
  readonly words: (readonly Word[])[] = [];
  readonly bagKeys: number[] = [];
  /** The inverse document frequency of each word. */
  readonly weights: Float32Array;
  /** The names of class `id` have the indices from `starts[id]` to `ends[id]`, label first. */
  readonly starts: Int32Array;
  readonly ends: Int32Array;
  /**
   * Postings of each name under its two rarest words, since an approximate match contains one of them. A word's entries
   * are contiguous, for sequential reads. Each is the class id, the word count, and the words.
   */
  private readonly entries: Int32Array;
  private readonly entryStarts: Int32Array;
  private readonly maxScoreByClass: Float32Array;

  constructor(ontology: Ontology, classes: readonly Id[], vocabulary: WordInterner, language: LanguageCode) {
    this.finder = new MentionFinder(vocabulary.table);
    this.starts = new Int32Array(ontology.syntax.size);
    this.ends = new Int32Array(ontology.syntax.size);
    this.maxScoreByClass = new Float32Array(ontology.syntax.size);
    const getNames = createNameLookup(ontology, classes, language);
    for (const id of classes) {
      trackAllocation(1000);
      this.starts[id] = this.words.length;
      for (const { text, scope } of getNames(id)) this.addName(id, text, scope, vocabulary, language);
      this.ends[id] = this.words.length;
    }
    const classCounts = new Int32Array(vocabulary.size);
    const lastClassByWord = new Int32Array(vocabulary.size);
    for (let nameIndex = 0; nameIndex < this.words.length; nameIndex++) {
      for (const word of this.words[nameIndex]) {
        if (lastClassByWord[word] !== this.finder.classIds[nameIndex]) classCounts[word]++;
        lastClassByWord[word] = this.finder.classIds[nameIndex];
      }
    }
    this.weights = Float32Array.from(classCounts, (count) => computeIdf(count, classes.length));
    const selectRarestWords = (words: readonly Word[]): readonly Word[] =>
      words.length <= 2 ? words : findTopK(words, 2, (word) => this.weights[word]);
    const keys = this.words.map(selectRarestWords);
    const { starts, items } = buildPostings(vocabulary.size, (add) => {
      for (const [nameIndex, words] of this.words.entries()) {
        for (const key of keys[nameIndex]) {
          add(key, this.finder.classIds[nameIndex]);
          add(key, words.length);
          for (const word of words) add(key, word);
        }
      }
    });
    this.entries = items;
    this.entryStarts = starts;
  }

  getWeight(word: Word): number {
    return this.weights[word < this.weights.length ? word : 0];
  }

  getLabelWords(id: Id): readonly Word[] {
    return this.starts[id] < this.ends[id] ? this.words[this.starts[id]] : [];
  }

  /** Returns the `count` classes whose names are best covered by `words`. `presence` weights each word from 0 to 1. */
  findNearestClasses(words: Iterable<Word>, presence: Float32Array, count: number): Id[] {
    const { maxScoreByClass, weights, entries, entryStarts } = this;
    const matchedClasses: Id[] = [];
    for (const word of words) {
      if (word >= weights.length || presence[word] < minCoverage) continue;
      for (let offset = entryStarts[word]; offset < entryStarts[word + 1];) {
        const classId = entries[offset];
        const end = offset + 2 + entries[offset + 1];
        let presentWeight = 0;
        let totalWeight = 0;
        for (offset += 2; offset < end; offset++) {
          presentWeight += weights[entries[offset]] * presence[entries[offset]];
          totalWeight += weights[entries[offset]];
        }
        const coverage = presentWeight / totalWeight;
        if (coverage < minCoverage) continue;

        if (maxScoreByClass[classId] === 0) matchedClasses.push(classId);
        maxScoreByClass[classId] = Math.max(maxScoreByClass[classId], coverage * coverage * Math.sqrt(presentWeight));
      }
    }
    const nearest = findTopK(matchedClasses, count, (id) => maxScoreByClass[id]);
    for (const id of matchedClasses) maxScoreByClass[id] = 0;
    return nearest;
  }

  private addName(id: Id, text: string, scope: Scope, vocabulary: WordInterner, language: LanguageCode): void {
    const tokens = this.finder.add(id, text, scope);
    const words: Word[] = [];
    for (let token = 0; token < tokens.count; token++) {
      const word = vocabulary.internToken(tokens, token, vocabulary.getCues(tokens, token, language));
      if (word !== noWord && !words.includes(word)) words.push(word);
    }
    this.words.push(words);
    this.bagKeys.push(computeBagKey(tokens, 0, tokens.count));
  }
}
