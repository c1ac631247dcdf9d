import enDescriptions from "../../../data/languages/en/descriptions.json" with { type: "json" };
import frDescriptions from "../../../data/languages/fr/descriptions.json" with { type: "json" };
import { hashText } from "../../core/hash.ts";
import { stripAccents } from "../../core/normalize.ts";
import { languageByCode } from "../../text/languages/all.ts";
import type { LanguageCode, PhraseMap } from "../../text/languages/language.ts";
import { singularize, stemWord } from "../../text/normal-form.ts";
import { getNameBit, loadTerminology, type Terminology } from "../builtin/terminology.ts";
import type { TermOccurrence } from "../terms/normalizer.ts";
import { type TermRules, termFlag } from "../terms/rules.ts";

/** The role of a term in a description. A `qualifier` may be skipped at almost no cost, and a `blocker` not at all. */
export type TermRole = "site" | "descriptor" | "qualifier" | "preposition" | "blocker" | "other";
/** "and" or "or", a comma, or a word such as "with" that attaches a description to its subject. */
export type Separator = "conjunction" | "comma" | "attacher";

export interface WordSense {
  readonly term: number;
  readonly role: TermRole;
  /** The lowercase word, or "" for a term that stands for a phrase. */
  readonly word: string;
  /** The hash of the word's singular. */
  readonly form: number;
  /** Whether it has the suffix of an adjective or a participle. */
  readonly isAdjective: boolean;
  /** Whether it has the suffix of a noun. A descriptor may be one: "hypoplasia". */
  readonly isNoun: boolean;
}

/** A term that another one may stand for, and the factor by which that reduces a match's score. */
export interface RelatedTerm {
  readonly term: number;
  readonly factor: number;
}

const descriptionsByLanguage = { en: enDescriptions, fr: frDescriptions } as const;
const synonymFactor = 0.9;
const broaderFactor = 0.85;
const minRootLength = 3;
const minTechnicalLength = 8;
const qualifierFlags = termFlag.neutral | termFlag.course;
const negatorFlags = termFlag.negator | termFlag.clauseNegator;

/**
 * Finds the senses of words. To the terms of `TermNormalizer` it adds derivation ("thickened", "thickness") and the word
 * classes of descriptions.json.
 */
export class SenseAnalyser {
  readonly rules: TermRules;
  private readonly derivations: readonly (readonly [RegExp, string])[];
  private readonly anyDerivationPattern: RegExp;
  private readonly adjectivePattern: RegExp;
  private readonly disorderAdjectivePattern: RegExp;
  private readonly nounPattern: RegExp;
  private readonly commonSuffixPattern: RegExp;
  private readonly terminology: Terminology;
  private readonly particles: readonly string[];
  private readonly termByEquivalent = new Map<string, number>();
  private readonly roleByTerm = new Map<number, TermRole>();
  private readonly roleByWord = new Map<string, TermRole>();
  private readonly impliedByTerm = new Map<number, number[]>();
  private readonly relatedByTerm = new Map<number, RelatedTerm[]>();
  private readonly sensesByFunctionWord = new Map<string, readonly [] | Separator>();
  private readonly isBuiltinDisorderByWord = new Map<string, boolean>();

  constructor(lang: LanguageCode) {
    const words = descriptionsByLanguage[lang];
    this.terminology = loadTerminology(lang);
    this.rules = this.terminology.rules;
    this.derivations = Object.entries(words.derivations).map(([pattern, suffix]) => [new RegExp(pattern), suffix]);
    this.anyDerivationPattern = new RegExp(Object.keys(words.derivations).join("|"));
    this.adjectivePattern = createSuffixPattern(words.adjectiveSuffixes);
    this.disorderAdjectivePattern = createSuffixPattern(words.disorderAdjectiveSuffixes);
    this.nounPattern = createSuffixPattern(words.nounSuffixes, "s?");
    this.commonSuffixPattern = createSuffixPattern(words.commonSuffixes, "s?");
    this.particles = words.particles;
    for (const [first, ...others] of words.equivalents)
      for (const word of [first, ...others]) this.termByEquivalent.set(singularize(word), this.getTerm(first));
    for (const word of words.sites) this.roleByTerm.set(this.getTerm(word), "site");
    for (const word of words.descriptors) this.roleByTerm.set(this.getTerm(word), "descriptor");
    for (const group of words.synonyms) {
      for (const word of group) {
        this.roleByTerm.set(this.getTerm(word), "descriptor");
        this.addRelated(word, group, synonymFactor);
      }
    }
    for (const group of words.nounSynonyms) for (const word of group) this.addRelated(word, group, synonymFactor);
    for (const [word, broader] of Object.entries(words.broader as PhraseMap))
      this.addRelated(word, broader, broaderFactor);
    for (const [word, implied] of Object.entries(words.implied as PhraseMap))
      this.impliedByTerm.set(
        this.getTerm(word),
        implied.map((other) => this.getTerm(other)),
      );

    const { determiner, auxiliary, adverb, preposition, conjunction, pronoun } = languageByCode[lang].functionWords;
    for (const word of [...determiner, ...adverb]) this.roleByWord.set(word, "qualifier");
    for (const word of preposition) this.roleByWord.set(word, "preposition");
    for (const word of [...conjunction, ...pronoun, ...words.blockers]) this.roleByWord.set(word, "blocker");
    for (const word of [...auxiliary, ...words.fillers]) this.sensesByFunctionWord.set(word, []);
    for (const word of words.coordinators) this.sensesByFunctionWord.set(word, "conjunction");
    for (const word of words.attachers) this.sensesByFunctionWord.set(word, "attacher");
  }

  listRelatedTerms(term: number): readonly RelatedTerm[] {
    return this.relatedByTerm.get(term) ?? [];
  }

  /** Returns the terms that a name may have in addition to `term`: "low tone" is "low muscle tone". */
  listImpliedTerms(term: number): readonly number[] {
    return this.impliedByTerm.get(term) ?? [];
  }

  /** Whether the word is a disorder of the built-in terminology, or is long and lacks the suffix of an ordinary word. */
  isTechnical(sense: WordSense): boolean {
    const { word, isAdjective } = sense;
    if (isAdjective) return false;
    return this.isBuiltinDisorder(sense) || (word.length >= minTechnicalLength && !this.hasCommonSuffix(sense));
  }

  isBuiltinDisorder({ word }: WordSense): boolean {
    return this.isBuiltinDisorderByWord.getOrInsertComputed(word, this.isIcd10Name);
  }

  private readonly isIcd10Name = (word: string): boolean =>
    (this.terminology.getUsage(this.rules.getWordTerm(word)) & getNameBit("ICD10")) !== 0;

  /** Whether the word has a suffix that makes an adjective of a disorder's name: "ataxic", "polypoid". */
  hasDisorderAdjectiveSuffix({ word }: WordSense): boolean {
    return this.disorderAdjectivePattern.test(word);
  }

  hasCommonSuffix({ word }: WordSense): boolean {
    return this.commonSuffixPattern.test(word);
  }

  /**
   * Returns the senses of a word: none for a filler, and two for a compound such as "downslanting". `wordTerm` is the
   * word's term out of context.
   */
  analyseWord({ word, term, flags }: TermOccurrence, wordTerm: number): readonly WordSense[] | Separator {
    const listed = this.sensesByFunctionWord.get(word);
    if (listed !== undefined) return listed;
    const baseTerm = this.getTerm(word, wordTerm);
    const particle = this.particles.find((prefix) => word.startsWith(prefix));
    if (particle !== undefined && !this.roleByTerm.has(baseTerm) && isUnlisted(word, wordTerm)) {
      const root = word.slice(particle.length);
      if (root.length >= minRootLength && /^[^aeiou]/.test(root))
        return [particle, root].map((part) => this.createSense(part, this.getTerm(part), 0));
    }
    return [this.createSense(word, term === wordTerm ? baseTerm : term, flags)];
  }

  /** Returns the sense of a term that stands for a phrase. */
  analysePhrase({ term, flags }: TermOccurrence): WordSense {
    return { term, role: this.getRole(term, flags, ""), word: "", form: 0, isAdjective: false, isNoun: false };
  }

  private createSense(word: string, term: number, flags: number): WordSense {
    const form = hashText(singularize(stripAccents(word)));
    const isNoun = this.nounPattern.test(word);
    const isAdjective = !isNoun && this.adjectivePattern.test(word);
    return { term, role: this.getRole(term, flags, word), word, form, isAdjective, isNoun };
  }

  private getRole(term: number, flags: number, word: string): TermRole {
    if (flags & negatorFlags) return "blocker";
    const role = this.roleByWord.get(word) ?? this.roleByTerm.get(term);
    // "Arched" has the term of "arch".
    if (role === "site" && this.findBaseForm(word, this.rules.getWordTerm(word)) !== undefined) return "descriptor";
    if (role !== undefined) return role;
    if (flags & termFlag.separator) return "blocker";
    const allFlags = flags | this.rules.getFlags(term);
    if (allFlags & termFlag.site) return "site";
    return allFlags & (qualifierFlags | termFlag.number) ? "qualifier" : "other";
  }

  /** Returns the term of a lowercase word: its own if terms.json lists it, and otherwise that of its base form. */
  private getTerm(word: string, wordTerm: number = this.rules.getWordTerm(word)): number {
    const singular = singularize(word);
    const equivalent = this.termByEquivalent.get(singular);
    if (equivalent !== undefined) return equivalent;
    const base = this.findBaseForm(word, wordTerm, singular);
    return base === undefined ? wordTerm : this.rules.getWordTerm(base);
  }

  /** Returns the word from which `word` is derived, if terms.json does not list `word`. */
  private findBaseForm(word: string, wordTerm: number, singular: string = singularize(word)): string | undefined {
    // `singularize` truncates "-ness".
    const derived = word.endsWith("ss") ? word : singular;
    if (!this.anyDerivationPattern.test(derived) || !isUnlisted(word, wordTerm)) return undefined;
    const rule = this.derivations.find(([pattern]) => pattern.test(derived));
    return rule && derived.replace(...rule);
  }

  private addRelated(word: string, others: readonly string[], factor: number): void {
    const term = this.getTerm(word);
    const related = others.map((other) => ({ term: this.getTerm(other), factor }));
    this.relatedByTerm.getOrInsert(term, []).push(...related.filter((other) => other.term !== term));
  }
}

function isUnlisted(word: string, wordTerm: number): boolean {
  return wordTerm === hashText(stemWord(word));
}

function createSuffixPattern(suffixes: readonly string[], ending = ""): RegExp {
  return new RegExp(`(?:${suffixes.join("|")})${ending}$`);
}
