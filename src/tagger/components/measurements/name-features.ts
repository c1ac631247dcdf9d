import { ensureCapacity } from "../../../core/collections.ts";
import { combineHashes, hashText } from "../../../core/hash.ts";
import type { SparseVector } from "../../../ml/linear/sparse-vector.ts";
import { loadTerminology } from "../../../terminology/builtin/terminology.ts";
import type { Vocabulary } from "../../../terminology/vocabulary.ts";
import type { LanguageCode } from "../../../text/languages/language.ts";
import type { Lexemes } from "../../../text/quantities/lexemes.ts";
import type { TokenRange, Tokens } from "../../../text/tokens.ts";
import { tokenFlag } from "../../../text/words.ts";
import { FeatureBuilder } from "../../facts/feature-builder.ts";
import { getMagnitude, getUnitClass, type Result, resultKind } from "./result.ts";

/** The seed of the hashes of each feature template. models/test-names.model depends on these values. */
const template = {
  result: 1,
  unit: 2,
  link: 3,
  length: 4,
  builtinGroups: 5,
  word: 6,
  firstWord: 7,
  lastWord: 8,
  suffix: 9,
  prefix: 10,
  shape: 11,
  previousWord: 12,
  nextWord: 13,
  border: 14,
  name: 15,
  wordGroup: 16,
} as const;

/** Each word of a name has the features of the role `any`. The first and the last also have those of their own role. */
export const wordRole = { any: 0, first: 1, last: 2 } as const;
export type WordRole = (typeof wordRole)[keyof typeof wordRole];
const seedByRole = [template.word, template.firstWord, template.lastWord];

const shapeFlags =
  tokenFlag.punctuation | tokenFlag.number | tokenFlag.capitalised | tokenFlag.hasLowerCase | tokenFlag.connector;
/** The word groups that are not the index of a group. */
const [cellBorder, unknownWord] = [-1, -2];
/** Added to a cached word group, so that 0 means that it is not yet computed. */
const groupCacheOffset = 3;

/**
 * Extracts the features of a span that may name the test of a result. An instance serves one word table. Each call
 * overwrites the result of the previous one.
 */
export class NameFeatureExtractor {
  private readonly builtinNames: Vocabulary;
  private readonly features = new FeatureBuilder(64);
  /** By word id. */
  private groupCache: Int16Array = new Int16Array(0);
  /** 1 if the name precedes the result, and otherwise 0. */
  private side = 0;
  /** The hash of the side, and of the result's kind and unit class. */
  private resultType = 0;
  /** The side, and whether the result is qualitative, has a unit or has none. */
  private coarseType = 0;

  constructor(lang: LanguageCode) {
    this.builtinNames = loadTerminology(lang).vocabulary;
  }

  extractFeatures(lexemes: Lexemes, name: TokenRange, result: Result): SparseVector {
    const { tokens } = lexemes;
    const { from, to } = name;
    const isBefore = lexemes.getIndex(from) < result.start;
    this.side = Number(isBefore);
    this.resultType = combineHashes(this.side, combineHashes(result.kind, getUnitClass(result)));
    this.coarseType = 4 * this.side + (result.kind === resultKind.qualitative ? 2 : Number(result.unit === undefined));
    const link = isBefore
      ? hashLexemes(lexemes, lexemes.getIndex(to), result.start)
      : lexemes.getHash(lexemes.getIndex(from) - 1);
    this.addResult(lexemes, result, link);
    this.addSpan(lexemes, name);
    for (let token = from; token < to; token++) this.addWord(tokens, token, wordRole.any);
    this.addEdge(tokens, from, wordRole.first);
    this.addEdge(tokens, to - 1, wordRole.last);
    return this.features.build();
  }

  /** Returns those of the features that depend only on the word of `token` and on its `wordRole`. */
  extractWordFeatures(tokens: Tokens, token: number, role: WordRole): SparseVector {
    this.addWord(tokens, token, role);
    return this.features.build();
  }

  /** `link` is the hash of the words between the name and `result`. */
  private addResult(lexemes: Lexemes, result: Result, link: number): void {
    const { coarseType } = this;
    const resultEnd = lexemes.startsCell(result.suffixEnd) ? -1 : lexemes.getHash(result.suffixEnd);
    this.add(template.result, 0, 0);
    this.add(template.result, 1, this.resultType);
    this.add(template.result, 2 + coarseType, resultEnd);
    this.add(template.unit, coarseType, getMagnitude(result));
    this.add(template.unit, Number(result.referenceRange !== undefined), hashText(result.unit?.code ?? ""));
    this.add(template.link, coarseType, link);
    if (result.kind === resultKind.qualitative) this.add(template.result, -coarseType, lexemes.getHash(result.start));
  }

  private addSpan(lexemes: Lexemes, { from, to }: TokenRange): void {
    const { side, resultType, coarseType } = this;
    const { tokens } = lexemes;
    const start = lexemes.getIndex(from);
    const end = lexemes.getIndex(to);
    const leftBorder = lexemes.startsCell(start) ? -1 : getShape(tokens, from - 1);
    const rightBorder = lexemes.startsCell(end) ? -1 : getShape(tokens, to);
    const shape = combineHashes(getShape(tokens, from), to - from);
    const builtinGroups = this.builtinNames.getBagGroupMask(tokens, from, to);
    this.add(template.length, coarseType, to - from);
    this.add(template.builtinGroups, coarseType, builtinGroups);
    this.add(template.builtinGroups, -Math.min(to - from, 3), builtinGroups);
    this.add(template.shape, coarseType, combineHashes(shape, leftBorder));
    this.add(template.shape, resultType, combineHashes(shape, Math.min(tokens.ends[from] - tokens.starts[from], 5)));
    this.add(template.border, coarseType, combineHashes(leftBorder, rightBorder));
    this.add(template.previousWord, side, leftBorder < 0 ? 0 : lexemes.getHash(start - 1));
    this.add(template.previousWord, 2, lexemes.isDigits(start - 2) ? 1 : hashLexemes(lexemes, start - 2, start));
    this.add(template.nextWord, side, lexemes.isDigits(end) ? 1 : lexemes.getHash(end));
    this.add(template.wordGroup, 0, leftBorder < 0 ? cellBorder : this.findWordGroup(tokens, from - 1));
    this.add(template.wordGroup, 1, rightBorder < 0 ? cellBorder : this.findWordGroup(tokens, to));
    this.add(template.name, 0, hashLexemes(lexemes, start, end));
  }

  private addWord({ words, table }: Tokens, token: number, role: WordRole): void {
    const seed = seedByRole[role];
    this.add(seed, 0, table.stemHashes[words[token]]);
    if (role === wordRole.any) return;
    const text = table.singularForms[words[token]];
    this.add(template.suffix, seed, hashText(text, Math.max(0, text.length - 3), text.length));
    this.add(template.prefix, seed, hashText(text, 0, Math.min(4, text.length)));
  }

  private addEdge(tokens: Tokens, token: number, role: WordRole): void {
    this.addWord(tokens, token, role);
    this.add(template.wordGroup, combineHashes(seedByRole[role], this.coarseType), this.findWordGroup(tokens, token));
  }

  /** Returns the index of the group whose built-in names contain the word most often, or `unknownWord`. */
  private findWordGroup({ table, words }: Tokens, token: number): number {
    const word = words[token];
    if (word >= this.groupCache.length) this.groupCache = ensureCapacity(this.groupCache, table.size);
    this.groupCache[word] ||= groupCacheOffset + findMaxGroup(this.builtinNames.getGroupVotes(table.stemHashes[word]));
    return this.groupCache[word] - groupCacheOffset;
  }

  private add(seed: number, context: number, hash: number): void {
    this.features.add(combineHashes(seed, context), hash);
  }
}

function findMaxGroup(votes: Float32Array | undefined): number {
  if (votes === undefined) return unknownWord;
  let best = 0;
  for (let group = 1; group < votes.length; group++) if (votes[group] > votes[best]) best = group;
  return best;
}

function getShape({ flags }: Tokens, token: number): number {
  return flags[token] & shapeFlags;
}

function hashLexemes(lexemes: Lexemes, start: number, end: number): number {
  let hash = 0;
  for (let index = start; index < end; index++) hash = combineHashes(hash, lexemes.getHash(index));
  return hash;
}
