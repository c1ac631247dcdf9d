import sharedTerms from "../../../data/languages/terms.json" with { type: "json" };
import { combineHashes, hashText } from "../../core/hash.ts";
import { stripAccents } from "../../core/normalize.ts";
import { createPostingsFromLists } from "../../ml/postings.ts";
import { languageByCode } from "../../text/languages/all.ts";
import type { LanguageCode, PhraseMap } from "../../text/languages/language.ts";
import { termDataByLanguage } from "../../text/languages/terms.ts";
import { singularize, stemSingular } from "../../text/normal-form.ts";
import { tokenize } from "../../text/tokens.ts";
import { WordTable } from "../../text/words.ts";
import { TermNormalizer, type TermOccurrence } from "./normalizer.ts";
import { computePairKey, keySalt, minStemLength, prefixOnly, TermRules, termFlag, wordFlag } from "./rules.ts";

type AcronymMap = ReadonlyMap<string, string | undefined>;

const broaderKeys: PhraseMap = sharedTerms.broader;

/** Compiles a language's terms.json. `acronyms` maps each acronym to the phrase that replaces it, if any. */
export function compileTermRules(lang: LanguageCode, acronyms: AcronymMap = new Map()): TermRules {
  const words = termDataByLanguage[lang];
  const builder = new TermRuleBuilder();
  builder.addWordFlag(languageByCode[lang].prefixes, wordFlag.prefix);
  builder.addWordFlag(words.transparentPrefixes, wordFlag.transparentPrefix);
  builder.addWordFlag(words.letterHeads, wordFlag.letterHead);
  builder.addWordFlag(words.homographs, wordFlag.homograph);
  const functionWords = [
    [words.stopWords, termFlag.stopWord],
    [words.separators, termFlag.separator],
    [words.negators, termFlag.negator],
    [words.clauseNegators, termFlag.clauseNegator],
  ] as const;
  const synonyms = Object.entries(words.synonyms).flatMap(([key, names]) => names.map((name) => ({ key, name })));
  // A phrase is keyed by the terms of its words, so the words come first.
  for (const { key, name } of synonyms) builder.addWord(name, key);
  for (const [list, flag] of functionWords) builder.addFunctionWords(list, flag);
  builder.addAcronyms(acronyms.keys());
  for (const [list, flag] of functionWords) builder.addClass(list.filter(isPhrase), flag, { hasStopWords: true });
  for (const { key, name } of synonyms) builder.addPhrase(name, key.split(" ").map(hashKey));
  builder.addClass(words.scales, termFlag.scale);
  builder.addClass(words.neutralWords, termFlag.neutral);
  builder.addClass(words.inertWords, termFlag.neutral | termFlag.inert);
  builder.addClass(words.drugWords, termFlag.drugQualifier);
  builder.addClass(words.measurementWords, termFlag.measurementQualifier);
  builder.addClass(words.topicalWords, termFlag.topical);
  builder.addSharedRules();
  builder.addExpansions(acronyms);
  return builder.build();
}

function hashKey(key: string): number {
  return hashText(`#${key}`);
}

function isPhrase(text: string): boolean {
  return text.includes(" ");
}

/** Of two rules with the same key, the first is kept. */
class TermRuleBuilder {
  private readonly rules = new TermRules();
  private readonly lists: (readonly number[])[] = [];
  private readonly table = new WordTable();

  addWordFlag(words: readonly string[], flag: number): void {
    const { flagsByWord } = this.rules;
    for (const key of words.map((word) => hashText(stripAccents(word))))
      flagsByWord.set(key, flagsByWord.get(key) | flag);
  }

  /** Maps `name` and its inflected forms to the term `key`. Does nothing unless both are single words. */
  addWord(name: string, key: string): void {
    const words = this.splitWords(name);
    if (words.length > 1 || isPhrase(key)) return;
    const singular = singularize(stripAccents(words[0].word));
    const stem = stemSingular(singular);
    this.setWordTerm(keySalt.lowercase, words[0].word, hashKey(key));
    this.setWordTerm(keySalt.singular, singular, hashKey(key));
    if (stem.length >= minStemLength) this.setWordTerm(keySalt.stem, stem, hashKey(key));
  }

  /** A function word has no inflected forms, but may lack its accents. */
  addFunctionWords(words: readonly string[], flag: number): void {
    for (const word of words.filter((word) => !isPhrase(word))) {
      const term = hashText(`=${word}`);
      for (const form of [word, stripAccents(word)]) this.setWordTerm(keySalt.lowercase, form, term);
      this.addFlag(term, flag);
    }
  }

  /** An acronym has no stem: "CAD" would share that of "quad". */
  addAcronyms(acronyms: Iterable<string>): void {
    for (const acronym of acronyms) this.setWordTerm(keySalt.lowercase, acronym.toLowerCase(), hashKey(acronym));
  }

  /** Sets `flag` on the term of each word or phrase. */
  addClass(names: readonly string[], flag: number, { hasStopWords } = { hasStopWords: false }): void {
    for (const name of names) {
      const words = this.splitWords(name);
      const term = words.length === 1 ? words[0].term : hashKey(name);
      this.addPhrase(name, [term], hasStopWords);
      this.addFlag(term, flag);
    }
  }

  addPhrase(name: string, replacement: readonly number[], hasStopWords = false): void {
    const words = this.splitWords(name).filter(({ flags }) => hasStopWords || (flags & termFlag.stopWord) === 0);
    if (words.length === 1 && replacement.length === 1) return;
    const { listByKey } = this.rules;
    let key: number = keySalt.phrase;
    for (const { term } of words) {
      key = combineHashes(key, term);
      if (listByKey.get(key) === 0) listByKey.set(key, prefixOnly);
    }
    this.addList(key, replacement);
  }

  addSharedRules(): void {
    const { classes, chapters, combinations } = sharedTerms;
    for (const name of ["site", "course", "neutral"] as const)
      for (const key of classes[name]) this.addFlag(hashKey(key), termFlag[name]);
    for (const key of classes.inert) this.addFlag(hashKey(key), termFlag.neutral | termFlag.inert);
    for (const [key, prefixes] of Object.entries(chapters)) {
      this.addFlag(hashKey(key), termFlag.decisive);
      this.rules.chaptersByTerm[hashKey(key)] = prefixes;
    }
    for (const [first, second, result] of combinations.map((keys) => keys.map(hashKey)))
      this.addList(computePairKey(first, second), [result]);
    for (const key of Object.keys(broaderKeys)) {
      // Iterating over a set while adding to it is a breadth-first search.
      const closure = new Set([key]);
      for (const member of closure) for (const broader of broaderKeys[member] ?? []) closure.add(broader);
      this.addList(combineHashes(keySalt.broader, hashKey(key)), [...closure].slice(1).map(hashKey));
    }
  }

  addExpansions(acronyms: AcronymMap): void {
    const normalizer = new TermNormalizer(this.build(), this.table);
    const replacements = Array.from(acronyms, ([acronym, phrase]) => {
      const tokens = tokenize(phrase ?? acronym, this.table);
      return { acronym, terms: normalizer.normalize(tokens, 0, tokens.count).map(({ term }) => term) };
    });
    for (const { acronym, terms } of replacements) this.addPhrase(acronym, terms);
  }

  build(): TermRules {
    this.rules.lists = createPostingsFromLists(this.lists);
    return this.rules;
  }

  private splitWords(text: string): TermOccurrence[] {
    const tokens = tokenize(text, this.table);
    // A normalizer caches the terms of words, which change while the rules are built.
    return new TermNormalizer(this.rules, this.table).splitWords(tokens, 0, tokens.count);
  }

  private setWordTerm(salt: number, form: string, term: number): void {
    const key = combineHashes(salt, hashText(form));
    if (this.rules.termByWord.get(key) === 0) this.rules.termByWord.set(key, term);
  }

  private addFlag(term: number, flag: number): void {
    this.rules.flagsByTerm.set(term, this.rules.getFlags(term) | flag);
  }

  private addList(key: number, terms: readonly number[]): void {
    if (this.rules.listByKey.get(key) <= 0) this.rules.listByKey.set(key, this.lists.push(terms));
  }
}
