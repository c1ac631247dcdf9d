import { ensureCapacity } from "../../../core/collections.ts";
import { isBullet, maxSentenceLength } from "../../../text/sentences.ts";
import { getFlags, getFoldedWord, Tokenizer, type TokenRange, type Tokens } from "../../../text/tokens.ts";
import { tokenFlag, type WordTable } from "../../../text/words.ts";

/** The number of context words on each side of a span. */
export const paddingLength = 2;
export const sentenceCapacity = maxSentenceLength + 2 * paddingLength;

/** Enough sentences for prefetching to be effective, and few enough that their data fits in the CPU cache. */
export const maxBatchSize = 24;

/** A sentence of a `SentenceBatch`: its range of tokens, and how it was normalized. */
export interface NormalizedSentence extends TokenRange {
  /** A token plus `indexOffset` is its index in `SentenceBatch.words`. */
  readonly indexOffset: number;
  readonly isUpperCase: boolean;
  readonly hasBullet: boolean;
}

/** Returns two bits for the words from `token` on: whether they were lowercased, and whether a bullet was replaced. */
export function getNormalizationBits({ from, isUpperCase, hasBullet }: NormalizedSentence, token: number): number {
  return (isUpperCase ? 1 : 0) | (hasBullet && token === from ? 2 : 0);
}

/**
 * Sentences as the model's input. Training corpora are prose, so a list item or an upper-case line is normalized to
 * prose: padded with full stops, with no bullet, in lower case. One object is reused for each batch.
 */
export class SentenceBatch {
  /** Word ids: the sentences, with `paddingLength` full stops before and after each. */
  readonly words: Int32Array = new Int32Array(maxBatchSize * sentenceCapacity);
  /** The used length of `words`. */
  length = 0;
  sentences: readonly NormalizedSentence[] = [];
  private readonly fullStop: number;
  /** By word id: the id of the word in lower case, plus 1. */
  private lowercaseIdByWord: Int32Array = new Int32Array(0);
  private readonly tokenizer: Tokenizer;

  constructor(table: WordTable) {
    this.tokenizer = new Tokenizer(table);
    this.fullStop = this.tokenizer.tokenize(".").words[0];
  }

  /** Replaces the batch with `ranges`, of which there are at most `maxBatchSize`. */
  load(tokens: Tokens, ranges: readonly TokenRange[]): void {
    const sentences: NormalizedSentence[] = [];
    this.length = 0;
    this.appendPadding();
    for (const range of ranges) {
      sentences.push(this.appendSentence(tokens, range));
      this.appendPadding();
    }
    this.sentences = sentences;
  }

  private appendSentence(tokens: Tokens, { from, to }: TokenRange): NormalizedSentence {
    const { words, length: start } = this;
    const tokenWords = tokens.words;
    const indexOffset = start - from;
    const end = to + indexOffset;
    for (let token = from; token < to; token++) words[token + indexOffset] = tokenWords[token];
    const isUpperCase = isUpperCaseText(tokens, from, to);
    if (isUpperCase) for (let index = start; index < end; index++) words[index] = this.getLowercaseWord(words[index]);
    const hasBullet = isBullet(tokens, from);
    if (hasBullet) words[start] = this.fullStop;
    this.length = end;
    return { from, to, indexOffset, isUpperCase, hasBullet };
  }

  private appendPadding(): void {
    for (let index = 0; index < paddingLength; index++) this.words[this.length++] = this.fullStop;
  }

  private getLowercaseWord(word: number): number {
    const { tokenizer } = this;
    if (word >= this.lowercaseIdByWord.length)
      this.lowercaseIdByWord = ensureCapacity(this.lowercaseIdByWord, word + 1);
    this.lowercaseIdByWord[word] ||= tokenizer.tokenize(tokenizer.table.surfaces[word].toLowerCase()).words[0] + 1;
    return this.lowercaseIdByWord[word] - 1;
  }
}

/** False for a line of acronyms, such as "HTA, AVC". */
function isUpperCaseText(tokens: Tokens, from: number, to: number): boolean {
  let hasOrdinaryWord = false;
  for (let token = from; token < to; token++) {
    const flags = getFlags(tokens, token);
    if (flags & tokenFlag.hasLowerCase) return false;
    if (hasOrdinaryWord || (flags & (tokenFlag.capitalised | tokenFlag.acronym)) !== tokenFlag.capitalised) continue;
    hasOrdinaryWord = getFoldedWord(tokens, token).length !== 1;
  }
  return hasOrdinaryWord;
}
