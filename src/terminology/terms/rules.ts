import { combineHashes, hashText } from "../../core/hash.ts";
import { HashIndex, type SerializedHashIndex } from "../../core/hash-index.ts";
import { stripAccents } from "../../core/normalize.ts";
import { createPostingsFromLists, getPostingList, type Postings } from "../../ml/postings.ts";
import { singularize, stemSingular } from "../../text/normal-form.ts";

/*
 * A term is what inflected forms, spellings and synonyms of a word have in common: "reins", "rénale" and "kidney" are
 * one term. It is represented by a hash: that of its key in terms.json, or else that of the word's stem.
 */

/** Bits of a term's class. data/README.md describes the word list behind each. */
export const termFlag = {
  stopWord: 1,
  separator: 1 << 1,
  negator: 1 << 2,
  clauseNegator: 1 << 3,
  scale: 1 << 4,
  site: 1 << 5,
  course: 1 << 6,
  neutral: 1 << 7,
  drugQualifier: 1 << 8,
  /** The term restricts a code to certain chapters: see `TermRules.isInChapters`. */
  decisive: 1 << 9,
  topical: 1 << 10,
  measurementQualifier: 1 << 11,
  /** A neutral term that never changes a code: a side, a severity or a certainty. */
  inert: 1 << 12,
  /** The flags from here on depend on the term's occurrence. */
  negated: 1 << 13,
  number: 1 << 14,
} as const;

/** Bits of a word's role among adjacent tokens. */
export const wordFlag = { prefix: 1, transparentPrefix: 2, letterHead: 4, homograph: 8 } as const;

/** One language's rules as plain data, which opens without analysing any word. */
export interface SerializedTermRules {
  readonly termByWord: SerializedHashIndex;
  readonly flagsByTerm: SerializedHashIndex;
  readonly flagsByWord: SerializedHashIndex;
  readonly listByKey: SerializedHashIndex;
  readonly lists: Postings;
  readonly chaptersByTerm: Readonly<Record<number, readonly string[]>>;
}

/** Salts that keep the kinds of key of one `HashIndex` apart. */
export const keySalt = { lowercase: 1, singular: 2, stem: 3, phrase: 4, broader: 5, pair: 6 } as const;
/** A shorter stem is shared by unrelated words, such as "dos" and "dose". */
export const minStemLength = 5;
/** The value in `listByKey` of a phrase that only starts longer phrases. */
export const prefixOnly = -1;

const noTerms = new Int32Array(0);

/** Looks up the terms of words and phrases, and the properties of terms. */
export class TermRules {
  readonly termByWord: HashIndex;
  readonly flagsByTerm: HashIndex;
  readonly flagsByWord: HashIndex;
  /** Maps the key of a phrase, a pair or a narrower term to the index in `lists` of its terms, plus 1. */
  readonly listByKey: HashIndex;
  readonly chaptersByTerm: Record<number, readonly string[]>;
  lists: Postings;

  constructor(serialized?: SerializedTermRules) {
    this.termByWord = new HashIndex(serialized?.termByWord);
    this.flagsByTerm = new HashIndex(serialized?.flagsByTerm);
    this.flagsByWord = new HashIndex(serialized?.flagsByWord);
    this.listByKey = new HashIndex(serialized?.listByKey);
    this.lists = serialized?.lists ?? createPostingsFromLists([]);
    this.chaptersByTerm = serialized?.chaptersByTerm ?? {};
  }

  serialize(): SerializedTermRules {
    return {
      termByWord: this.termByWord.serialize(),
      flagsByTerm: this.flagsByTerm.serialize(),
      flagsByWord: this.flagsByWord.serialize(),
      listByKey: this.listByKey.serialize(),
      lists: this.lists,
      chaptersByTerm: this.chaptersByTerm,
    };
  }

  /** `word` is a result of `normalizeCase`. */
  getWordTerm(word: string): number {
    const singular = singularize(stripAccents(word));
    return this.getTermByHashes(hashText(word), hashText(singular), hashText(stemSingular(singular)));
  }

  /** Returns the term of a word from the `hashText` of three of its forms. */
  getTermByHashes(lowercaseHash: number, singularHash: number, stemHash: number): number {
    return (
      this.termByWord.get(combineHashes(keySalt.lowercase, lowercaseHash)) ||
      this.termByWord.get(combineHashes(keySalt.singular, singularHash)) ||
      this.getStemTerm(stemHash)
    );
  }

  getStemTerm(stemHash: number): number {
    return this.termByWord.get(combineHashes(keySalt.stem, stemHash)) || stemHash;
  }

  getFlags(term: number): number {
    return this.flagsByTerm.get(term);
  }

  /** Returns the terms that are more general than `term`, the closest first. */
  getBroaderTerms(term: number): Int32Array {
    return this.getList(combineHashes(keySalt.broader, term));
  }

  /** Returns the term that replaces two terms of a clause, as "cancer" does "tumor" and "malignant", or undefined. */
  getPairTerm(first: number, second: number): number | undefined {
    const entry = this.listByKey.get(computePairKey(first, second));
    return entry > 0 ? this.lists.items[this.lists.starts[entry - 1]] : undefined;
  }

  /** Whether a decisive term is compatible with `code`: "congenital" needs chapter Q. */
  isInChapters(term: number, code: string): boolean {
    return this.chaptersByTerm[term]?.some((prefix) => code.startsWith(prefix)) ?? false;
  }

  getList(key: number): Int32Array {
    const entry = this.listByKey.get(key);
    return entry > 0 ? getPostingList(this.lists, entry - 1) : noTerms;
  }
}

export function computePairKey(first: number, second: number): number {
  return combineHashes(combineHashes(keySalt.pair, first), second);
}
