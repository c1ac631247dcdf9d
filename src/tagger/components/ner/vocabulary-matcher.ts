import { ensureCapacity } from "../../../core/collections.ts";
import { combineHashes } from "../../../core/hash.ts";
import { prefetchRows } from "../../../core/prefetch.ts";
import { emptyPhraseKey, isContextIndependent } from "../../../terminology/phrase.ts";
import type { Vocabulary } from "../../../terminology/vocabulary.ts";
import type { Tokens } from "../../../text/tokens.ts";
import { entityPosition, type WordProfiles } from "./profiles.ts";
import { type NormalizedSentence, type SentenceBatch, sentenceCapacity } from "./sentence-batch.ts";

/** Bits that give how a span overlaps the vocabulary matches. */
export const nameOverlap = { insideName: 1, crossesName: 2 } as const;

/** The bit layout of `infoByWord`: the groups of the names that equal the word, and two flags. */
const wordInfo = { groupMask: 0xffff, isCached: 1 << 16, startsName: 1 << 17 } as const;

/** Finds the vocabulary's names in one sentence. */
export class VocabularyMatcher {
  /** Triples of from, to and group mask, in order. */
  matches: Int32Array = new Int32Array(3 * sentenceCapacity);
  length = 0;
  /** The tokens of the batch at which a name of several tokens starts, in order. */
  phraseStarts: number[] = [];

  private readonly profiles: WordProfiles;
  private readonly vocabulary: Vocabulary;
  private readonly batch: SentenceBatch;
  /** By word id. */
  private infoByWord: Int32Array = new Int32Array(0);
  /** By token of the sentence: the maximum end of the matches that start before it. */
  private readonly maxMatchEnds = new Int32Array(sentenceCapacity);
  private readonly pairKeys: Int32Array;

  constructor(profiles: WordProfiles, batch: SentenceBatch) {
    this.profiles = profiles;
    this.vocabulary = profiles.vocabulary;
    this.batch = batch;
    this.pairKeys = new Int32Array(batch.words.length);
  }

  /** Call it for each batch, before `findMatches`. */
  startBatch(): void {
    this.infoByWord = ensureCapacity(this.infoByWord, this.profiles.table.size);
    this.phraseStarts = [];
    if (this.vocabulary.size > 0) this.prefetchWordPairs();
  }

  /** Most scans end at their second word, so only the keys of two words are prefetched. */
  private prefetchWordPairs(): void {
    const { infoByWord, pairKeys } = this;
    const { words, length } = this.batch;
    const { singularHashes } = this.profiles.table;
    prefetchRows(infoByWord, 1, words, length);
    prefetchRows(singularHashes, 1, words, length);
    let count = 0;
    for (let index = 1; index < length; index++) {
      const word = words[index - 1];
      if ((infoByWord[word] & wordInfo.startsName) === 0) continue;
      pairKeys[count++] = combineHashes(
        combineHashes(emptyPhraseKey, singularHashes[word]),
        singularHashes[words[index]],
      );
    }
    this.vocabulary.lexicon.prefetchPhrases(pairKeys, count);
  }

  findMatches(tokens: Tokens, { from, to, indexOffset }: NormalizedSentence): void {
    const { lexicon, size } = this.vocabulary;
    if (size === 0) return;
    const { infoByWord, maxMatchEnds } = this;
    const { positions } = this.profiles;
    const { words } = tokens;
    let maxMatchEnd = 0;
    this.length = 0;
    for (let token = from; token < to; token++) {
      maxMatchEnds[token - from] = maxMatchEnd;
      const info = infoByWord[words[token]] || this.computeWordInfo(tokens, token);
      if ((info & wordInfo.startsName) === 0) continue;
      // "Tous" is not the plural of "toux".
      if (info & wordInfo.groupMask && positions[this.batch.words[token + indexOffset]] & entityPosition.content) {
        this.addMatch(token, token + 1, info & wordInfo.groupMask);
      }
      const { length } = this;
      lexicon.scanMultiToken(tokens, token, to, this.addName);
      if (this.length > length) this.phraseStarts.push(token);
      if (this.length > 0) maxMatchEnd = Math.max(maxMatchEnd, this.matches[this.length - 2]);
    }
    maxMatchEnds[to - from] = maxMatchEnd;
  }

  /** Returns the `nameOverlap` of the tokens `[from, to)` of the sentence that starts at `start`, or 0. */
  getOverlap(start: number, from: number, to: number): number {
    const { maxMatchEnds } = this;
    if (maxMatchEnds[from - start] >= to || maxMatchEnds[from + 1 - start] > to) return nameOverlap.insideName;
    return maxMatchEnds[from - start] > from || maxMatchEnds[to - start] > to ? nameOverlap.crossesName : 0;
  }

  private computeWordInfo(tokens: Tokens, token: number): number {
    const { lexicon, phraseGroupMasks } = this.vocabulary;
    const firstTokenEntry = lexicon.lookUpFirstToken(tokens, token);
    const info =
      wordInfo.isCached |
      (firstTokenEntry === 0 ? 0 : wordInfo.startsName) |
      (firstTokenEntry > 0 ? phraseGroupMasks[firstTokenEntry - 1] : 0);
    if (isContextIndependent(tokens, token)) this.infoByWord[tokens.words[token]] = info;
    return info;
  }

  private readonly addName = (from: number, to: number, name: number): void =>
    this.addMatch(from, to, this.vocabulary.phraseGroupMasks[name]);

  private addMatch(from: number, to: number, groupMask: number): void {
    if (this.length === this.matches.length) this.matches = ensureCapacity(this.matches, this.length + 3);
    this.matches[this.length++] = from;
    this.matches[this.length++] = to;
    this.matches[this.length++] = groupMask;
  }
}
