import { ensureCapacity } from "../../core/collections.ts";
import { combineHashes, hashText } from "../../core/hash.ts";
import { gapKind, getFoldedWord, type Tokens } from "../../text/tokens.ts";
import { tokenFlag, type WordTable } from "../../text/words.ts";
import { isElided, isIgnorable } from "../phrase.ts";
import { keySalt, type TermRules, termFlag, wordFlag } from "./rules.ts";

/** A term in the tokens `[from, to)`. The terms of an expanded acronym share their tokens. */
export interface TermOccurrence {
  term: number;
  /** Bits of `termFlag`. */
  flags: number;
  /** The lowercase word that the term stands for, or "" if it stands for a phrase. */
  word: string;
  /** The id in the word table of the one token that the term stands for, or -1 if the token was rewritten or joined. */
  wordId: number;
  from: number;
  to: number;
  /** Counts the separators before the term. */
  clause: number;
  followsFunctionWord: boolean;
}

const modifierFlags =
  termFlag.site | termFlag.neutral | termFlag.course | termFlag.decisive | termFlag.number | termFlag.negated;
const functionWordFlags = termFlag.stopWord | termFlag.separator;
const negationSalt = 7;
const scaleSalt = 8;
const lastDigitCode = "9".charCodeAt(0);
const clausePunctuation = ",;:()[]";
const digitByRomanNumeral = new Map(["i", "ii", "iii", "iv", "v"].map((numeral, index) => [numeral, `${index + 1}`]));
/** Matches "covid19", "stade3" and "500mg", but not "b12" or "3b". */
const wordWithNumberPattern = /^([a-z]{4,})(\d+)$|^(\d+)([a-zµ]{2,})$/;
const pluralAcronymPattern = /^[A-Z]{2,}s$/;
const combiningFormPattern = /...o$/;
const closedNegationPattern = /^non[a-z]{5}/;
/** Matches each lowercase word that may be a Roman numeral, or match one of the two lowercase patterns above. */
const irregularWordPattern = /^(?:non|[iv]+[abc]?$)|\d/;

/** The columns of a word's row: its term out of context, that term's flags, and bits of `wordFlag` and `analysisFlag`. */
const wordColumn = { term: 0, termFlags: 1, wordFlags: 2 } as const;
const wordRowWidth = 3;
const analysisFlag = {
  isAnalysed: 1 << 8,
  /** `appendIrregularWord` may split or rewrite the word, whatever its context. */
  isIrregular: 1 << 9,
  isClausePunctuation: 1 << 10,
  isNumeric: 1 << 11,
} as const;

/**
 * Reduces a phrase to its terms, so that its inflection, stop words, hyphens and choice of synonyms do not matter:
 * "insuffisance rénale aiguë" and "acute kidney failure" have the same three terms.
 */
export class TermNormalizer {
  readonly rules: TermRules;
  private readonly table: WordTable;
  /** By word id: a row of `wordColumn`, which is filled on first use. */
  private wordRows: Int32Array = new Int32Array(0);

  /** `table` is that of all the tokens to normalize. */
  constructor(rules: TermRules, table: WordTable) {
    this.rules = rules;
    this.table = table;
  }

  /** Returns the content terms of the tokens `[from, to)`, in order. */
  normalize(tokens: Tokens, from: number, to: number): TermOccurrence[] {
    return this.mergePairs(resolveFunctionWords(this.replacePhrases(this.splitWords(tokens, from, to))));
  }

  /** Returns the term of one token, out of context. */
  getTokenTerm({ words }: Tokens, token: number): number {
    return this.getWordValue(words[token], wordColumn.term);
  }

  /** Returns the `termFlag` bits of `getTokenTerm`. */
  getTokenTermFlags({ words }: Tokens, token: number): number {
    return this.getWordValue(words[token], wordColumn.termFlags);
  }

  /** `flag` is one of `wordFlag`. Returns false for the token -1. */
  hasWordFlag({ words }: Tokens, token: number, flag: number): boolean {
    return token >= 0 && (this.getWordValue(words[token], wordColumn.wordFlags) & flag) !== 0;
  }

  private getWordValue(word: number, column: number): number {
    const row = word * wordRowWidth;
    if (row >= this.wordRows.length || this.wordRows[row + wordColumn.wordFlags] === 0) this.analyseWord(word);
    return this.wordRows[row + column];
  }

  private analyseWord(word: number): void {
    const { table, rules } = this;
    const lowercaseForm = table.lowercaseForms[word];
    const surface = table.surfaces[word];
    const term = rules.getTermByHashes(hashText(lowercaseForm), table.singularHashes[word], table.stemHashes[word]);
    const isIrregular =
      irregularWordPattern.test(lowercaseForm) ||
      (surface !== lowercaseForm && (surface === "ß" || pluralAcronymPattern.test(surface)));
    const row = word * wordRowWidth;
    this.wordRows = ensureCapacity(this.wordRows, table.size * wordRowWidth);
    this.wordRows[row + wordColumn.term] = term;
    this.wordRows[row + wordColumn.termFlags] = rules.getFlags(term);
    this.wordRows[row + wordColumn.wordFlags] =
      rules.flagsByWord.get(table.foldedHashes[word]) |
      analysisFlag.isAnalysed |
      (isIrregular ? analysisFlag.isIrregular : 0) |
      (clausePunctuation.includes(table.foldedForms[word]) ? analysisFlag.isClausePunctuation : 0) |
      (isNumeric(lowercaseForm) ? analysisFlag.isNumeric : 0);
  }

  /** Returns the term of each word, function words and clause punctuation included. */
  splitWords(tokens: Tokens, from: number, to: number): TermOccurrence[] {
    const words: TermOccurrence[] = [];
    for (let token = from; token < to; token++) {
      if (tokens.flags[token] & tokenFlag.punctuation) {
        if (this.hasWordFlag(tokens, token, analysisFlag.isClausePunctuation) && !isDecimalComma(tokens, token))
          words.push(createOccurrence(0, termFlag.separator, "", token, token + 1, tokens.words[token]));
      } else if (!isIgnorable(tokens, token) && !isElided(tokens, token)) {
        const end = this.findWordEnd(tokens, token, to);
        if (end > token + 1 || this.hasWordFlag(tokens, token, analysisFlag.isIrregular))
          this.appendIrregularWord(words, tokens, token, end);
        else words.push(this.readWord(tokens, token));
        token = end - 1;
      }
    }
    return words;
  }

  /** A word may span tokens: "B.P.C.O", "B 12", "gastro-entérite", "sous dural", or a word hyphenated at a line end. */
  private findWordEnd(tokens: Tokens, from: number, limit: number): number {
    const dottedEnd = findDottedAcronymEnd(tokens, from, limit);
    if (dottedEnd > from + 1) return dottedEnd;
    const isHyphenated = from + 2 < limit && isHyphen(tokens, from + 1);
    const next = isHyphenated ? from + 2 : from + 1;
    if (next >= limit || tokens.flags[next] & tokenFlag.punctuation) return from + 1;
    if (tokens.flags[next] & tokenFlag.number)
      return this.hasWordFlag(tokens, from - 1, wordFlag.letterHead) && isNonDigitCharacter(getFoldedWord(tokens, from))
        ? next + 1
        : from + 1;
    const isBrokenWord = isHyphenated && tokens.gaps[from + 1] === gapKind.none && tokens.gaps[next] >= gapKind.wrap;
    const isPrefix =
      this.hasWordFlag(tokens, from, wordFlag.prefix) &&
      (isHyphenated || (this.getTokenTermFlags(tokens, next) & (functionWordFlags | termFlag.neutral)) === 0);
    const isCombiningForm = isHyphenated && combiningFormPattern.test(getFoldedWord(tokens, from));
    return isBrokenWord || isPrefix || isCombiningForm ? this.findWordEnd(tokens, next, limit) : from + 1;
  }

  /** Appends the terms of a word that has several tokens, or that may be a numeral, two words or a plural acronym. */
  private appendIrregularWord(words: TermOccurrence[], tokens: Tokens, from: number, to: number): void {
    const { table, rules } = this;
    let word = table.lowercaseForms[tokens.words[from]];
    for (let token = from + 1; token < to; token++)
      if ((tokens.flags[token] & tokenFlag.punctuation) === 0) word += table.lowercaseForms[tokens.words[token]];
    const mayBeNumeral = word.startsWith("ii") || this.hasWordFlag(tokens, from - 1, wordFlag.letterHead);
    const parts = rewriteWord(word, to === from + 1 ? table.surfaces[tokens.words[from]] : undefined, mayBeNumeral);
    if (parts === undefined) words.push(this.readWord(tokens, from));
    for (const part of parts ?? []) {
      const term = rules.getWordTerm(part);
      words.push(
        createOccurrence(term, rules.getFlags(term) | (isNumeric(part) ? termFlag.number : 0), part, from, to),
      );
    }
  }

  /** "A" in "hépatite A" and "ALL" in "relapsed ALL" are not stop words, and "pad" is not "PAD". */
  private readWord(tokens: Tokens, token: number): TermOccurrence {
    const wordId = tokens.words[token];
    const word = this.table.lowercaseForms[wordId];
    const flags = this.getTokenTermFlags(tokens, token);
    const hasOtherSense =
      flags & functionWordFlags
        ? (word === "a" && (token === tokens.count - 1 || this.hasWordFlag(tokens, token - 1, wordFlag.letterHead))) ||
          isAcronymInContext(tokens, token)
        : (tokens.flags[token] & tokenFlag.acronym) === 0 && this.hasWordFlag(tokens, token, wordFlag.homograph);
    const term = hasOtherSense ? hashText(word) : this.getTokenTerm(tokens, token);
    const numberFlag = this.hasWordFlag(tokens, token, analysisFlag.isNumeric) ? termFlag.number : 0;
    const termFlags = (hasOtherSense ? this.rules.getFlags(term) : flags) | numberFlag;
    return createOccurrence(term, termFlags, word, token, token + 1, wordId);
  }

  /** Replaces the longest listed phrase at each position. A phrase may have stop words that its rule lacks. */
  replacePhrases(words: readonly TermOccurrence[]): TermOccurrence[] {
    const { rules } = this;
    const replaced: TermOccurrence[] = [];
    for (let start = 0; start < words.length; start++) {
      let matchKey = 0;
      let matchLast = -1;
      for (let index = start, key: number = keySalt.phrase; index < words.length; index++) {
        const nextKey = combineHashes(key, words[index].term);
        const entry = rules.listByKey.get(nextKey);
        if (entry > 0) {
          matchKey = nextKey;
          matchLast = index;
        }
        if (entry !== 0) key = nextKey;
        else if (index === start || (words[index].flags & termFlag.stopWord) === 0) break;
      }
      if (matchLast < 0) {
        replaced.push(words[start]);
        continue;
      }
      for (const term of rules.getList(matchKey))
        replaced.push(createOccurrence(term, rules.getFlags(term), "", words[start].from, words[matchLast].to));
      start = matchLast;
    }
    return replaced;
  }

  /** Merges two terms of one clause into the term that they stand for: "malignant lung tumor" is a lung cancer. */
  private mergePairs(terms: TermOccurrence[]): TermOccurrence[] {
    for (let index = 0; index < terms.length; index++) {
      const head = terms[index];
      for (let other = 0; other < terms.length; other++) {
        const { term, flags, clause } = terms[other];
        const isQualifier = (flags & (termFlag.decisive | termFlag.course)) !== 0 && clause === head.clause;
        const merged = isQualifier ? this.rules.getPairTerm(head.term, term) : undefined;
        if (merged === undefined) continue;
        Object.assign(head, { term: merged, flags: this.rules.getFlags(merged), word: "" });
        return this.mergePairs(terms.toSpliced(other, 1));
      }
    }
    return terms;
  }
}

/**
 * Returns the words for which the lowercase `word` stands, or undefined if it is one token and stands for itself.
 * `surface` is undefined for a word of several tokens.
 */
function rewriteWord(word: string, surface: string | undefined, mayBeNumeral: boolean): string[] | undefined {
  const digit = mayBeNumeral ? parseRomanNumeral(word) : undefined;
  if (digit !== undefined) return [digit];
  const parts = wordWithNumberPattern.exec(word);
  if (parts !== null) return parts.slice(1).filter(Boolean);
  if (closedNegationPattern.test(word)) return ["non", word.slice(3)];
  if (surface === undefined) return [word];
  if (surface === "ß") return ["beta"];
  return pluralAcronymPattern.test(surface) ? [word.slice(0, -1)] : undefined;
}

/** Returns "3b" for "iiib", or undefined if `word` is not a numeral. */
function parseRomanNumeral(word: string): string | undefined {
  const suffix = /[abc]$/.test(word) ? word.slice(-1) : "";
  const digit = digitByRomanNumeral.get(word.slice(0, word.length - suffix.length));
  return digit && digit + suffix;
}

function createOccurrence(
  term: number,
  flags: number,
  word: string,
  from: number,
  to: number,
  wordId = -1,
): TermOccurrence {
  return { term, flags, word, wordId, from, to, clause: 0, followsFunctionWord: false };
}

function isNumeric(word: string): boolean {
  return word.charCodeAt(0) <= lastDigitCode;
}

/** Removes the function words, and applies them: a negated term, or a scale with its value, becomes a new term. */
function resolveFunctionWords(words: readonly TermOccurrence[]): TermOccurrence[] {
  const terms: TermOccurrence[] = [];
  let clause = 0;
  let isClauseNegated = false;
  let negator: TermOccurrence | undefined;
  for (let index = 0; index < words.length; index++) {
    const word = words[index];
    if (word.flags & (termFlag.separator | termFlag.clauseNegator)) {
      clause++;
      isClauseNegated = (word.flags & termFlag.clauseNegator) !== 0;
    } else if (word.flags & termFlag.negator) negator = word;
    else if ((word.flags & termFlag.stopWord) === 0) {
      const next = words.at(index + 1);
      word.followsFunctionWord = index > 0 && (words[index - 1].flags & functionWordFlags) !== 0;
      if (word.flags & termFlag.scale && next !== undefined && next.flags & termFlag.number) {
        // A substage, such as 3b, has the code of its stage.
        const term = combineHashes(scaleSalt, Number.parseInt(next.word, 10));
        Object.assign(word, { term, flags: termFlag.neutral, word: "", to: next.to });
        index++;
      }
      if (isClauseNegated || negator !== undefined) {
        const term = combineHashes(negationSalt, word.term);
        Object.assign(word, { term, flags: termFlag.negated, word: "", from: (negator ?? word).from });
      }
      negator = undefined;
      word.clause = clause;
      terms.push(word);
    }
  }
  return terms;
}

/** Returns the end of the letters and full stops that start at `from`, as in "B.P.C.O", or `from + 1`. */
export function findDottedAcronymEnd(tokens: Tokens, from: number, limit: number): number {
  let end = from + 1;
  while (
    end + 1 < limit &&
    tokens.flags[end] & tokenFlag.fullStop &&
    tokens.gaps[end + 1] === gapKind.none &&
    isLetter(tokens, end - 1) &&
    isLetter(tokens, end + 1)
  )
    end += 2;
  return end;
}

function isLetter(tokens: Tokens, token: number): boolean {
  return (
    getFoldedWord(tokens, token).length === 1 &&
    (tokens.flags[token] & (tokenFlag.punctuation | tokenFlag.number)) === 0
  );
}

function isNonDigitCharacter(word: string): boolean {
  return word.length === 1 && word > "9";
}

function isHyphen({ flags }: Tokens, token: number): boolean {
  return (flags[token] & (tokenFlag.hyphenOrApostrophe | tokenFlag.apostrophe)) === tokenFlag.hyphenOrApostrophe;
}

function isDecimalComma({ flags, gaps, count }: Tokens, token: number): boolean {
  return token + 1 < count && (flags[token + 1] & tokenFlag.number) !== 0 && gaps[token + 1] === gapKind.none;
}

/** Whether the token is in upper case, and is alone or next to a word that is not. */
function isAcronymInContext({ flags, count }: Tokens, token: number): boolean {
  const neighbourFlags = (token > 0 ? flags[token - 1] : 0) | (token + 1 < count ? flags[token + 1] : 0);
  return (flags[token] & tokenFlag.acronym) !== 0 && (count === 1 || (neighbourFlags & tokenFlag.hasLowerCase) !== 0);
}

/**
 * Returns the index of the head of the terms in `mask`, or -1 if they are only sites and qualifiers. It is the first
 * noun if `isHeadFirst`, and otherwise the last one before a preposition.
 */
export function findHead(terms: readonly TermOccurrence[], mask: number, isHeadFirst: boolean): number {
  let head = -1;
  for (let position = 0; position < terms.length; position++) {
    if ((mask & (1 << position)) === 0) continue;
    const { flags, followsFunctionWord } = terms[position];
    if (head >= 0 && (isHeadFirst || followsFunctionWord)) break;
    if ((flags & modifierFlags) === 0) head = position;
  }
  return head;
}
