// No feature depends on case, accents or line breaks, so the layout of a note does not change a domain.

import { ensureCapacity } from "../../../core/collections.ts";
import { combineHashes, hashText } from "../../../core/hash.ts";
import { SparseVector } from "../../../ml/linear/sparse-vector.ts";
import { umlsGroups } from "../../../terminology/groups.ts";
import type { Vocabulary } from "../../../terminology/vocabulary.ts";
import type { TokenRange, Tokens } from "../../../text/tokens.ts";
import { tokenFlag, type WordTable } from "../../../text/words.ts";

/** The seed of the hashes of each feature template. models/domains.model depends on these values. */
const template = {
  word: 1,
  suffix: 2,
  prefix: 3,
  infix: 4,
  shape: 5,
  group: 6,
  mention: 7,
  firstWord: 8,
  lastWord: 9,
  outerGroup: 10,
  previousGroup: 11,
  neighbour: 12,
  leftPair: 13,
  rightPair: 14,
  leftWindow: 15,
  rightWindow: 16,
  numberDistance: 17,
  unit: 18,
  compoundUnit: 19,
  builtinGroups: 20,
} as const;

/** The spelling of later tokens of a mention is ignored, which bounds the feature count. */
export const maxSpelledTokenCount = 6;
const maxSpelledLength = 20;
const windowLength = 7;
const maxNumberDistance = 4;
const maxNumberLength = 4;
const numberKey = 1;
const boundaryKey = 2;
const slash = 47;
const hashByUmlsGroup = new Map<string, number>(umlsGroups.map((group) => [group, hashText(group)]));
const wordFeatures = new SparseVector(32);

/** Returns the features of one word of a mention. The next call overwrites the result. */
export function extractWordFeatures(table: WordTable, word: number): SparseVector {
  const text = table.singularForms[word];
  const { length } = text;
  wordFeatures.count = 0;
  if (table.flags[word] & (tokenFlag.punctuation | tokenFlag.number)) return wordFeatures;
  const add = (seed: number, hash: number): void => wordFeatures.add(combineHashes(seed, hash), 1);
  add(template.word, table.singularHashes[word]);
  add(template.shape, 2 * Math.min(length, 6) + Number(/\d/.test(text)));
  for (let affixLength = 3; affixLength <= 6 && affixLength < length; affixLength++) {
    add(template.suffix, hashText(text, length - affixLength, length));
    add(template.prefix, hashText(text, 0, affixLength));
  }
  for (let start = 1; start + 5 < Math.min(length, maxSpelledLength); start++)
    add(template.infix, hashText(text, start, start + 5));
  return wordFeatures;
}

/** A mention with the UMLS group that it belongs to. */
export interface GroupedMention extends TokenRange {
  readonly group: string;
}

/** Extracts the features of a whole mention and of its context. All `Tokens` must share one word table. */
export class MentionFeatureExtractor {
  private readonly features = new SparseVector(48);
  /** By word id: the hash of the word without its leading digits, or `numberKey` for an integer. */
  private keys: Int32Array = new Int32Array(0);
  private keyCount = 0;

  /**
   * Returns the features of `mentions[index]`, except those of `extractWordFeatures`. `mentions` are sorted by start,
   * and outer before inner. `builtinNames` is the built-in terminology's. The next call overwrites the result.
   */
  extract(tokens: Tokens, mentions: readonly GroupedMention[], index: number, builtinNames: Vocabulary): SparseVector {
    const { from, to, group } = mentions[index];
    const groupHash = hashGroup(group);
    if (this.keyCount < tokens.table.size) this.addKeys(tokens.table);
    this.features.count = 0;
    this.add(template.group, groupHash);
    this.add(template.builtinGroups, combineHashes(groupHash, builtinNames.getBagGroupMask(tokens, from, to)));
    let mentionHash = groupHash;
    for (let token = from; token < Math.min(to, from + maxSpelledTokenCount); token++)
      mentionHash = combineHashes(mentionHash, this.getKey(tokens, token));
    this.add(template.mention, mentionHash);
    this.add(template.firstWord, combineHashes(groupHash, this.getKey(tokens, from)));
    this.add(template.lastWord, combineHashes(groupHash, this.getKey(tokens, to - 1)));
    this.addPreviousGroup(mentions, index, groupHash);
    this.addWordContext(tokens, from, to);
    this.addQuantity(tokens, to, groupHash);
    return this.features;
  }

  private addPreviousGroup(mentions: readonly GroupedMention[], index: number, groupHash: number): void {
    const { from, to } = mentions[index];
    if (index > 0 && from - mentions[index - 1].to < windowLength) {
      const previous = mentions[index - 1];
      const seed = previous.to >= to ? template.outerGroup : template.previousGroup;
      this.add(seed, combineHashes(groupHash, hashGroup(previous.group)));
    }
  }

  private addWordContext(tokens: Tokens, from: number, to: number): void {
    for (let distance = 1; distance <= windowLength; distance++) {
      const leftKey = this.getKey(tokens, from - distance);
      const rightKey = this.getKey(tokens, to - 1 + distance);
      if (distance <= 2) {
        this.add(template.neighbour, combineHashes(-distance, leftKey));
        this.add(template.neighbour, combineHashes(distance, rightKey));
      }
      if (isContentWord(tokens, from - distance)) this.add(template.leftWindow, leftKey);
      if (isContentWord(tokens, to - 1 + distance)) this.add(template.rightWindow, rightKey);
    }
    this.add(template.leftPair, combineHashes(this.getKey(tokens, from - 2), this.getKey(tokens, from - 1)));
    this.add(template.rightPair, combineHashes(this.getKey(tokens, to), this.getKey(tokens, to + 1)));
  }

  /** Adds the distance from `to` of the next number, and its unit: "mg" follows a drug, and "mg/L" an analyte. */
  private addQuantity(tokens: Tokens, to: number, groupHash: number): void {
    let token = to;
    while (token < to + maxNumberDistance && !startsWithDigit(tokens, token)) token++;
    this.add(template.numberDistance, combineHashes(groupHash, token - to));
    if (token === to + maxNumberDistance) return;
    for (const end = token + maxNumberLength; token < end && isNumberPart(tokens, token);) token++;
    const unitKey = this.getKey(tokens, token);
    this.add(template.unit, unitKey);
    const isRatio = token + 1 < tokens.count && tokens.text.charCodeAt(tokens.starts[token + 1]) === slash;
    this.add(template.compoundUnit, isRatio ? this.getKey(tokens, token + 2) : 0);
  }

  private addKeys({ size, flags, singularForms, singularHashes }: WordTable): void {
    this.keys = ensureCapacity(this.keys, size);
    while (this.keyCount < size) {
      const word = this.keyCount++;
      if (flags[word] & tokenFlag.number) this.keys[word] = numberKey;
      else if (!isDigit(singularForms[word].charCodeAt(0))) this.keys[word] = singularHashes[word];
      else this.keys[word] = hashText(singularForms[word].replace(/^\d+/, ""));
    }
  }

  private getKey({ words, count }: Tokens, token: number): number {
    return token < 0 || token >= count ? boundaryKey : this.keys[words[token]];
  }

  private add(seed: number, hash: number): void {
    this.features.add(combineHashes(seed, hash), 1);
  }
}

function hashGroup(group: string): number {
  return hashByUmlsGroup.get(group) ?? hashText(group);
}

function isContentWord({ flags, count }: Tokens, token: number): boolean {
  return token >= 0 && token < count && (flags[token] & (tokenFlag.punctuation | tokenFlag.number)) === 0;
}

function startsWithDigit({ text, starts, count }: Tokens, token: number): boolean {
  return token < count && isDigit(text.charCodeAt(starts[token]));
}

function isDigit(codeUnit: number): boolean {
  return codeUnit >= 48 && codeUnit <= 57;
}

function isNumberPart({ flags, count }: Tokens, token: number): boolean {
  return token < count && (flags[token] & (tokenFlag.number | tokenFlag.comma | tokenFlag.fullStop)) !== 0;
}
