import { appendItem, emptyList, ensureCapacity } from "../core/collections.ts";
import { hashText } from "../core/hash.ts";
import { stripAccents } from "../core/normalize.ts";
import type { Cue } from "./languages/cues.ts";
import { gapKind, getFlags, getFoldedWord, type Tokens } from "./tokens.ts";
import { tokenFlag, type WordTable } from "./words.ts";

export interface CueMatch {
  readonly cue: Cue;
  readonly from: number;
  readonly to: number;
}

/** One position in a cue phrase. */
interface PatternSlot {
  /** Hashes of folded words. */
  readonly wordHashes: readonly number[];
  readonly prefixes: readonly string[];
  readonly isEnd: boolean;
  readonly isOptional: boolean;
  /** The `getSignature` bits of the words that may match. */
  readonly filter: number;
}

interface CuePattern {
  readonly cue: Cue;
  readonly firstWords: readonly string[];
  /** The phrase after its first word. It is parsed once a text has one of `firstWords`. */
  readonly remainingPhrase: string;
  parsed: ParsedPattern | undefined;
}

interface ParsedPattern {
  readonly cue: Cue;
  /** The slots after the first. */
  readonly slots: readonly PatternSlot[];
  /** The `getSignature` bits of the words that may follow the first. */
  readonly secondWordFilter: number;
}

/** Patterns are indexed by this many letters of their first word, so a `*` must follow at least this many. */
export const minCuePrefixLength = 3;

const allSignatures = -1;

/** Finds the longest cue that starts at a token. Of two with equal length, the later in the list wins. */
export class CueMatcher {
  private readonly table: WordTable;
  private readonly patternsByPrefixHash = new Map<number, CuePattern[]>();
  private readonly patternsByWord = new Map<number, readonly ParsedPattern[]>();
  /**
   * Two integers by word id: the union of `secondWordFilter` over the patterns that start with the word, and its own
   * signature. Most first words are common and seldom start a cue, so one test of two adjacent words rejects a token.
   */
  private filters: Int32Array = new Int32Array(0);
  private indexedWordCount = 0;

  constructor(cues: readonly Cue[], table: WordTable) {
    this.table = table;
    const phrases = stripAccents(cues.map(({ phrase }) => phrase.trim()).join("\0"))
      .replace(/\|\s+/g, "|")
      .replace(/\s+/g, " ")
      .split("\0");
    for (const [index, phrase] of phrases.entries()) {
      const [firstWord] = phrase.split(" ", 1);
      this.addPattern({
        cue: cues[index],
        firstWords: firstWord.split("|"),
        remainingPhrase: phrase.slice(firstWord.length + 1),
        parsed: undefined,
      });
    }
  }

  private addPattern(pattern: CuePattern): void {
    for (const word of pattern.firstWords) {
      const patterns = this.patternsByPrefixHash.getOrInsert(hashPrefix(word), []);
      if (patterns.at(-1) !== pattern) patterns.push(pattern);
    }
  }

  /** Returns the longest match that starts at `from` and ends at or before `limit`. */
  match(tokens: Tokens, from: number, limit: number): CueMatch | undefined {
    if (this.indexedWordCount < this.table.size) this.indexNewWords();
    const { filters } = this;
    const { words } = tokens;
    if (filters[2 * words[from]] === 0) return undefined;
    const second = skipHyphenOrApostrophe(tokens, from + 1, limit);
    const signature = second < limit ? filters[2 * words[second] + 1] : allSignatures;
    if ((filters[2 * words[from]] & signature) === 0) return undefined;
    let best: CueMatch | undefined;
    for (const { cue, slots, secondWordFilter } of this.patternsByWord.get(words[from]) as ParsedPattern[]) {
      if ((secondWordFilter & signature) === 0) continue;
      const to = findMatchEnd(slots, 0, tokens, from + 1, limit);
      if (to >= (best?.to ?? 0)) best = { cue, from, to };
    }
    return best;
  }

  /** Returns the first result of `match` for the tokens `[from, limit)`. */
  findNext(tokens: Tokens, from: number, limit: number): CueMatch | undefined {
    if (this.indexedWordCount < this.table.size) this.indexNewWords();
    for (let token = from; token < limit; token++) {
      token = findCandidate(this.filters, tokens.words, token, limit - 1);
      const match = this.match(tokens, token, limit);
      if (match !== undefined) return match;
    }
    return undefined;
  }

  private indexNewWords(): void {
    const { size, foldedForms, flags } = this.table;
    this.filters = ensureCapacity(this.filters, 2 * size);
    while (this.indexedWordCount < size) {
      const word = this.indexedWordCount++;
      const prefixHash = hashPrefix(foldedForms[word]);
      const patterns = this.patternsByPrefixHash.get(prefixHash);
      if (patterns !== undefined) this.indexFirstWord(word, patterns);
      // A hyphen or an apostrophe may precede any second word.
      this.filters[2 * word + 1] =
        flags[word] & tokenFlag.hyphenOrApostrophe ? allSignatures : getSignature(prefixHash);
    }
  }

  private indexFirstWord(word: number, candidates: readonly CuePattern[]): void {
    const foldedWord = this.table.foldedForms[word];
    for (const pattern of candidates) {
      if (!matchesFirstWord(pattern, foldedWord)) continue;
      pattern.parsed ??= parsePattern(pattern);
      this.patternsByWord.set(word, appendItem(this.patternsByWord.get(word) ?? emptyList, pattern.parsed));
      this.filters[2 * word] |= pattern.parsed.secondWordFilter;
    }
  }
}

/** Returns the first token from `from` on that passes `filters` together with the next token, or else `last`. */
function findCandidate(filters: Int32Array, words: Int32Array, from: number, last: number): number {
  let token = from;
  while (token < last && (filters[words[token] << 1] & filters[(words[token + 1] << 1) | 1]) === 0) token++;
  return token;
}

function hashPrefix(word: string): number {
  return hashText(word, 0, Math.min(word.length, minCuePrefixLength));
}

/** Returns one of 32 bits. Words that start with the same `minCuePrefixLength` letters have the same bit. */
function getSignature(prefixHash: number): number {
  return 1 << prefixHash;
}

function matchesFirstWord({ firstWords }: CuePattern, word: string): boolean {
  for (const firstWord of firstWords)
    if (firstWord === word || (firstWord.endsWith("*") && word.startsWith(firstWord.slice(0, -1)))) return true;
  return false;
}

function skipHyphenOrApostrophe(tokens: Tokens, token: number, limit: number): number {
  return token < limit && getFlags(tokens, token) & tokenFlag.hyphenOrApostrophe ? token + 1 : token;
}

function parsePattern({ cue, remainingPhrase }: CuePattern): ParsedPattern {
  const slots = (remainingPhrase.match(/\S+/g) ?? []).map(parseSlot);
  return { cue, slots, secondWordFilter: computeSecondWordFilter(slots) };
}

function parseSlot(slot: string): PatternSlot {
  const isOptional = slot.length > 2 && slot.startsWith("(");
  const isEnd = slot === "$";
  const alternatives = (isOptional ? slot.slice(1, -1) : slot).split("|").map((word) => (word === "_" ? "*" : word));
  const prefixes = alternatives.filter((word) => word.endsWith("*")).map((word) => word.slice(0, -1));
  const filter =
    isEnd || prefixes.some(({ length }) => length < minCuePrefixLength)
      ? allSignatures
      : alternatives.reduce((bits, word) => bits | getSignature(hashPrefix(word)), 0);
  return { wordHashes: alternatives.map((word) => hashText(word)), prefixes, isEnd, isOptional, filter };
}

function computeSecondWordFilter(slots: readonly PatternSlot[]): number {
  let bits = 0;
  for (const { filter, isOptional } of slots) {
    bits |= filter;
    if (!isOptional) return bits;
  }
  return allSignatures;
}

/**
 * Matches the slots from `index` on at `token`, and returns the end token or -1. Hyphens and apostrophes count as
 * spaces.
 */
function findMatchEnd(
  slots: readonly PatternSlot[],
  index: number,
  tokens: Tokens,
  token: number,
  limit: number,
): number {
  if (index === slots.length) return token;
  const slot = slots[index];
  if (slot.isEnd) return isItemEnd(tokens, token, limit) ? token : -1;
  const wordToken = skipHyphenOrApostrophe(tokens, token, limit);
  const end =
    wordToken < limit && matchesSlot(slot, tokens, wordToken)
      ? findMatchEnd(slots, index + 1, tokens, wordToken + 1, limit)
      : -1;
  return end < 0 && slot.isOptional ? findMatchEnd(slots, index + 1, tokens, token, limit) : end;
}

/** The decimal point of "0.5" does not end an item. */
function isItemEnd(tokens: Tokens, token: number, limit: number): boolean {
  if (token === limit || tokens.gaps[token] >= gapKind.lineBreak) return true;
  return (
    ",.;)".includes(getFoldedWord(tokens, token)) &&
    (token + 1 === tokens.count || tokens.gaps[token + 1] !== gapKind.none)
  );
}

function matchesSlot({ wordHashes, prefixes }: PatternSlot, tokens: Tokens, token: number): boolean {
  const wordHash = tokens.table.foldedHashes[tokens.words[token]];
  for (const expectedHash of wordHashes) if (expectedHash === wordHash) return true;
  for (const prefix of prefixes) {
    const word = getFoldedWord(tokens, token);
    if (prefix === "" ? /^\w/.test(word) : word.startsWith(prefix)) return true;
  }
  return false;
}
