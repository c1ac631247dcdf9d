import { ensureCapacity, sortShortList } from "../core/collections.ts";
import { combineHashes } from "../core/hash.ts";
import { HashIndex, type SerializedHashIndex } from "../core/hash-index.ts";
import { type SerializedTextList, TextList } from "../text/text-list.ts";
import { getFlags, getText, Tokenizer, type Tokens } from "../text/tokens.ts";
import { tokenFlag } from "../text/words.ts";
import { getMatchType, type MatchType, matchTypes } from "./match-type.ts";
import {
  computeAcronymKey,
  computeBagKey,
  computePhraseKey,
  emptyPhraseKey,
  isElided,
  isIgnorable,
  isSingleAcronym,
} from "./phrase.ts";

/** Synonym scopes, from the closest to the concept to the loosest. */
export const scopes = ["label", "exact", "narrow", "broad", "related"] as const;

export type Scope = (typeof scopes)[number];

export interface NameMatch {
  /** The name's index in the lexicon. */
  readonly name: number;
  readonly matchType: MatchType;
}

export interface SerializedLexicon {
  readonly names: SerializedTextList;
  readonly phrases: SerializedHashIndex;
  readonly bags: SerializedHashIndex;
  readonly previousInPhrase: Int32Array;
  readonly previousInBag: Int32Array;
}

type MatchCallback = (from: number, to: number, name: number) => void;

/** Sentinel for the key of a phrase that is only a prefix of longer names. */
const prefixOnly = -1;

/**
 * Finds names in text. Names are indexed from 0 in insertion order; the caller maps indices to concepts. Names with the
 * same key form a linked chain, so a lookup costs one probe regardless of their number.
 */
export class Lexicon {
  readonly names: TextList;
  /** Maps a key to the index of the last name that has it, plus 1. */
  private readonly phrases: HashIndex;
  private readonly bags: HashIndex;
  /** Maps a name to the previous name with the same key, or -1. */
  private previousInPhrase: Int32Array;
  private previousInBag: Int32Array;
  /** Tokenizes names with the word table of the searched text, so that each spelling is analysed once. */
  private nameTokenizer: Tokenizer | undefined = undefined;

  constructor(serialized?: SerializedLexicon) {
    this.names = new TextList(serialized?.names);
    this.phrases = new HashIndex(serialized?.phrases);
    this.bags = new HashIndex(serialized?.bags);
    this.previousInPhrase = serialized?.previousInPhrase ?? new Int32Array(0);
    this.previousInBag = serialized?.previousInBag ?? new Int32Array(0);
  }

  serialize(): SerializedLexicon {
    const { names, phrases, bags } = this;
    return {
      names: names.serialize(),
      phrases: phrases.serialize(),
      bags: bags.serialize(),
      previousInPhrase: this.previousInPhrase.subarray(0, names.size),
      previousInBag: this.previousInBag.subarray(0, names.size),
    };
  }

  /** Adds the name that consists of all of `tokens`. */
  add(tokens: Tokens): void {
    const name = this.names.add(tokens.text);
    this.previousInPhrase = ensureCapacity(this.previousInPhrase, name + 1);
    this.previousInBag = ensureCapacity(this.previousInBag, name + 1);
    const isAcronym = isSingleAcronym(tokens, 0, tokens.count);
    this.previousInPhrase[name] = appendToChain(
      this.phrases,
      isAcronym ? computeAcronymKey(tokens, 0) : this.addPrefixes(tokens),
      name,
    );
    this.previousInBag[name] = isAcronym ? -1 : appendToChain(this.bags, computeBagKey(tokens, 0, tokens.count), name);
  }

  /** Registers each prefix of the phrase, and returns the key of the complete phrase. */
  private addPrefixes(tokens: Tokens): number {
    let key = emptyPhraseKey;
    for (let token = 0; token < tokens.count; token++) {
      if (isIgnorable(tokens, token)) continue;
      if (this.phrases.get(key) === 0) this.phrases.set(key, prefixOnly);
      key = combineHashes(key, tokens.table.singularHashes[tokens.words[token]]);
    }
    return key;
  }

  /**
   * Calls `onMatch` for each range that starts at `from`, ends at or before `limit`, and has the key of a name, with
   * the last such name. This is the hot path, so it compares only hashes; `lookUp` compares the words.
   */
  scanFrom(tokens: Tokens, from: number, limit: number, onMatch: MatchCallback): void {
    const firstTokenEntry = this.lookUpFirstToken(tokens, from);
    if (firstTokenEntry > 0) onMatch(from, from + 1, firstTokenEntry - 1);
    if (firstTokenEntry !== 0) this.scanMultiToken(tokens, from, limit, onMatch);
  }

  /**
   * Returns the index plus 1 of the last name that equals this token. Otherwise returns -1 if a longer name starts with
   * the token, else 0.
   */
  lookUpFirstToken(tokens: Tokens, token: number): number {
    if (isIgnorable(tokens, token) || isElided(tokens, token)) return 0;
    const acronym =
      getFlags(tokens, token) & tokenFlag.acronym ? this.phrases.get(computeAcronymKey(tokens, token)) : 0;
    return acronym > 0
      ? acronym
      : this.phrases.get(combineHashes(emptyPhraseKey, tokens.table.singularHashes[tokens.words[token]]));
  }

  /** Like `scanFrom`, for ranges of more than one token. `lookUpFirstToken` must be nonzero for `from`. */
  scanMultiToken(tokens: Tokens, from: number, limit: number, onMatch: MatchCallback): void {
    const { words } = tokens;
    const { singularHashes: keys } = tokens.table;
    let key = combineHashes(emptyPhraseKey, keys[words[from]]);
    for (let token = from + 1; token < limit; token++) {
      if (isIgnorable(tokens, token)) continue;
      key = combineHashes(key, keys[words[token]]);
      const entry = this.phrases.get(key);
      if (entry === 0) return;
      if (entry > 0) onMatch(from, token + 1, entry - 1);
    }
  }

  /** Prefetches the entries of the first `count` of the phrase keys `keys`. */
  prefetchPhrases(keys: Int32Array, count: number): void {
    this.phrases.prefetch(keys, count);
  }

  /** Returns the last name with the bag key `key`, or -1. */
  getLastInBag(key: number): number {
    return key === 0 ? -1 : this.bags.get(key) - 1;
  }

  /** Returns the previous name with the same phrase key, or -1. */
  getPreviousInPhrase(name: number): number {
    return this.previousInPhrase[name];
  }

  /** Returns the previous name with the same bag key, or -1. */
  getPreviousInBag(name: number): number {
    return this.previousInBag[name];
  }

  /** Returns every name that tokens `from` to `to` match, closest match first. */
  lookUp(tokens: Tokens, from: number, to: number): NameMatch[] {
    const names: number[] = [];
    addChain(names, this.phrases.get(computePhraseKey(tokens, from, to)) - 1, this.previousInPhrase);
    if (isSingleAcronym(tokens, from, to))
      addChain(names, this.phrases.get(computeAcronymKey(tokens, from)) - 1, this.previousInPhrase);
    addChain(names, this.getLastInBag(computeBagKey(tokens, from, to)), this.previousInBag);
    const matches: NameMatch[] = [];
    if (names.length === 0) return matches;
    if (this.nameTokenizer?.table !== tokens.table) this.nameTokenizer = new Tokenizer(tokens.table);
    const text = getText(tokens, from, to);
    sortShortList(names, compareAscending);
    for (let index = 0; index < names.length; index++) {
      const name = names[index];
      if (index > 0 && name === names[index - 1]) continue;
      const nameText = this.names.get(name);
      const matchType =
        nameText === text ? "exact" : getMatchType(tokens, from, to, this.nameTokenizer.tokenize(nameText));
      if (matchType !== undefined) matches.push({ name, matchType });
    }
    return sortShortList(matches, compareByMatchType);
  }
}

const compareAscending = (a: number, b: number): number => a - b;
const compareByMatchType = (a: NameMatch, b: NameMatch): number =>
  matchTypes.indexOf(a.matchType) - matchTypes.indexOf(b.matchType);

function addChain(names: number[], last: number, previous: Int32Array): void {
  for (let name = last; name >= 0; name = previous[name]) names.push(name);
}

/** Makes `name` the last name with `key`, and returns the previous last name, or -1. */
function appendToChain(index: HashIndex, key: number, name: number): number {
  const previous = Math.max(0, index.get(key)) - 1;
  index.set(key, name + 1);
  return previous;
}
